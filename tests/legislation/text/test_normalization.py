import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from legislation.text.normalization import fold_text, to_search_key


@given(st.text(), st.sampled_from(["", "el"]))
def test_folding_preserves_length_and_is_idempotent(text, language):
    folded = fold_text(text, language)
    assert len(folded) == len(text)
    assert fold_text(folded, language) == folded


def test_search_key_ignores_case_accents_and_spacing():
    assert to_search_key(unicodedata.normalize("NFD", " Δήμος  Φλώρινας")) == "ΔΗΜΟΣ ΦΛΩΡΙΝΑΣ"
