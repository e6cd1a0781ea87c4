import pytest

EU = "Directive 2031/77/EU on kites\nHaving regard to the Treaty,\nArticle 1\n"


def test_reports_missing_articles_as_gap(read_text_acts):
    (act,) = read_text_acts(EU + "One rule.\nArticle 2\nA rule.\nArticle 5\nA rule.\nArticle 6\nA rule.")
    assert act.gaps == ("articles 3–4 not found",)


@pytest.mark.parametrize(
    ("text", "is_truncated"),
    [
        ("Kites shall be kept for five years and p", True),
        ("Kites shall be kept,", True),
        ("Kites shall be kept.", False),
        ("Kites shall be kept.\nDone at Rome, 1 May 2031.\nThe president", False),
        ("Kites shall be kept.\nANNEX\nList of kites", False),
    ],
)
def test_reports_unsigned_text_that_ends_in_mid_sentence(read_text_acts, text, is_truncated):
    (act,) = read_text_acts(EU + text)
    assert any("ends in mid-sentence" in gap for gap in act.gaps) == is_truncated


def test_reports_long_text_without_line_breaks(read_text_acts):
    (act,) = read_text_acts(EU.replace("\n", " ") + "Kites shall be kept. " * 30)
    assert "no line breaks" in act.gaps[0]
