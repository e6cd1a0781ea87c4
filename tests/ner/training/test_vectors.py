import gzip
import struct

import pytest

from legislation.errors import InputError
from ner.training.vectors import read_vectors

VECTORS = "3 2\nΆρτα 1 2\nτην 0.5 -1e-1\nάρτα 7 7\n"


@pytest.mark.parametrize("content", [VECTORS, VECTORS.partition("\n")[2]])
def test_reads_vectors_in_any_encoding_and_line_terminator(tmp_path, encode, content):
    (tmp_path / "words.vec").write_bytes(encode(content))
    vectors = read_vectors(tmp_path / "words.vec", "el")
    assert vectors.words == ("ΑΡΤΑ", "ΤΗΝ")
    assert vectors.table.ravel().tolist() == pytest.approx([1, 2, 0.5, -0.1])


@pytest.mark.parametrize("row", ["την 1", "την 1 x", "την 1 nan", "την 0,5 1", "την 1 2 3"])
def test_invalid_vector_error_reports_line(tmp_path, row):
    (tmp_path / "words.vec").write_text(f"το 1 2\n{row}\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"words\.vec, line 2: expected a word and 2 numbers"):
        read_vectors(tmp_path / "words.vec", "el")


@pytest.mark.parametrize("terminator", [b"", b"\n"])
@pytest.mark.parametrize(("name", "compress"), [("words.bin", bytes), ("words.BIN.gz", gzip.compress)])
def test_reads_binary_vectors(tmp_path, name, compress, terminator):
    # The bytes of 2.5 include a space, which must not be parsed as a separator.
    records = ["città ".encode() + struct.pack("<2f", 2.5, 2), b"Roma " + struct.pack("<2f", 3, 4)]
    (tmp_path / name).write_bytes(compress(b"2 2\n" + terminator.join(records) + terminator))
    vectors = read_vectors(tmp_path / name, "it")
    assert vectors.words == ("CITTA", "ROMA")
    assert vectors.table.tolist() == [[2.5, 2], [3, 4]]


@pytest.mark.parametrize(
    "content", [b"", b"\xba\x16O/\x0c\0", b"2 1\na \0\0\0\0", b"1 2\na \0\0\0\0", b"1 -1\na \0\0\0\0", b"1 0\na "]
)
def test_rejects_invalid_binary_vectors(tmp_path, content):
    (tmp_path / "words.bin").write_bytes(content)
    with pytest.raises(InputError, match=r"words\.bin: not in word2vec's binary format"):
        read_vectors(tmp_path / "words.bin", "it")


@pytest.mark.training
def test_reads_binary_vectors_written_by_gensim(tmp_path):
    gensim = pytest.importorskip("gensim", reason="requires gensim")
    saved = gensim.models.KeyedVectors(2)
    saved.add_vectors(["città", "Roma"], [[1, 2], [3, 4]])
    saved.save_word2vec_format(str(tmp_path / "words.bin"), binary=True)
    vectors = read_vectors(tmp_path / "words.bin", "it")
    assert vectors.words == ("CITTA", "ROMA")
    assert vectors.table.tolist() == [[1, 2], [3, 4]]
