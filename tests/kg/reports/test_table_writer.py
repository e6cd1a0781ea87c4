import io
from dataclasses import replace

import docx
import openpyxl
import pytest

import kg
from kg.reports.table_writer import serialize_table
from similarity.flags.model import Flag
from similarity.table import CorrelationTable, RowProvision, build_row


@pytest.fixture
def table(example):
    directive, act = (kg.read(example(name))[0] for name in ("directive.en", "irish"))
    provisions = RowProvision("4.10", "Ευθύνη", "He shall not pay."), act, RowProvision("7", "", "He shall pay.")
    match = build_row("accepted", *provisions, score=0.9, flags=(Flag("negation", (3, 12), (3, 8), "not"),))
    match = match._replace(
        provision_class="obligation", assessment="incorrect", assessed_by="person", comment="<r>&</r>"
    )
    exempt = build_row("needs no transposition", RowProvision("5", "", "Addressed\x01 to all."))
    exempt = exempt._replace(assessment="not-applicable", assessed_by="suggested")
    return CorrelationTable(directive, [act], "aligned", [match, match._replace(national_provision="8"), exempt])


def load_workbook(table, **options):
    return openpyxl.load_workbook(io.BytesIO(serialize_table(table, "xlsx")), **options)


def test_xlsx_keeps_text_and_separates_suggestions(table):
    workbook = load_workbook(table)
    titles, *rows = workbook["Correlation table"].values
    match, _, exempt = (dict(zip(titles, row, strict=True)) for row in rows)
    assert match["Directive provision"] == "4.10"
    assert match["Flags"] == "negation: not"
    assert match["Assessment"] == "incorrect"
    assert match["Comment"] == "<r>&</r>"
    assert exempt["Assessment"] is None
    assert exempt["Unconfirmed assessment"] == "not-applicable (suggested by nomokg)"
    assert dict(workbook["Summary"].values)["Assessed by a person"] == "1 of 2"


@pytest.mark.parametrize("suffix", ["", " word" * 8000], ids=["short", "truncated"])
def test_xlsx_marks_flagged_span(table, suffix):
    table = replace(table, rows=[table[0]._replace(directive_text=f"He shall not pay.{suffix}")])
    cell = load_workbook(table, rich_text=True)["Correlation table"]["C2"]
    assert [run.text for run in cell.value if not isinstance(run, str) and run.font.u] == ["shall not"]
    assert ("truncated" in str(cell.value)) == bool(suffix)


def test_docx_marks_flagged_spans_and_names_source_of_assessment(table):
    _, match, _, exempt = document_rows = docx.Document(io.BytesIO(serialize_table(table, "docx"))).tables[1].rows
    runs = (run for cell in match.cells for paragraph in cell.paragraphs for run in paragraph.runs)
    assert [run.text for run in runs if run.underline] == ["shall not", "shall"]
    assert document_rows[0].cells[0].text == "Directive"
    assert match.cells[2].text == "accepted (score 0.90)\nClass: obligation\nnegation: not"
    assert match.cells[3].text == "incorrect (by a person)\n<r>&</r>"
    assert exempt.cells[3].text == "not-applicable (suggested by nomokg)"


@pytest.mark.parametrize(("file_format", "prefix", "label"), [("csv", "", "4.10"), ("csv-excel", "\ufeff", "'4.10")])
def test_only_csv_for_spreadsheets_has_byte_order_mark_and_escaped_label(table, file_format, prefix, label):
    header, line, *_ = serialize_table(table, file_format).decode().splitlines()
    assert header.startswith(f"{prefix}directive_provision,")
    assert line.startswith(f"{label},ie/si/2024/9901,7,0.9,")
