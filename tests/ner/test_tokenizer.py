from hypothesis import given
from hypothesis import strategies as st

from ner.token_forms import compute_shapes, normalize_tokens
from ner.tokenizer import compile_token_pattern


def test_tokenizes_words_numbers_and_abbreviations():
    text = "του ν.3818/2010 (Α΄ 17), Ν.Π.Δ.Δ. 1,5 dell'Italia"
    assert " ".join(compile_token_pattern(False).findall(text)) == "του ν . 3818/2010 Α΄ 17 Ν.Π.Δ.Δ . 1,5 dell' Italia"
    assert compile_token_pattern(True).findall("(α), β") == ["(", "α", ")", ",", "β"]
    assert compile_token_pattern(False).findall("ν . 5") == compile_token_pattern(False).findall("ν.5")


@given(st.text())
def test_tokenization_drops_only_whitespace_and_each_token_has_forms(text):
    tokens = compile_token_pattern(True).findall(text)
    assert "".join(tokens) == "".join(text.split())
    assert len(normalize_tokens(tokens, "el")) == len(compute_shapes(tokens)) == len(tokens)
