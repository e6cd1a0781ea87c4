"""Tests of `kg.read` on publishers' files. Skipped where the public data sets are absent."""

import csv

import pytest

import kg


def test_article_counts_match_publishers_and_words_are_preserved(data):
    with (data / "formats" / "expected.tsv").open(encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["articles"]]
    acts = {row["file"]: kg.read(data / "formats" / row["file"])[0] for row in rows}
    counts = {name: sum(p.kind == "article" for p in act.provisions) for name, act in acts.items()}
    assert counts == {row["file"]: int(row["articles"]) for row in rows}
    assert min(act.coverage.share_kept for act in acts.values()) > 0.999


@pytest.mark.parametrize(
    ("xml_path", "html_path"),
    [
        ("formex/32024R0903", "eurlex-html/32024R0903.en.xhtml"),
        ("formex/01993L0013-20220528.en", "eurlex-html/01993L0013-20220528.en.html"),
        ("formex/02011L0083-20220528.fr", "eurlex-html/02011L0083-20220528.fr.xhtml"),
        ("irish/act-2015-29.xml", "irish/act-2015-29.print.html"),
    ],
)
def test_xml_and_html_produce_identical_provisions(data, xml_path, html_path):
    def read_articles(name):
        (act,) = kg.read(data / "formats" / name)
        articles = (p for p in act.provisions if p.address[0][0] == "article")
        return act.iri, [(p.address, "".join((p.heading + p.text).lower().split())) for p in articles]

    assert read_articles(xml_path) == read_articles(html_path)


@pytest.mark.parametrize(
    ("name", "article_count", "missing_count"), [("2007-195_law-3606-2007", 90, 6), ("2010-087_law-3852-2010", 286, 12)]
)
def test_reports_articles_missing_from_text_copy_of_pdf(data, name, article_count, missing_count):
    (pdf_act,) = kg.read(data / f"gazette/pdf/fek-a-{name}.pdf")
    (text_act,) = (act for act in kg.read(data / "gazette/text/fek-a-named-laws.tar.xz") if act.key == pdf_act.key)
    pdf_labels, text_labels = ([p.label for p in act.provisions if p.kind == "article"] for act in (pdf_act, text_act))
    assert pdf_labels == [str(n) for n in range(1, article_count + 1)]
    assert pdf_act.gaps == ()
    assert set(text_labels) < set(pdf_labels)
    assert len(pdf_labels) - len(text_labels) == missing_count
    assert text_act.gaps[0].startswith(f"articles {min(set(pdf_labels) - set(text_labels), key=int)}, ")


def test_act_count_matches_class_b_table_of_contents(data):
    counts = {
        "2000-001": 13,
        "2002-011": 4,
        "2005-149": 17,
        "2006-149": 6,
        "2008-089": 7,
        "2011-2741": 10,
        "2013-009": 4,
    }
    assert {name: len(kg.read(data / f"gazette/pdf/fek-b-{name}.pdf")) for name in counts} == counts
