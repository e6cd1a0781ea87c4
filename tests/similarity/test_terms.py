import pytest

from legislation.language import get_supported_language
from similarity.stems import extract_lemmas


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "The ships were detained.", ["ship", "detain"]),
        ("fr", "Les navires immobilisés", ["navire", "immobiliser"]),
        ("it", "Le navi degli armatori", ["nave", "armatore"]),
        ("el", "Των πλοίων και των νόμων", ["πλοίο", "νόμος"]),
    ],
)
def test_extracts_lemmas_without_stop_words(language, text, expected):
    assert extract_lemmas(text, get_supported_language(language)) == expected
