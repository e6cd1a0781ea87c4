import pytest

from legislation.language import load_languages
from ner.dictionary_tagger import find_dictionary_entities


@pytest.mark.parametrize("code", sorted(set(load_languages()) - {"el", "bg", "fr"}))
def test_country_name(code):
    assert [tuple(span) for span in find_dictionary_entities("x Malta.", code)] == [(2, 7, "gpe")]


def test_journal_title_is_not_a_body():
    text = "Die Europäische Kommission veröffentlicht dies im Amtsblatt der Europäischen Union."
    assert [text[span.start : span.end] for span in find_dictionary_entities(text, "de")] == ["Europäische Kommission"]
