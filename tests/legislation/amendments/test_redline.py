from hypothesis import given
from hypothesis import strategies as st

from legislation.amendments.redline import compare_lines

LINES = st.lists(st.text("ab α,. ", max_size=20), max_size=5)


@given(LINES, LINES)
def test_segments_reproduce_both_texts(before, after):
    segments = compare_lines(before, after)
    assert "".join(text for kind, text in segments if kind != "insert") == "".join(f"{line}\n" for line in before)
    assert "".join(text for kind, text in segments if kind != "delete") == "".join(f"{line}\n" for line in after)


def test_changes_are_whole_words():
    segments = compare_lines(["Water is tested every six months."], ["Water is tested every sixteen months."])
    assert [(kind, text.strip()) for kind, text in segments if kind != "equal"] == [
        ("delete", "six"),
        ("insert", "sixteen"),
    ]
