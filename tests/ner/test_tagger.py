import tracemalloc
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ner import tagger
from ner.tagger import GREEK_MODEL_PATH, load_greek_tagger

SENTENCE = (
    "Με την υπ’ αριθμ. 1234/5.6.2012 πρόταση του Δασαρχείου Βέροιας κηρύσσεται αναδασωτέα έκταση "
    "στη θέση «Κρύα Βρύση» του Δήμου Νάουσας, κατά τον ν. 998/1979. Ο Υπουργός ΓΕΩΡΓΙΟΣ ΠΕΤΡΑΚΗΣ"
)


@pytest.fixture
def tag_text(extract_entities):
    return lambda text: extract_entities(text, *load_greek_tagger().tag_texts([text]))


def test_bundled_model_finds_all_six_types(tag_text):
    by_type = {entity_type: words for words, entity_type in tag_text(SENTENCE)}
    assert "1234/5.6.2012" in by_type.pop("document")
    assert by_type == {
        "organization": "Δασαρχείου Βέροιας",
        "landmark": "θέση «Κρύα Βρύση»",
        "gpe": "Δήμου Νάουσας",
        "legislation": "ν. 998/1979",
        "person": "ΓΕΩΡΓΙΟΣ ΠΕΤΡΑΚΗΣ",
    }


def test_splits_adjacent_signatories(tag_text):
    text = "ΟΙ ΥΠΟΥΡΓΟΙ ΟΙΚΟΝΟΜΙΚΩΝ ΕΞΩΤΕΡΙΚΩΝ ΓΕΩΡΓΙΟΣ ΠΕΤΡΑΚΗΣ ΜΑΡΙΑ ΛΕΥΚΑΔΙΤΗ Ν. ΑΜΠΕΛΙΩΤΗΣ"
    persons = [words for words, entity_type in tag_text(text) if entity_type == "person"]
    assert persons == ["ΓΕΩΡΓΙΟΣ ΠΕΤΡΑΚΗΣ", "ΜΑΡΙΑ ΛΕΥΚΑΔΙΤΗ", "Ν. ΑΜΠΕΛΙΩΤΗΣ"]


def test_decomposed_accents_give_same_spans(tag_text):
    decomposed = tag_text(unicodedata.normalize("NFD", SENTENCE))
    assert [(unicodedata.normalize("NFC", words), entity_type) for words, entity_type in decomposed] == tag_text(
        SENTENCE
    )


PARTS = st.sampled_from([*SENTENCE.split(), "Δήμων", "και", ",", "(", ")", "\n", "\ud800", "😀"])


@given(st.lists(st.text(max_size=40) | st.lists(PARTS, max_size=30).map(" ".join), max_size=4))
def test_spans_are_sorted_and_independent_of_batch(texts):
    for text, spans in zip(texts, load_greek_tagger().tag_texts([SENTENCE, *texts])[1:], strict=True):
        assert [spans] == load_greek_tagger().tag_texts([text])
        offsets = [0, *(offset for span in spans for offset in span[:2]), len(text)]
        assert offsets == sorted(offsets)
        assert all(text[start:end].strip() == text[start:end] != "" for start, end, _ in spans)


def test_chunking_does_not_change_spans(monkeypatch):
    text = f"{SENTENCE}. " * 40
    expected = load_greek_tagger().tag_texts([text])
    monkeypatch.setattr(tagger, "CHUNK_LENGTH", 101)
    assert load_greek_tagger().tag_texts([text]) == expected


def test_long_text_has_bounded_memory_and_exact_offsets():
    count = 1_000_000 // len(SENTENCE)
    text = f"{SENTENCE}. " * count
    load_greek_tagger()
    tracemalloc.start()
    (spans,) = load_greek_tagger().tag_texts([text])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * 2**20
    gpe_offsets = [(start, end) for start, end, entity_type in spans if entity_type == "gpe"]
    starts = range(SENTENCE.index("Δήμου"), len(text), len(SENTENCE) + 2)
    assert gpe_offsets == [(start, start + len("Δήμου Νάουσας")) for start in starts]


def test_bundled_model_is_under_25_megabytes():
    assert GREEK_MODEL_PATH.stat().st_size < 25_000_000
