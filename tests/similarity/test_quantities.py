import pytest

from legislation.language import get_official_language
from similarity.quantities import extract_quantities


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "within three months or twenty-one working days", [(3, "month"), (21, "working day")]),
        ("en", "EUR 1 500 000, €3,000.50 or 70 million ECU", [(1.5e6, "EUR"), (3000.5, "EUR"), (7e7, "EUR")]),
        ("en", "a six-month period for 2.5 % of sixteen ships", [(6, "month"), (2.5, "%"), (16, "")]),
        ("en", "Articles 5(2) and 6 of Directive 95/46/EC of 24 October 1995", []),
        ("en", "two and six days; one hundred and six hours", [(2, ""), (144, "hour"), (106, "hour")]),
        ("fr", "vingt et un mois", [(21, "month")]),
        ("en", "1. Someone often tends one of them", []),
        ("fr", "quatre-vingt-dix jours ou un an", [(90 * 24, "hour"), (12, "month")]),
        ("fr", "deux cent cinquante mille euros, 125.000 euros, 0,5 pour cent", [(25e4, "EUR"), (125e3, "EUR"), (0.5, "%")]),
        ("fr", "l'article 3, paragraphe 2, de la loi du 14 août 2000", []),
        ("it", "centottanta giorni, euro 3.000,00, ventiquattro ore", [(180 * 24, "hour"), (3000, "EUR"), (24, "hour")]),
        ("el", "τριών (3) μηνών, εντός εξαμήνου, πέντε χιλιάδων (5.000) ευρώ", [(3, "month"), (6, "month"), (5000, "EUR")]),
        ("el", "της παρ. 2 του άρθρου 5 του ν. 4261/2014 (Α΄ 107)", []),
        ("en", "Annexes 2 and 3 list 4 ships; under Article 5, 30 days apply", [(4, ""), (30 * 24, "hour")]),
        ("de", "binnen 14 Tagen 20 %", [(336, "hour"), (20, "%")]),
    ],
)  # fmt: skip
def test_extracts_quantities(language, text, expected):
    assert [
        (quantity.value, quantity.unit) for quantity in extract_quantities(text, get_official_language(language))
    ] == expected
