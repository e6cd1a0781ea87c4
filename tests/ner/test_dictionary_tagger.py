import pytest

from ner.dictionary_tagger import find_dictionary_entities


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "en",
            "the Kingdom of the Netherlands, MALTA and Northern\nIreland",
            [("Kingdom of the Netherlands", "gpe"), ("MALTA", "gpe"), ("Northern\nIreland", "gpe")],
        ),
        (
            "en",
            "the Council of the European Union in Nigeria",
            [("Council of the European Union", "organization"), ("Nigeria", "gpe")],
        ),
        ("en", "turkey, china and Brazil nuts in the Official Journal of the European Union", []),
        (
            "fr",
            "la Banque centrale europeenne, l’Espagne et les Etats Unis",
            [("Banque centrale europeenne", "organization"), ("Espagne", "gpe"), ("Etats Unis", "gpe")],
        ),
        ("fr", "le Royaume d’Espagne et un franc suisse", [("Royaume d’Espagne", "gpe")]),
        (
            "it",
            "la Corte di giustizia dell'Unione Europea e i Paesi Bassi",
            [("Corte di giustizia dell'Unione Europea", "organization"), ("Paesi Bassi", "gpe")],
        ),
        ("de", "Malta", [("Malta", "gpe")]),
        ("tr", "Malta", []),
    ],
)
def test_finds_countries_and_eu_bodies(extract_entities, language, text, expected):
    assert extract_entities(text, find_dictionary_entities(text, language)) == expected
