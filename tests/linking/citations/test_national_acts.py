"""Tests of the keys, IRIs and citations of the states that have citation forms. The acts are invented."""

import pytest

from legislation.language import get_official_language
from legislation.model import Act
from legislation.reader.acts import read_acts
from legislation.reader.overrides import Overrides
from linking.citations.catalog import ActCatalog, CatalogEntry, derive_lookup_names
from linking.citations.resolver import link_act_citations, link_text_citations

LOCAL = "https://w3id.org/nomokg/id/act/"
SPANISH_LAW = "Ley 4/2010, de 3 de mayo, de faros"
POLISH_LAW = "z dnia 3 maja 2010 r. o latarniach morskich"
BELGIAN_ELI = "https://www.ejustice.just.fgov.be/eli/loi/2010/05/03/2010000001/justel"


def read_act(language: str, title: str, source: str = "", text: str = "Text.") -> Act:
    heading = {"es": "Artículo", "fr": "Article", "pl": "Art."}.get(language, "Artikel")
    content = f'---\nsource: "{source}"\n---\n# {title}\n\n## {heading} 1\n\n{text}\n'
    return read_acts(content.encode(), "act.md", Overrides(language=language))[0]


@pytest.mark.parametrize(
    ("language", "title", "source", "key", "iri"),
    [
        (
            "es",
            f"{SPANISH_LAW}\n\nFELIPE VI REY DE ESPAÑA",
            "",
            "es/l/2010/4",
            "https://www.boe.es/eli/es/l/2010/05/03/4",
        ),
        (
            "es",
            SPANISH_LAW,
            "https://www.boe.es/eli/es-ga/l/2010/05/03/4",
            "es/l/2010/4/ga",
            "https://www.boe.es/eli/es-ga/l/2010/05/03/4",
        ),
        (
            "fr",
            "LOI n° 2010-40 du 3 mai 2010 sur les phares",
            "",
            "fr/loi/2010/40",
            "https://www.legifrance.gouv.fr/eli/loi/2010/5/3/2010-40/jo/texte",
        ),
        ("fr", "Décret n° 88-40 du 3 mai 1988 sur les phares", "", "fr/decret/1988/40", f"{LOCAL}fr/decret/1988/40"),
        ("fr", "3 MAI 2010. - Loi sur les phares", BELGIAN_ELI, "be/loi/2010-05-03", BELGIAN_ELI),
        ("nl", "Vuurtorenwet", "BWBR0099999", "nl/bwbr/99999", "https://wetten.overheid.nl/BWBR0099999"),
        ("pl", f"Ustawa {POLISH_LAW}", "DU/2010/500", "pl/du/2010/500", "https://eli.gov.pl/eli/DU/2010/500/ogl"),
    ],
)
def test_identity(language: str, title: str, source: str, key: str, iri: str) -> None:
    act = read_act(language, title, source)
    assert act.key == key
    assert act.iri == iri


def test_regional_law_gets_no_key_of_the_state() -> None:
    assert read_act("es", f"{SPANISH_LAW}\n\nEL PRESIDENTE DE LA JUNTA").key.startswith("local/")


@pytest.mark.parametrize(
    ("language", "jurisdiction", "text", "expected"),
    [
        ("fr", "FR", "l'article 6 de la loi n° 2010-40 du 3 mai 2010", [("fr/loi/2010/40", "6")]),
        ("fr", "FR", "la loi du 3 mai 2010", []),
        ("fr", "BE", "l'article 6 de la loi du 3 mai 2010", [("be/loi/2010-05-03", "6")]),
        ("fr", "BE", "la loi du 31 février 2010", []),
        ("fr", "LU", "l'article 6 de la loi du 3 mai 2010", [("lu/loi/2010-05-03", "6")]),
        ("nl", "BE", "artikel 6 van de wet van 3 mei 2010", [("be/loi/2010-05-03", "6")]),
        ("nl", "BE", "artikel 6.2a van de wet van 3 mei 2010", [("be/loi/2010-05-03", "6.2A")]),
        ("nl", "NL", "artikel 6.2 van Richtlijn 2010/13/EU", [("32010L0013", "6")]),
        ("de", "DE", "§ 3 des Mustergesetzes vom 3. Mai 2024 (BGBl. 2024 I Nr. 50)", [("de/bgbl/2024/50", "3")]),
        ("de", "AT", "das Mustergesetz vom 3. Mai 2010 (BGBl. I S. 500)", []),
        ("es", None, f"el artículo 5 de la {SPANISH_LAW}", [("es/l/2010/4", "5")]),
        ("es", "ES", "el Real Decreto-ley 4/2010, de 3 de mayo", [("es/rdl/2010/4", None)]),
        ("es", "ES", f"la {SPANISH_LAW} de Galicia", []),
        ("pl", "PL", f"art. 3 ustawy {POLISH_LAW} (Dz. U. Nr 9, poz. 500)", [("pl/du/2010/500", "3")]),
        ("pl", "PL", f"art. 3 ustawy {POLISH_LAW} (Dz. U. z 2017 r. poz. 21)", [("pl/ustawa/2010-05-03", "3")]),
    ],
)
def test_citation(language: str, jurisdiction: str | None, text: str, expected: list[tuple[str, str | None]]) -> None:
    mentions = link_text_citations(text, get_official_language(language), jurisdiction)
    assert [(link.key, link.article or None) for mention in mentions for link in mention.links] == expected


@pytest.mark.parametrize(
    ("language", "title", "source", "citation", "is_linked"),
    [
        (
            "nl",
            "Wet van 3 mei 2010 (Wet op de vuurtorens)",
            "BWBR0099999",
            "De Wet op de vuurtorens is van toepassing.",
            True,
        ),
        ("nl", "Vuurtorenwet 2010", "BWBR0099999", "De Vuurtorenwet 1950 is van toepassing.", False),
        ("es", SPANISH_LAW, "https://www.boe.es/eli/es/l/2010/05/03/4", "Se aplica la Ley 4/2010.", True),
        ("pl", f"Ustawa {POLISH_LAW}", "DU/2010/500", f"Stosuje się ustawę {POLISH_LAW}.", True),
        ("pl", f"Ustawa {POLISH_LAW}", "DU/2010/500", "Stosuje się ustawę z dnia 3 maja 2010 r. o portach.", False),
        (
            "fr",
            "3 MAI 2010. - Loi relative aux phares",
            BELGIAN_ELI,
            "Vu la loi du 3 mai 2010 relative aux phares.",
            True,
        ),
        ("fr", "3 MAI 2010. - Loi relative aux phares", BELGIAN_ELI, "Vu la loi du 3 mai 2010 sur les ports.", False),
    ],
)
def test_lookup_in_graph(language: str, title: str, source: str, citation: str, is_linked: bool) -> None:
    cited = read_act(language, title, source)
    names, title_stems = derive_lookup_names(cited)
    catalog = ActCatalog([CatalogEntry(cited.key, cited.iri, cited.jurisdiction, tuple(names), title_stems)])
    citing = read_act(language, "Test", source.replace("2010", "2011").replace("99999", "99998"), citation)
    mentions = [mention for passage in link_act_citations(citing, catalog.find_act) for mention in passage]
    assert any(link.act == cited.iri for mention in mentions for link in mention.links) == is_linked
