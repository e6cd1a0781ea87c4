import csv
import io
import zipfile
from pathlib import Path

import pytest
from lxml import etree, html

import kg
from similarity.encoder import sentence_encoder as encoder

UNRELATED_ACT = (
    "Number 9 of 2024\nRoads Act\n1. Tolls are payable on bridges.\n2. The Minister may close a road for 5 years."
)


@pytest.fixture
def directive(example):
    return example("directive.en")


@pytest.fixture
def modified_act(example, tmp_path):
    """The Irish example with a longer time limit, and with text that looks like code."""
    text = example("irish").read_text(encoding="utf-8").replace("24 hours", "48 hours")
    (path := tmp_path / "modified.md").write_text(
        text.replace("5. The Agency", "5. =SUM(A1) &lt;script>x()&lt;/script> The Agency"), "utf-8"
    )
    return path


def test_table_has_remarks_and_unmatched_provisions_of_both_acts(directive, modified_act):
    table = kg.transpose(directive, modified_act)
    assert {row.directive_provision: row.remarks for row in table if row.remarks and row.status != "no match"} == {
        "3.1": "quantity: 24 hours in the directive, 48 hours in the act",
        "6": "addressees",
    }
    assert [row.status for row in table[-2:]] == ["no match", "needs no transposition"]
    assert [row.national_provision for row in table.national_only] == ["1", "6"]


def test_text_output_lists_unmatched_provisions_and_disclaimer(nomokg, directive, modified_act):
    _, stdout, stderr = nomokg("transpose", directive, modified_act)
    assert "without a match: 5\nNeeding no transposition: 6 (addressees)\n" in stdout
    assert "\n5, best candidate" in stdout
    assert "ie/si/2024/9901: 1, 6" in stdout
    assert "for a lawyer to check" in stderr


def test_csv_escapes_formulas_and_appends_national_rows(nomokg, directive, modified_act):
    stdout = nomokg("transpose", directive, modified_act, "--format", "csv", "--national-only")[1]
    rows = list(csv.DictReader(io.StringIO(stdout)))
    assert rows[5]["national_text"].startswith("'=SUM(A1)")
    assert rows[-1]["directive_provision"] == ""
    assert rows[-1]["status"] == "no counterpart"


def test_xlsx_contains_no_formula(nomokg, directive, modified_act):
    assert nomokg("transpose", directive, modified_act, "-o", "t.xlsx")[0] == 0
    with zipfile.ZipFile("t.xlsx") as workbook:
        parts = {name: etree.fromstring(workbook.read(name)) for name in workbook.namelist()}
    texts = ["".join(item.itertext()) for item in parts["xl/sharedStrings.xml"]]
    assert "2.1" in texts
    assert any(text.startswith("The matches are suggestions for a lawyer to check.") for text in texts)
    assert any("=SUM(A1)" in text for text in texts)
    assert [part for part in parts.values() if part.findall(".//{*}f")] == []


def test_html_highlights_wording_and_contains_no_script(nomokg, directive, modified_act):
    assert nomokg("transpose", directive, modified_act, "-o", "t.html")[0] == 0
    page = html.parse("t.html")
    assert page.xpath("//td//mark[@class='differs']/text()") == ["24 hours", "48 hours"]
    assert "display a warning notice" in " ".join(page.xpath("//mark[@class='shared']/text()"))
    assert page.xpath("//script | //link | //*[@src]") == []
    assert "<script>x()</script>" in page.getroot().text_content()


@pytest.mark.parametrize("method", ["aligned", "lsa"])
def test_warns_about_unrelated_act(nomokg, directive, example, method):
    Path("roads.txt").write_text(UNRELATED_ACT)
    _, stdout, stderr = nomokg(
        "transpose", directive, "roads.txt", example("irish"), "--format", "csv", "--method", method
    )
    assert "ie/act/2024/9 seems unrelated to 32023L9901" in stderr
    assert "ie/act/2024/9" not in stdout
    assert "ie/si/2024/9901" in stdout


def test_detects_swapped_files_without_headers(nomokg, directive):
    text = directive.read_text(encoding="utf-8")
    Path("d.txt").write_text(text[text.index("Article 1\n") : text.index("Done at")], "utf-8")
    Path("a.txt").write_text("Article 1\nThe operator shall test it.\nArticle 2\nIt is an offence not to.")
    status, _, stderr = nomokg("transpose", "a.txt", "d.txt")
    assert status == 1
    assert "swapped" in stderr


def test_cross_language_pair_without_extra_prints_install_command(nomokg, directive, example, monkeypatch):
    monkeypatch.setattr(encoder, "is_extra_installed", lambda: False)
    status, stdout, stderr = nomokg("transpose", directive, example("luxembourg"))
    assert status == 1
    assert stdout == ""
    assert 'pip install "nomokg[multilingual]"' in stderr


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--method", "word2vec"], 1, "train embeddings CORPUS --method word2vec-cbow"),
        (["--method", "svm"], 1, "train transposition GOLD --method svm-tfidf"),
        (["--model", "modified.md"], 1, "not a model"),
        (["--threshold", "50"], 2, "at most 1"),
        (["-o", "t.xls"], 2, "unsupported suffix .xls"),
        (["-o", "t.xlsx", "--format", "csv"], 2, "conflicts with --format csv"),
        (["-o", "modified.md"], 2, "is an input"),
    ],
)
def test_rejects_invalid_options(nomokg, directive, modified_act, options, status, message):
    actual_status, stdout, stderr = nomokg("transpose", directive, modified_act, *options)
    assert actual_status == status
    assert stdout == ""
    assert message in stderr


def test_lists_heading_declarations_separately(nomokg):
    Path("d.txt").write_text(
        "ΟΔΗΓΙΑ (ΕΕ) 2023/9901 ΤΟΥ ΕΥΡΩΠΑΪΚΟΥ ΚΟΙΝΟΒΟΥΛΙΟΥ ΚΑΙ ΤΟΥ ΣΥΜΒΟΥΛΙΟΥ\n"
        "Άρθρο 1\nΤο νερό των κρηνών ελέγχεται.\nΆρθρο 2\nΤα κράτη μέλη τηρούν μητρώο.",
        "utf-8",
    )
    Path("a.txt").write_text(
        "ΝΟΜΟΣ ΥΠ' ΑΡΙΘΜ. 9901/2024\nΕνσωμάτωση της Οδηγίας (ΕΕ) 2023/9901.\n"
        "Άρθρο 1\nΤέλη (άρθρο 2 της Οδηγίας (ΕΕ) 2023/9901)\nΟι οδηγοί πληρώνουν διόδια.\nΆρθρο 2\nΙσχύει από σήμερα.",
        "utf-8",
    )
    table = kg.transpose("d.txt", "a.txt")
    assert [(item.directive_article, item.national_article) for item in table.declared] == [("2", "1")]
    assert table[1].score is None
    assert table[1].status == "no match"
    assert table[1].remarks.partition(";")[0] == "the act declares this article for its 1"
    for output_format in ("table", "html"):
        assert "not used in matching" in nomokg("transpose", "d.txt", "a.txt", "--format", output_format)[1]
    assert nomokg("transpose", "d.txt", "a.txt", "-o", "t.xlsx")[0] == 0
