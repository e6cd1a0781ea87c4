import unicodedata

import pytest

import kg
from legislation.errors import InputError
from legislation.reader.acts import read_acts


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1253"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", " \n\n\n").encode(),
        lambda text: unicodedata.normalize("NFD", text).encode(),
    ],
)
def test_result_is_independent_of_encoding_and_line_endings(example, encode):
    text = example("2023").read_text(encoding="utf-8")
    assert read_acts(encode(text), "act.txt") == kg.read(example("2023"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (bytes(range(256)) * 8, "binary"),
        (b"%PDF-1.4 ...", "truncated"),
        (b"<!DOCTYPE html><p>Article 1</p>", "has no articles"),
        (b"Buy milk and eggs.\n1. Go to the shop.\n2. Pay for them.", "no act was recognised"),
        ("Αγαπητή Μαρία, σου γράφω από το νησί.".encode(), "no act was recognised"),
        ("ΝΟΜΟΣ ΥΠ’ ΑΡΙΘ. 5\n".encode(), "no act was recognised"),
        (b"12345 67890", "no legislation"),
    ],
)
def test_rejects_non_legislation_with_cause(content, cause):
    with pytest.raises(InputError, match=rf"^notes\.txt: .*{cause}"):
        read_acts(content, "notes.txt")
