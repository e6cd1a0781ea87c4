import contextlib
import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from legislation.errors import InputError
from ner.datasets.brat import parse_brat
from ner.datasets.conll import parse_conll
from ner.datasets.files import read_labelled_documents

CONLL = "Ο\tO\nΝίκος\tB-PER\nΚαμπίτης\tI-PER\nέφυγε\tO\n\nγια\tO\nτην\tO\nΆρτα\tB-LOC\n"
TEXT = "Ο Νίκος Καμπίτης έφυγε\nγια την Άρτα"
ANNOTATIONS = "T1\tPER 2 16\tΝίκος Καμπίτης\nT2\tLOC 31 35\tΆρτα\nT3\tX 2 7\tΝίκος\nR1\tTo Arg1:T1 Arg2:T2\n"
ENTITIES = [("Νίκος Καμπίτης", "PER"), ("Άρτα", "LOC")]


def test_reads_conll_in_any_encoding_and_line_terminator(tmp_path, extract_entities, encode):
    (tmp_path / "a.conll").write_bytes(encode(CONLL))
    (tmp_path / "b.conll.gz").write_bytes(gzip.compress(encode(CONLL)))
    documents = read_labelled_documents([tmp_path])
    assert [(document.text, extract_entities(document.text, document.spans)) for document in documents] == [
        (TEXT, ENTITIES)
    ] * 2


def test_reads_brat_in_any_encoding_and_line_terminator(tmp_path, extract_entities, encode):
    for name, content in (("a.txt", TEXT), ("a.ann", ANNOTATIONS), ("b.txt", "Nothing"), ("b.ann", "")):
        (tmp_path / name).write_bytes(encode(content))
    first, second = read_labelled_documents([tmp_path])
    assert [extract_entities(line.text, line.spans) for line in first.split_sentences()] == [
        [entity] for entity in ENTITIES
    ]
    assert second.text.strip() == "Nothing"
    assert second.spans == ()


@pytest.mark.parametrize("tags", ["B-X I-X B-X O", "I-X I-X B-X O", "B-X E-X S-X O", "B-X L-X U-X O"])
def test_parses_tagging_schemes_and_extra_columns(extract_entities, tags):
    rows = (f"{word} NN {tag}" for word, tag in zip("abc#", tags.split(), strict=True))
    (document,) = parse_conll("-DOCSTART- -X- O\n\n# id = 1\n" + "\n".join(rows), "f")
    assert document.text == "a b c #"
    assert extract_entities(document.text, document.spans) == [("a b", "X"), ("c", "X")]


WORD = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=5)
PHRASES = st.lists(st.tuples(st.lists(WORD, min_size=1, max_size=3), st.sampled_from(["", "A", "B-C"])), min_size=1)


@given(PHRASES)
def test_conll_and_brat_round_trip(extract_entities, phrases):
    rows = [
        f"{word}\t{'I' if index else 'B'}-{label}" if label else f"{word}\tO"
        for words, label in phrases
        for index, word in enumerate(words)
    ]
    (document,) = parse_conll("\n".join(rows), "f")
    assert extract_entities(document.text, document.spans) == [
        (" ".join(words), label) for words, label in phrases if label
    ]
    lines = (f"T1\t{label} {start} {end}\t{document.text[start:end]}" for start, end, label in document.spans)
    assert parse_brat(document.text, "\n".join(lines), "f") == document


@given(st.text("TBIO-1 2;#\t\r\n\u00a0\x0c\u2028α"))
def test_arbitrary_text_parses_or_raises_input_error(text):
    documents = []
    with contextlib.suppress(InputError):
        documents += parse_conll(text, "f")
    with contextlib.suppress(InputError):
        documents.append(parse_brat("α α α", text, "f"))
    assert all(0 <= span.start < span.end <= len(document.text) for document in documents for span in document.spans)


def test_parses_multiline_and_discontinuous_entities(extract_entities):
    document = parse_brat("a b\r\nc d e", "T1\tX 2 6\tb c\nT2\tY 0 1;9 10\ta e", "f")
    assert extract_entities(document.text, document.spans) == [("a", "Y"), ("b c", "X"), ("e", "Y")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conll", f"{CONLL}no tag\n", r"a\.conll, line 9: expected a token and then a tag"),
        ("a.conll", "Άρτα\tLOC\n", r"a\.conll, line 1"),
        ("a.conll", "Άρτα\tO\n", "no entity is labelled"),
        ("a.ann", "T1\tPER 2 7\tΝίκος\nT2\tPER two\tΝίκος\n", r"a\.ann, line 2: expected an entity"),
        ("a.ann", "T1\tPER 9 14\tΝίκος\n", r"a\.ann, line 1: the text has 'αμπίτ'"),
        ("b.ann", ANNOTATIONS, r"b\.txt: no such file"),
    ],
)
def test_parse_error_reports_file_and_line(tmp_path, name, content, message):
    (tmp_path / "a.txt").write_text(TEXT, encoding="utf-8")
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_labelled_documents([tmp_path / name])
