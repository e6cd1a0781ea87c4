import pytest

from legislation.text.quotations import QuotationIndex


@pytest.mark.parametrize(
    ("text", "is_quoted"),
    [
        ("ως εξής: «α «β» X γ».", True),
        ("lautet: „Der “neue” X gilt.“", True),
        ("„a“ X „b“", False),
        ("brzmienie: „X”", True),
        ("”a” X ”b”", False),
        ("lydelse: ”X”", True),
        ("affattes: »§ 2. X«", True),
        ("»a« X »b«", False),
        ("«α» X «β»", False),
        ("a lost « opener X", False),
        ("‘term’ means X, and the State’s duty.’", False),
        ('as follows:\n"One.\nX two."', True),
    ],
)
def test_detects_whether_offset_is_quoted(text, is_quoted):
    assert (text.index("X") in QuotationIndex(text)) == is_quoted
