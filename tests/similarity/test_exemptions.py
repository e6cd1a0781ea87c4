import pytest

from legislation.language import get_official_language
from similarity.exemptions import find_exemption_reason


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "This Directive shall enter into force on the twentieth day.", "entry into force"),
        ("en", "By 2030, the Commission shall submit a report. It shall be public.", "duty of an EU institution"),
        ("en", "The Commission shall keep a list. Member States shall publish it.", None),
        ("en", "Member States shall ensure that the Commission may inspect ships.", None),
        ("en", "Where a ship is detained, the port authority shall tell the Commission.", None),
        ("en", "1. Member States shall bring into force the laws, regulations and provisions necessary.", "deadline and notification"),
        ("fr", "Les États membres sont destinataires de la présente directive.", "addressees"),
        ("it", "La Commissione è assistita da un comitato.", "duty of an EU institution"),
        ("el", "Η παρούσα οδηγία απευθύνεται στα κράτη μέλη.", "addressees"),
        ("de", "Die Kommission berichtet.", "duty of an EU institution"),
    ],
)  # fmt: skip
def test_finds_exemption_reason(language, text, expected):
    assert find_exemption_reason(text, get_official_language(language)) == expected
