import pytest

from ner.token_forms import classify_shape, normalize_tokens


def test_normalizes_english_words_to_placeholder_only_in_greek():
    tokens = ["Nόμος", "NOMOY", "the", "EU", "4/2001"]
    assert normalize_tokens(tokens, "el") == ["ΝΟΜΟΣ", "ΝΟΜΟΥ", "ENGLISH_WORD", "ENGLISH_WORD", "D/DDDD"]
    assert normalize_tokens(["Città", "the"], "it") == ["CITTA", "THE"]


@pytest.mark.parametrize(
    ("name", "tokens"),
    [
        ("upper", ["ΠΡΟΕΔΡΟΣ", "Π.Δ.", "ΠΔ/ΤΟΣ"]),
        ("lower", ["νόμος", "ν.", "υπερ-φόρτωση"]),
        ("title", ["Δήμος", "Αναπλ."]),
        ("number", ["2009", "12,000", "1.1"]),
        ("line break", ["\n"]),
        ("mark", [".", "€"]),
        ("other", ["1ο", "ΟΙΚ/88/4522"]),
    ],
)
def test_classifies_seven_shapes(name, tokens):
    assert set(map(classify_shape, tokens)) == {name}
