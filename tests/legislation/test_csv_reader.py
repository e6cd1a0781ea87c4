import pytest

from legislation.csv_reader import read_csv_rows
from legislation.errors import InputError


@pytest.mark.parametrize(
    "data",
    [
        'unit id,label\n7,"Άνω, Κάτω"\n'.encode(),
        "Units;\r\n;\r\nUnit ID;Label\r\n\r\n7;Άνω, Κάτω\r\n;\r\n".encode("utf-8-sig"),
        "unit_id\tlabel\r7\tΆνω, Κάτω\r".encode("utf-16"),
        'sep=;\n"unit-id"; "name"\n 7 ; "Άνω, Κάτω";\n'.encode(),
    ],
)
def test_rows_are_independent_of_encoding_and_delimiter(data):
    ((_, row),) = read_csv_rows(data, "t.csv", ["unit_id", "label"], {"name": "label"})
    assert row == {"unit_id": "7", "label": "Άνω, Κάτω"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,c\n1,2", "no header row has the columns a, b"),
        ("a,b\n\n1,2,3", "line 3: more cells"),
        ('a,b\n1,"2\n3,4', "line 2: a quotation mark"),
    ],
)
def test_rejects_malformed_csv_with_line_number(text, cause):
    with pytest.raises(InputError, match=cause):
        read_csv_rows(text.encode(), "t.csv", ["a", "b"])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1253"])
@pytest.mark.parametrize("text", ["iri,label\nurn:a,Άρτα\n", "iri\tlabel\nurn:ab\tΆρτα\n"])
def test_detects_encoding_of_short_greek_file(text, encoding):
    ((_, row),) = read_csv_rows(text.encode(encoding), "t.csv", ["label"])
    assert row["label"] == "Άρτα"


@pytest.mark.parametrize(("label", "encoding"), [("Άρτα", "cp1253"), ("Pétange", "cp1252"), ("Άρτα", "utf-8")])
def test_detects_encoding_from_single_non_ascii_row_in_long_file(label, encoding):
    text = "iri,label\n" + "urn:a,Athens\n" * 20_000 + f"urn:b,{label}\n"
    _, last_row = read_csv_rows(text.encode(encoding), "t.csv", ["label"])[-1]
    assert last_row["label"] == label


@pytest.mark.parametrize(("data", "cause"), [(b" \n", "empty"), ("a,b\n1,2".encode("utf-16-le"), "binary")])
def test_rejects_empty_or_binary_file(data, cause):
    with pytest.raises(InputError, match=rf"^t\.csv: .*{cause}"):
        read_csv_rows(data, "t.csv", ["a", "b"])
