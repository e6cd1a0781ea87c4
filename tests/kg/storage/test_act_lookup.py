import pytest

from kg.storage.act_lookup import select_directive_language


@pytest.mark.parametrize(
    ("directive_languages", "act_language", "expected"),
    [(["el", "en", "fr"], "fr", "fr"), (["el", "en"], "fr", "en"), (["it", "el"], "fr", "el")],
)
def test_selects_act_language_then_english_then_first_code(directive_languages, act_language, expected):
    assert select_directive_language(directive_languages, act_language) == expected
