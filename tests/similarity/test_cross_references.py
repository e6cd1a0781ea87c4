import pytest

from legislation.language import get_official_language
from similarity.cross_references import find_internal_references, remove_declarations


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "under section 4(1) as read with subsection (3) of this section, and Article 7 of Directive 95/46/EC", [("4", "1"), ("", "3")]),
        ("en", "specified in subsection (1) of section 8", [("8", "1")]),
        ("en", "Articles 5 to 18 shall apply", [("5", ""), ("18", "")]),
        ("fr", "aux articles 12 et 21 de la directive 95/46/CE", []),
        ("de", "Artikel 5", [("5", "")]),
    ],
)  # fmt: skip
def test_finds_references_to_same_act(language, text, expected):
    assert list(find_internal_references(text, get_official_language(language))) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("el", "Σκοπός (Άρθρα 1 και 8 παρ. 1 της Οδηγίας 2014/23/ΕΕ)", "Σκοπός "),
        ("en", "Scope (Article 5 of the Directive)", "Scope "),
        ("en", "under Article 5 of this Directive", "under Article 5 of this Directive"),
        ("de", "Artikel 5 der Richtlinie", ""),
    ],
)
def test_removes_declarations(language, text, expected):
    assert remove_declarations(text, get_official_language(language)) == expected
