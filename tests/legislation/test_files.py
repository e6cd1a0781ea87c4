import pytest
from hypothesis import given
from hypothesis import strategies as st

from legislation.errors import InputError
from legislation.files import decode_text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("The fine is €5,000.", "utf-8"),
        ("The fine is €5,000.", "utf-8-sig"),
        ("The fine is €5,000.", "utf-16"),
        ("The fine is €5,000.", "cp1252"),
        ("Il est créé un registre à l’usage des préfets.", "cp1252"),
        ("Άρθρο 1\nΣυνιστάται μητρώο πορθμείων.", "cp1253"),
        ("The fine.\n" * 30_000 + "It is €5.", "utf-8"),
    ],
    ids=lambda value: value[:20],
)
def test_decodes_text(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1))
def test_valid_utf8_is_decoded_as_utf8(text):
    assert decode_text(text.encode()) == text


@pytest.mark.parametrize(
    ("data", "declared_encoding", "message"),
    [
        ("créé\nla".encode() + b"\xa0loi", None, r"byte 0xA0 at offset 9 \(line 2\) is not valid UTF-8"),
        (b"The D\xe1il", "utf-8", "byte 0xE1 at offset 5"),
    ],
)
def test_reports_offset_of_invalid_byte(data, declared_encoding, message):
    with pytest.raises(InputError, match=message):
        decode_text(data, declared_encoding)
