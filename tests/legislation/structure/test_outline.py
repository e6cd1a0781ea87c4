import contextlib
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kg
from legislation.errors import InputError
from legislation.text.normalization import split_folded_words

GREEK = "ΝΟΜΟΣ ΥΠ’ ΑΡΙΘ. 9000/2020\nΤίτλος.\nΕκδίδομε τον ακόλουθο νόμο:\n"
EU = "Directive 2020/900/EU of 1 May 2020 on things\nHaving regard to the Treaty,\n"
IRISH = "Number 90 of 2020\nThings Act 2020\n"
FRENCH = "# Loi du 1er mai 2020 sur les choses\n"
CASES = {
    "quoted articles remain text": (
        GREEK + "Άρθρο 1\nΠροστίθενται τα εξής:\n«Άρθρο 2\nΝέο.\nΆρθρο 3\nΝέο.\nΆρθρο 4\nΝέο.»\nΆρθρο 2\nΙσχύει.",
        "1 2",
    ),
    "quoted paragraphs remain text": (
        GREEK + "Άρθρο 1\n1. Αλλάζει ως εξής:\n«2. Νέο.\n3. Νέο.»\n2. Τέλος.",
        "1 1.1 1.2",
    ),
    "table of contents is not parsed as articles": (
        GREEK + "Άρθρο 1 Σκοπός\nΆρθρο 2 Ορισμοί\nΆρθρο 3 Ισχύς\n"
        "Άρθρο 1\nΣκοπός\nΠρώτη φράση.\nΆρθρο 3\nΙσχύς\nΤρίτη φράση.",
        "1 3",
    ),
    "inline headings from PDF extraction": (
        GREEK.rstrip() + " Άρθρο πρώτο Η πηγή προστατεύεται. Άρθρο δεύτερο Η ισχύς αρχίζει.",
        "πρώτο δεύτερο",
    ),
    "articles of a ratified treaty are excluded": (
        GREEK + "Άρθρο πρώτο\nΚυρώνεται η Συμφωνία που ακολουθεί.\nΆρθρο 1\nΌρος.\nΆρθρο 2\nΌρος.\nΆρθρο δεύτερο\nΙσχύει.",
        "πρώτο δεύτερο",
    ),
    "articles of an enacted code are included": (
        GREEK + "Άρθρο πρώτο\nΚυρώνεται ο Κώδικας.\nΆρθρο 1\nΌρος.\nΆρθρο 2\nΌρος.\nΆρθρο δεύτερο\nΙσχύει.",
        "πρώτο 1 2 δεύτερο",
    ),
    "inserted articles": (GREEK + "Άρθρο 1\nΕδώ.\nΆρθρο 1Α\nΕδώ.\nΆρθρο 2\nΕδώ.", "1 1Α 2"),
    "a cross-reference at the start of a line": (
        EU + "Article 1\nThe rule of\nArticle 2 shall apply.\nArticle 2(1) too.\nArticle 2\nEnd.",
        "1 2",
    ),
    "a correlation table in an annex": (
        EU + "Article 1\nA rule.\nDone at Brussels, 1 May 2020.\nANNEX I\nArticle 1\nArticle 2\nArticle 3",
        "1",
    ),
    "article number concatenated with paragraph number": (
        EU + "Article 1\nA rule.\nArticle 21. States shall act.\n2. They shall report.",
        "1 2 2.1 2.2",
    ),
    "definitions are points, not paragraphs": (
        EU + "Article 1\nFor the purposes of this Directive:\n1. ‘a’ means b;\n2. ‘c’ means d.",
        "1",
    ),
    "numbers on lines of their own": (EU + "Article 1\nScope\n1.\nThe first.\n2.\nThe second.", "1 1.1 1.2"),
    "Irish sections, with a Schedule": (
        IRISH + "Short title\n1.—(1) This is its name.\n(2) It starts today.\nDuty\n2 (1) It applies.\n"
        "SCHEDULE 1\n1. First.\n2. Second.\n3. Third.",
        "1 1.1 1.2 2 2.1",
    ),
    "Irish Markdown repeats each number": (
        IRISH + "##### 1. **Name.**\n**1**.— (1) This is it.\n##### 1A. **Duty**\n**1A.** It applies.",
        "1 1.1 1A",
    ),
    "French numbers": (
        FRENCH + "### Art. 1<sup>er</sup>.\n(1)\nUne règle.\n### Art. 1bis.\nUne autre.\n### Art. 2.\nLa fin.",
        "1 1.1 1bis 2",
    ),
    "Roman numerals in an amending law": (
        FRENCH + "### Art. I.\nLa loi est complétée.\nArt. 60. Du neuf.\nArt. 61. Du neuf.\n### Art. II.\nLa fin.",
        "I II",
    ),
}  # fmt: skip


@pytest.mark.parametrize(("text", "labels"), CASES.values(), ids=CASES)
def test_finds_articles_and_paragraphs(read_text_acts, text, labels):
    (act,) = read_text_acts(text)
    actual = [p.label for p in act.provisions if p.kind in ("article", "paragraph")]
    assert " ".join(actual) == labels


@pytest.mark.parametrize(
    ("text", "heading", "body"),
    [
        (GREEK + "Άρθρο 1\nΈναρξη ισχύος Η ισχύς αρχίζει.", "Έναρξη ισχύος", "Η ισχύς αρχίζει."),
        (GREEK + "Άρθρο 1\nΗ ισχύς του νόμου\nαρχίζει σήμερα.", "", "Η ισχύς του νόμου αρχίζει σήμερα."),
        (EU + "Article 1\nScope\nIt covers:\n(a)\nthings;", "Scope", "It covers:\n(a) things;"),
        (IRISH + "# An Act on things.\n*Short title.*\n1. It has a [name](https://example.org).", "Short title.", "It has a name."),
    ],
)  # fmt: skip
def test_splits_heading_from_text(read_text_acts, text, heading, body):
    article = read_text_acts(text)[0].provisions[-1]
    assert article.heading == heading
    assert article.text == body


def test_lists_provisions_in_reading_order(read_text_acts, example):
    kinds = [p.kind for p in kg.read(example("directive.en"))[0].provisions]
    assert kinds[:6] == ["title", "preamble", "recital", "recital", "preamble", "article"]
    assert kinds[-1] == "signature"
    (act,) = read_text_acts(GREEK + "ΚΕΦΑΛΑΙΟ Α΄\nΓΕΝΙΚΑ\nΆρθρο 1\nΕδώ.\nΚΕΦΑΛΑΙΟ Β΄\nΕΙΔΙΚΑ\nΆρθρο 2\nΕκεί.")
    assert [(p.label, p.heading or p.text) for p in act.provisions[2:]] == [
        ("Α", "ΓΕΝΙΚΑ"), ("1", "Εδώ."), ("Β", "ΕΙΔΙΚΑ"), ("2", "Εκεί."),
    ]  # fmt: skip


def test_repeated_number_gets_unique_address(read_text_acts):
    (act,) = read_text_acts(FRENCH + "### Art. 2.\n(1) La règle.\n### Art. 2.\n(1) Une autre.")
    assert [p.address for p in act.provisions[3:]] == [(("article", "2_2"),), (("article", "2_2"), ("paragraph", "1"))]


LINES = [
    *("Άρθρο 1", "Άρθρο 2", "Άρθρο πρώτο", "Article 1", "Article 2", "### Art. 2.", "##### 1. zebra"),
    *("1.", "2. Zebra zebra.", "(1) zebra", "(2)", "zebra:", "«zebra", "zebra.»", "Zebra zebra", "#"),
    *("ANNEX I", "SCHEDULE", "CHAPTER I", "ΚΕΦΑΛΑΙΟ Α΄", "Done at Rome, zebra", "Η zebra"),
    *("(a) zebra;", "(b) zebra", "(i) zebra", "(ii)", "α) zebra, β) zebra", "(a) (i) zebra", "CONTENTS", "αποφασίζουμε: zebra"),
]  # fmt: skip


@given(st.sampled_from([GREEK, EU, IRISH, FRENCH]), st.lists(st.sampled_from(LINES), max_size=25))
def test_preserves_words_and_assigns_unique_addresses(read_text_acts, header, lines):
    text = header + "\n".join(lines)
    with contextlib.suppress(InputError):
        (act,) = read_text_acts(text)
        word_counts = Counter(split_folded_words(" ".join(f"{p.heading} {p.text}" for p in act.provisions)))
        assert word_counts["ZEBRA"] == split_folded_words(text).count("ZEBRA")
        assert act.coverage.share_kept > 0.8
        assert len({p.address for p in act.provisions}) == len(act.provisions)
