import pytest
from hypothesis import given
from hypothesis import strategies as st

from legislation.reader.acts import read_acts

GREEK = "ΝΟΜΟΣ ΥΠ’ ΑΡΙΘ. 9000/2020\nΤίτλος.\nΕκδίδομε τον ακόλουθο νόμο:\n"
DECREE = "ΠΡΟΕΔΡΙΚΟ ΔΙΑΤΑΓΜΑ ΥΠ’ ΑΡΙΘ. 900/2020\nΤίτλος.\nΈχοντας υπόψη τον νόμο, αποφασίζουμε: "
EU = "Directive 2020/900/EU of 1 May 2020 on things\nHaving regard to the Treaty,\n"
FRENCH = "Loi du 1er mai 2020 sur les choses\n"
ITALIAN = "LEGGE 1 maggio 2020, n. 900\nDisciplina delle cose.\nIL PRESIDENTE DELLA REPUBBLICA\n"


def format_act(header, headings):
    return header + "".join(f"{heading}\nZebra {index}.\n" for index, heading in enumerate(headings))


def read_articles(text):
    (act,) = read_acts(text.encode(), "act.txt")
    return {p.label: p.text for p in act.provisions if p.kind == "article"}


@pytest.mark.parametrize(
    ("header", "headings", "labels"),
    [
        (EU, "Article 1.1|Article 1.2|Article 2.1|Article 10.1", "1.1|1.2|2.1|10.1"),
        (ITALIAN, "Art. 1.|Art. 1.1.|Art. 2.", "1|1.1|2"),
        (FRENCH, "Art. L. 010-1.|Art. L. 111-9.|Art. L. 111-10.|Art. R. 112-1.", "L. 010-1|L. 111-9|L. 111-10|R. 112-1"),
        (FRENCH, "Art. 1er.|Art. 1ter.|Art. 1ter bis.|Art. 2.", "1|1ter|1ter bis|2"),
        (ITALIAN, "Art. 1|Art. 1-vicies|Art. 1-vicies semel|Art. 2", "1|1-vicies|1-vicies semel|2"),
        (ITALIAN, "Art. 01|Art. 02|Art. 1|Art. 2", "01|02|1|2"),
        (EU, "Article 01|Article 02", "1|2"),
        (ITALIAN, "Art. 1|((Art. 1-bis|(( Art. 2", "1|1-bis|2"),
        (EU, "Article 1|Article 2¹|Article 3 (²)|Article 4*", "1|2|3|4"),
        (EU, "Article 1|A R T I C L E 2|Arti cle 3", "1|2|3"),
        (GREEK, "Άρθρο 1|Ά ρ θ ρ ο 2|‘Αρθρο 3|Άρθρο 4,", "1|2|3|4"),
        (EU, "Sole Article", "1"),
        (GREEK, "Άρθρο 1|Άρθρο 2|Άρθρο 5|Άρθρο 6|Άρθρο 7|Άρθρο 3|Άρθρο 4|Άρθρο 8", "1|2|5|6|7|3|4|8"),
    ],
)  # fmt: skip
def test_finds_each_heading_with_its_own_text(header, headings, labels):
    articles = read_articles(format_act(header, headings.split("|")))
    assert "|".join(articles) == labels
    assert all(text.endswith(f"Zebra {index}.") for index, text in enumerate(articles.values()))


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (FRENCH + "Art. 1er. Le code est complété.\nArt. L. 1-1. Un.\nArt. L. 1-2. Deux.\nArt. 2. La fin.", "1 2"),
        (EU + "Article 1\nThe rule is set in\nArticle 2.\nIt applies.", "1"),
        (EU + "Article 1\nThe rule of\nArticle 1.2 shall apply.\nArticle 2\nEnd.", "1 2"),
        (GREEK + "Άρθρο 1\nΕδώ σχο?Άρθρο 2 Η αρχή αποφασίζει.\nΆρθρο 3\nΤέλος.", "1 2 3"),
        (DECREE + "«Άρθρο 1 Η αρχή αποφασίζει.\nΆρθρο 2\nΤέλος.", "1 2"),
        (GREEK + "Άρθρο πρώτο\nΟ κώδικας αλλάζει.\nΆρθρο 145\nΝέο.\nΆρθρο 146\nΝέο.\nΆρθρο δεύτερο\nΤέλος.", "πρώτο δεύτερο"),
        (GREEK + "Άρθρο 1\nΠροστίθεται:\n«ΚΕΦΑΛΑΙΟ Β\nΆρθρο 2\nΝέο.\nΆρθρο 3\nΝέο.»", "1"),
        (GREEK + "Άρθρο πρώτο\nΕγκρίνεται:\n«Καταστατικό\nΆρθρο 1\nΛέγεται «Α».\nΆρθρο 2\nΝέο.»", "πρώτο"),
        (GREEK + "Άρθρο 1\nΕγκρίνεται:\n«Καταστατικό\nΆρθρο 1\nΛέγεται «Α».\nΆρθρο 2\nΝέο.»", "1"),
        (GREEK + "Άρθρο 1\nΠροστίθεται:\n«Άρθρο 40\nΝέο.\nΆρθρο 2\nΕδώ.\nΆρθρο 3\nΤέλος.»", "1 2 3"),
    ],
)  # fmt: skip
def test_distinguishes_own_articles_from_cited_and_quoted_articles(text, labels):
    assert " ".join(read_articles(text)) == labels


def test_wrapped_reference_stays_in_its_sentence():
    articles = read_articles(ITALIAN + "Art. 1\nVale il successivo\nArt. 2.\nNulla osta.\nArt. 2\nFine.")
    assert articles["1"].endswith("Nulla osta.")
    assert articles["2"] == "Fine."


@given(st.lists(st.sampled_from(["Νέο.", "«Νέο.", "Νέο.»", "«Νέο.»", "«Το «νέο».»»"]), min_size=1, max_size=30))
def test_unbalanced_quotation_marks_lose_no_article(quotations):
    articles = (f"Άρθρο {number}\nΟ νόμος αλλάζει ως εξής: {text}\n" for number, text in enumerate(quotations, 1))
    assert list(read_articles(GREEK + "".join(articles))) == [str(n) for n in range(1, len(quotations) + 1)]


@pytest.mark.parametrize("enacting_headings", [("", ""), ("Άρθρο πρώτο\n", "Άρθρο δεύτερο\n")])
def test_table_of_contents_with_sentences_is_not_parsed_as_articles(enacting_headings):
    first, last = (heading and f"{heading}Ισχύει ο Κώδικας.\n" for heading in enacting_headings)
    entries = "".join(f"Άρθρο {number} Κύρωση της\nΠ.Ν.Π.\n" for number in range(1, 11))
    body = "".join(f"Άρθρο {number}\n{'Η αρχή αποφασίζει. ' * 10}\n" for number in range(1, 11))
    articles = read_articles(GREEK + first + entries + last + first + body + last)
    assert len(articles) == 10 + 2 * bool(first)
    assert all("Π.Ν.Π." not in text for text in articles.values())


@pytest.mark.parametrize(
    ("subject", "labels"),
    [("άρθρου 76 του Συντάγματος ο Κώδικας", "πρώτο 1 2"), ("άρθρου 28 του Συντάγματος το κείμενο", "πρώτο")],
)
def test_includes_articles_of_enacted_code_but_not_of_ratified_treaty(subject, labels):
    text = f"{GREEK}Άρθρο πρώτο\nΚυρώνεται βάσει του {subject}.\nΆρθρο 1\nΌρος.\nΆρθρο 2\nΌρος."
    assert " ".join(read_articles(text)) == labels


def test_skips_inline_table_of_contents_before_ratifying_article():
    entries = "ΠΕΡΙΕΧΟΜΕΝΑ Άρθρο πρώτο Κύρωση. Άρθρο δεύτερο Έναρξη ισχύος "
    articles = read_articles(f"{GREEK}{entries}Άρθρο πρώτο Κυρώνεται η Συμφωνία. Άρθρο δεύτερο Ισχύει.")
    assert articles == {"πρώτο": "Κυρώνεται η Συμφωνία.", "δεύτερο": "Ισχύει."}


def test_resumes_own_numbering_after_treaty_that_article_1_ratifies():
    treaty = "".join(f"Άρθρο {number}\nΌρος της Συμφωνίας.\n" for number in range(1, 7))
    own_articles = "Άρθρο 2\nΟρίζεται φορέας.\nΆρθρο 3\nΙσχύει από σήμερα."
    articles = read_articles(f"{GREEK}Άρθρο 1\nΚυρώνεται η Συμφωνία.\n{treaty}ΠΑΡΑΡΤΗΜΑ Α\nΠίνακας.\n{own_articles}")
    assert list(articles) == ["1", "2", "3"]
    assert articles["2"] == "Ορίζεται φορέας."
