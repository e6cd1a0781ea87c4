"""Serialize a correlation table as a DOCX document."""

import datetime
import io
import re
from collections.abc import Iterable, Sequence

from docx import Document as create_document
from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.table import _Cell

from kg.reports import report_content as content
from kg.reports.highlighter import TextSegment, highlight_row
from similarity.table import DISCLAIMER, STATUS_UNMATCHED, CorrelationRow, CorrelationTable

# The name of a style, and a text. The styles are the highlights, "bold", "muted" and "flag".
type _Run = tuple[str, str]
type _Paragraphs = Sequence[Sequence[_Run]]

_COLORS = {"shared": "14632D", "differs": "B3261E", "flag": "B3261E", "muted": "59636E"}
_HEADER_FILL, _GAP_FILL = "E4E9F0", "FDECEA"
_INVALID_XML_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_docx(table: CorrelationTable) -> bytes:
    document = _create_landscape_document(content.format_title(table))
    document.add_heading("Summary", 2)
    lines = (*content.iter_sources(table), *content.iter_totals(table))
    _add_table(document, [60, 207], (([[[("bold", title)]], [[("", text)]]], "") for title, text in lines))
    document.add_paragraph(content.NOTICE).paragraph_format.space_before = Pt(8)
    document.add_paragraph(content.LEGEND)

    document.add_heading("Table", 2).paragraph_format.page_break_before = True
    rows = ((_build_cells(table, row), _GAP_FILL if row.status == STATUS_UNMATCHED else "") for row in table.rows)
    titles = "Directive", "National provision", "Status and flags", "Assessment and comment"
    _add_table(document, [88, 88, 48, 43], rows, titles)
    if table.national_only:
        document.add_heading("National provisions without a counterpart", 2)
        labels = ((row.national_act, row.national_provision, row.national_heading) for row in table.national_only)
        _add_text_table(document, [45, 80, 142], labels, ("National act", "Provision", "Heading"))
    if table.declared:
        document.add_heading("Declared by the act", 2)
        _add_text_table(document, [45, 80, 142], table.declared, ("Article of the directive", "Act", "Its article"))
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def _create_landscape_document(title: str) -> Document:
    document = create_document()
    properties, section = document.core_properties, document.sections[0]
    properties.title, properties.author, properties.comments = title, "", ""
    properties.created = properties.modified = datetime.datetime.now(datetime.UTC)
    section.orientation, section.page_width, section.page_height = WD_ORIENT.LANDSCAPE, Mm(297), Mm(210)
    section.left_margin = section.right_margin = section.top_margin = Mm(15)
    section.bottom_margin, section.footer_distance = Mm(18), Mm(8)
    style = document.styles["Normal"]
    style.font.name, style.font.size = "Calibri", Pt(9)
    style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(3), 1
    footer = section.footer.paragraphs[0]
    footer.add_run(f"{title}. {DISCLAIMER} Page ")
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    document.add_heading(title, 1)
    return document


def _build_cells(table: CorrelationTable, row: CorrelationRow) -> list[_Paragraphs]:
    directive_segments, national_segments = highlight_row(table, row)
    national_label = row.national_act and f"{row.national_act}, {row.national_provision}"
    score = "" if row.score is None else f" (score {row.score:.2f})"
    assessment_style = "bold" if row.assessed_by == content.PERSON_SOURCE else "muted"
    return [
        _build_provision(row.directive_provision, row.directive_heading, directive_segments),
        _build_provision(national_label, row.national_heading, national_segments),
        [
            [("bold", row.status), ("", score)],
            [("", row.provision_class and f"Class: {content.format_class(row)}")],
            *([("flag", message)] for message in content.list_flag_messages(row)),
            [("", content.format_other_remarks(row))],
        ],
        [[(assessment_style, content.format_assessment(row))], [("", row.comment)]],
    ]


def _build_provision(label: str | None, heading: str | None, segments: Iterable[TextSegment]) -> _Paragraphs:
    title = [("bold", label or ""), ("muted", f" {heading}" if heading else "")]
    return [title, [(segment.highlight, segment.text) for segment in segments]]


def _add_text_table(
    document: Document, widths: Sequence[int], rows: Iterable[Sequence[str | None]], titles: Sequence[str]
) -> None:
    _add_table(document, widths, (([[[("", text or "")]] for text in row], "") for row in rows), titles)


def _add_table(
    document: Document,
    widths: Sequence[int],
    rows: Iterable[tuple[Sequence[_Paragraphs], str]],
    titles: Sequence[str] = (),
) -> None:
    """Add a table. `widths` are in millimetres, and each of `rows` has its cells and its fill colour or ""."""
    grid = document.add_table(0, len(widths), "Table Grid")
    grid.autofit = False
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Mm(width)
    if titles:
        header = grid.add_row()
        header._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
        for cell, title in zip(header.cells, titles, strict=True):
            _write_cell(cell, [[("bold", title)]], _HEADER_FILL)
    for cells, fill in rows:
        for cell, paragraphs in zip(grid.add_row().cells, cells, strict=True):
            _write_cell(cell, paragraphs, fill)


def _write_cell(cell: _Cell, paragraphs: _Paragraphs, fill: str) -> None:
    if fill:
        cell._tc.get_or_add_tcPr().append(OxmlElement("w:shd", {qn("w:val"): "clear", qn("w:fill"): fill}))
    for index, runs in enumerate(runs for runs in paragraphs if any(text for _, text in runs)):
        paragraph = cell.add_paragraph() if index else cell.paragraphs[0]
        for style, text in runs:
            run = paragraph.add_run(_INVALID_XML_CHARACTERS.sub(" ", text))
            if style in ("bold", "differs"):
                run.bold, run.underline = True, style == "differs" or None
            if style in _COLORS:
                run.font.color.rgb = RGBColor.from_string(_COLORS[style])
