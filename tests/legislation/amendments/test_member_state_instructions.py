"""Tests of the German, Spanish, Dutch and Polish amending instructions. The acts are invented."""

import pytest

from legislation.amendments.model import Operation
from legislation.amendments.parser import parse_text
from legislation.language import get_official_language

GERMAN_ACT = (
    "Das Mustergesetz vom 3. Mai 2010 (BGBl. I S. 500), das zuletzt durch Artikel 2 des Gesetzes vom 4. Juni 2015 "
    "(BGBl. I S. 900) geändert worden ist,"
)
SPANISH_ACT = "la Ley 4/2010, de 3 de mayo, de faros"
POLISH_ACT = "z dnia 3 maja 2010 r. o latarniach (Dz. U. poz. 500)"
AMENDMENTS = {
    "de": f"{GERMAN_ACT} wird wie folgt geändert:\n1. § 5 wird aufgehoben.\n"
    "2. In § 6 Absatz 2 werden die Wörter „14“ durch die Wörter „30“ ersetzt.\n"
    "3. Nach § 7 wird folgender § 8 eingefügt:\n„§ 8 Frist\nNeu.“\n4. § 9 wird wie folgt gefasst:\n„§ 9\nNeu.“",
    "es": f"Se modifica {SPANISH_ACT}, en los siguientes términos:\nUno. Se suprime el artículo 5.\n"
    "Dos. En el apartado 2 del artículo 6, se sustituye la expresión «14» por «30».\n"
    "Tres. Se añade un nuevo artículo 8, con la siguiente redacción:\n«Artículo 8. Plazo.\nNuevo.»\n"
    "Cuatro. Se modifica el artículo 9, que queda redactado del siguiente modo:\n«Artículo 9. Tasa.\nNuevo.»",
    "nl": "De Vuurtorenwet wordt als volgt gewijzigd:\nA\nArtikel 5 vervalt.\n"
    "B\nIn artikel 6, tweede lid, wordt “14” vervangen door “30”.\n"
    "C\nNa artikel 7 wordt een artikel ingevoegd, luidende:\nArtikel 8\nDe termijn bedraagt een maand.\n"
    "D\nArtikel 9 komt te luiden:\nArtikel 9\nDe termijn bedraagt een jaar.",
    "pl": f"W ustawie {POLISH_ACT} wprowadza się następujące zmiany:\n1) uchyla się art. 5;\n"
    "2) w art. 6 w ust. 2 wyrazy „14” zastępuje się wyrazami „30”;\n"
    "3) po art. 7 dodaje się art. 8 w brzmieniu:\n„Art. 8. Nowy.”;\n4) art. 9 otrzymuje brzmienie:\n„Art. 9. Nowy.”.",
}


def parse_operations(language: str, text: str) -> list[Operation]:
    return parse_text(text, get_official_language(language), language.upper())


@pytest.mark.parametrize(
    ("language", "key"), [("de", "de/bgbl/2010/500"), ("es", "es/l/2010/4"), ("nl", ""), ("pl", "pl/du/2010/500")]
)
def test_list_of_instructions(language: str, key: str) -> None:
    operations = parse_operations(language, AMENDMENTS[language])
    expected = [("repeal", "5"), ("replace", "6"), ("insert", "8"), ("replace", "9")]
    assert [(operation.type, operation.target.path[0].name) for operation in operations] == expected
    assert {operation.target.act_key for operation in operations} == {key}
    assert not any(operation.problem for operation in operations)
    assert (operations[1].target.words, operations[1].wording) == ("14", "30")


@pytest.mark.parametrize(
    ("language", "text", "is_repealed"),
    [
        ("de", f"{GERMAN_ACT} wird aufgehoben.", True),
        ("de", "Gleichzeitig tritt die Musterverordnung vom 3. Mai 2010 (BGBl. I S. 500) außer Kraft.", True),
        ("de", f"{GERMAN_ACT} wird für Kleinbetriebe aufgehoben.", False),
        ("de", f"{GERMAN_ACT} wird aufgehoben, soweit es Häfen betrifft.", False),
        ("de", f"{GERMAN_ACT} wird nicht aufgehoben.", False),
        ("de", "Die Vorbemerkung des Mustergesetzes wird aufgehoben.", False),
        ("es", f"Queda derogada {SPANISH_ACT}.", True),
        ("es", f"Queda derogada {SPANISH_ACT}, en lo que se oponga a esta ley.", False),
        ("es", f"Queda derogada {SPANISH_ACT} en cuanto afecte a los puertos.", False),
        ("es", f"Queda derogada {SPANISH_ACT}, para las islas.", False),
        ("es", f"Queda derogada {SPANISH_ACT}, salvo su artículo 3.", False),
        ("es", f"Se deroga {SPANISH_ACT}, por el art. 2 de la Ley 5/2020.", False),
        ("es", f"No se deroga {SPANISH_ACT}.", False),
        ("es", f"Queda derogado el preámbulo de {SPANISH_ACT}.", False),
        ("es", f"Queda derogado el artículo quincuagésimo de {SPANISH_ACT}.", False),
        ("es", f"Quedan derogados el artículo 3 y la disposición final única de {SPANISH_ACT}.", False),
        ("es", f"Quedan derogadas las siguientes disposiciones de {SPANISH_ACT}:\na) El preámbulo.", False),
        ("nl", "De Vuurtorenwet wordt ingetrokken.", True),
        ("nl", "De Vuurtorenwet wordt ingetrokken voor kleine havens.", False),
        ("nl", "De Vuurtorenwet wordt ingetrokken, voor zover zij havens betreft.", False),
        ("nl", "De vergunning op grond van de Vuurtorenwet vervalt.", False),
        ("nl", "In de Vuurtorenwet vervalt de considerans.", False),
        ("pl", f"Traci moc ustawa {POLISH_ACT}.", True),
        ("pl", f"Traci moc ustawa {POLISH_ACT} w zakresie portów.", False),
        ("pl", f"Traci moc ustawa {POLISH_ACT} wobec portów.", False),
        ("pl", f"Traci moc ustawa {POLISH_ACT}, z wyjątkiem art. 3.", False),
        ("pl", f"W ustawie {POLISH_ACT} uchyla się preambułę.", False),
        ("pl", f"Uchyla się preambułę ustawy {POLISH_ACT}.", False),
    ],
)
def test_repeal_of_whole_act(language: str, text: str, is_repealed: bool) -> None:
    operations = parse_operations(language, text)
    assert any(operation.type == "repeal" and not operation.target.path for operation in operations) == is_repealed


def test_wording_without_line_breaks_repeals_nothing() -> None:
    text = f"W ustawie {POLISH_ACT} art. 4 i art. 5 otrzymują brzmienie:\n„Art. 4. Nowy. Art. 5. Inny.”."
    operations = parse_operations("pl", text)
    assert [operation.type for operation in operations] == ["replace", "replace"]
    assert all(operation.problem for operation in operations)


def test_belgian_point_after_paragraph() -> None:
    text = "Dans l'article 3, paragraphe 5, 4°, de la loi du 3 mai 2010, les mots « a » sont remplacés par « b »."
    (operation,) = parse_text(text, get_official_language("fr"), "BE")
    assert operation.target.act_key == "be/loi/2010-05-03"
    assert [step.name for step in operation.target.path] == ["3", "5", "4"]
