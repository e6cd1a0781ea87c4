"""Serialize a correlation table as an XLSX workbook, which can be edited and imported again."""

import io
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import msgspec
from xlsxwriter import Workbook

from kg.reports import report_content as content
from kg.reports.highlighter import highlight_row
from kg.reports.row_state import COLUMN_TITLES, EDITABLE_FIELDS, create_row_state, get_editable_values
from kg.storage.decision_log import ASSESSMENT_VALUES, VERDICTS
from similarity.table import DISCLAIMER, STATUS_UNMATCHED, CorrelationRow, CorrelationTable


class _Column(NamedTuple):
    title: str
    width: int


# The name of a font in `_FONTS`, and a text.
type _Run = tuple[str, str]
type _Cell = str | float | list[_Run] | None

_COLUMNS = {
    "directive_provision": _Column(COLUMN_TITLES["directive_provision"], 12),
    "provision_class": _Column("Class", 13),
    "directive_text": _Column("Directive text", 58),
    "national_act": _Column(COLUMN_TITLES["national_act"], 16),
    "national_provision": _Column(COLUMN_TITLES["national_provision"], 17),
    "national_text": _Column("National text", 58),
    "status": _Column("Status", 13),
    "score": _Column("Score", 9),
    "flags": _Column("Flags", 30),
    "remarks": _Column("Remarks", 20),
    # It is between visible columns, so that every selection of whole rows includes it.
    "state": _Column(COLUMN_TITLES["state"], 12),
    "unconfirmed": _Column("Unconfirmed assessment", 16),
    "decision": _Column(COLUMN_TITLES["decision"], 12),
    "assessment": _Column(COLUMN_TITLES["assessment"], 15),
    "comment": _Column(COLUMN_TITLES["comment"], 32),
}
_CHOICES = {"decision": VERDICTS, "assessment": ASSESSMENT_VALUES}
_FONTS: dict[str, dict[str, object]] = {
    "": {},
    "heading": {"bold": True},
    "shared": {"font_color": "#14632D"},
    "differs": {"font_color": "#B3261E", "bold": True, "underline": 1},
}
_EDITING_HELP = (
    "The yellow columns Decision, Assessment and Comment have only what a person has entered. You can edit them, and "
    "then save your changes in a graph with the command nomokg import-reviews. To add a match, enter the national "
    "provision in a row that has none or in a new row, and set its Decision to accepted."
)
_A4_PAPER, _A3_PAPER = 9, 8
_SUMMARY_WIDTH = 105
# In points. Excel limits the height of a row, and LibreOffice does not fit the rows of such a file to their texts.
_LINE_HEIGHT, _MAX_ROW_HEIGHT = 15, 409
_OVERFLOW_REMARK = "The text may exceed the maximum row height. Open the cell to read all of it."
# Excel allows 32,767 UTF-16 code units in a cell.
_MAX_CELL_LENGTH = 32_000
_TRUNCATION_SUFFIX = " […truncated: cell size limit]"


def to_xlsx(table: CorrelationTable) -> bytes:
    buffer = io.BytesIO()
    with Workbook(buffer, {"in_memory": True}) as workbook:
        workbook.set_properties({"title": content.format_title(table)})
        writer = _SheetWriter(workbook, table)
        writer.add_summary_sheet()
        writer.add_rows_sheet("Correlation table", table.rows, list(_COLUMNS), _A3_PAPER)
        gap_fields = ["directive_provision", "provision_class", "directive_text", "remarks"]
        writer.add_rows_sheet("Directive without match", table.filter_by_status(STATUS_UNMATCHED), gap_fields)
        national_fields = ["national_act", "national_provision", "national_text", "remarks"]
        writer.add_rows_sheet("National without counterpart", table.national_only, national_fields)
        if table.declared:
            writer.add_declarations_sheet()
    return buffer.getvalue()


class _SheetWriter:
    """Writes every text as a string, so that none is interpreted as a formula, a number or a link."""

    def __init__(self, workbook: Any, table: CorrelationTable) -> None:
        self._workbook, self._table = workbook, table
        cell = {"text_wrap": True, "valign": "top", "border": 1, "border_color": "#D0D4DA", "num_format": "@"}
        self._cell_properties = cell
        self._formats: dict[tuple[tuple[str, object], ...], Any] = {}
        self._header_format = self._get_format(bold=True, bg_color="#E4E9F0")
        self._fonts = {name: workbook.add_format(font) for name, font in _FONTS.items()}

    def add_summary_sheet(self) -> None:
        table, sheet = self._table, self._add_sheet("Summary", _A4_PAPER)
        sheet.set_column(0, 0, 38)
        sheet.set_column(1, 1, _SUMMARY_WIDTH)
        sheet.write_string(0, 0, content.format_title(table), self._workbook.add_format({"bold": True, "size": 15}))
        sheet.set_row(0, 24)
        help_lines = ("Notice", content.NOTICE), ("Marks", content.LEGEND), ("Editing", _EDITING_HELP)
        lines = [*content.iter_sources(table), *content.iter_totals(table), *help_lines]
        for row_index, (title, text) in enumerate(lines, 2):
            sheet.write_string(row_index, 0, title, self._header_format)
            self._write_cell(sheet, (row_index, 1), text)
            sheet.set_row(row_index, min(_estimate_height(text, _SUMMARY_WIDTH), _MAX_ROW_HEIGHT))

    def add_rows_sheet(
        self, name: str, rows: Sequence[CorrelationRow], fields: Sequence[str], paper: int = _A4_PAPER
    ) -> None:
        sheet = self._add_sheet(name, paper)
        self._write_header(sheet, (_COLUMNS[field].title for field in fields))
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(rows), len(fields) - 1)
        column_format = self._workbook.add_format({"num_format": "@"})
        text_scale = 1 if "state" in fields else 2
        widths = {field: _COLUMNS[field].width * (text_scale if field.endswith("_text") else 1) for field in fields}
        for index, field in enumerate(fields):
            sheet.set_column(index, index, widths[field], column_format, {"hidden": field == "state"})
            if field in _CHOICES and rows:
                sheet.data_validation(1, index, len(rows), index, {"validate": "list", "source": list(_CHOICES[field])})
        for row_index, row in enumerate(rows, 1):
            cells = self._build_cells(row)
            height = max(_estimate_height(cells[field], widths[field]) for field in fields if field != "state")
            sheet.set_row(row_index, min(height, _MAX_ROW_HEIGHT))
            if height > _MAX_ROW_HEIGHT:
                cells["remarks"] = f"{_OVERFLOW_REMARK}\n{cells['remarks']}".strip()
            row_fill = {"bg_color": "#FDECEA"} if row.status == STATUS_UNMATCHED and "state" in fields else {}
            for index, field in enumerate(fields):
                fill = {"bg_color": "#FFFBE6"} if field in EDITABLE_FIELDS else row_fill
                self._write_cell(sheet, (row_index, index), cells[field], **fill, text_wrap=field != "state")

    def add_declarations_sheet(self) -> None:
        sheet = self._add_sheet("Declared by the act", _A4_PAPER)
        sheet.set_column(0, 2, 24)
        self._write_header(sheet, ("Article of the directive", "National act", "National article"))
        for row_index, cells in enumerate(self._table.declared, 1):
            for index, text in enumerate(cells):
                self._write_cell(sheet, (row_index, index), text)

    def _add_sheet(self, name: str, paper: int) -> Any:
        sheet = self._workbook.add_worksheet(name)
        sheet.set_landscape()
        sheet.set_paper(paper)
        sheet.set_margins(0.4, 0.4, 0.5, 0.7)
        sheet.fit_to_pages(1, 0)
        sheet.set_footer(f"&L{DISCLAIMER}&R&P")
        sheet.ignore_errors({"number_stored_as_text": "A:E"})
        return sheet

    def _write_header(self, sheet: Any, titles: Iterable[str]) -> None:
        sheet.repeat_rows(0)
        sheet.set_row(0, 2 * _LINE_HEIGHT)
        sheet.write_row(0, 0, list(titles), self._header_format)

    def _build_cells(self, row: CorrelationRow) -> dict[str, _Cell]:
        texts = [
            [("heading", f"{heading}\n" if heading else ""), *((item.highlight, item.text) for item in segments)]
            for heading, segments in zip(
                (row.directive_heading, row.national_heading), highlight_row(self._table, row), strict=True
            )
        ]
        return {
            **row._asdict(),
            **get_editable_values(row),
            "provision_class": content.format_class(row),
            "directive_text": texts[0],
            "national_text": texts[1],
            "flags": "\n".join(content.list_flag_messages(row)),
            "remarks": content.format_other_remarks(row),
            "unconfirmed": "" if row.assessed_by == content.PERSON_SOURCE else content.format_assessment(row),
            "state": msgspec.json.encode(create_row_state(self._table, row)).decode(),
        }

    def _get_format(self, **properties: object) -> Any:
        if (key := tuple(properties.items())) not in self._formats:
            self._formats[key] = self._workbook.add_format(self._cell_properties | properties)
        return self._formats[key]

    def _write_cell(self, sheet: Any, position: tuple[int, int], value: _Cell, **properties: object) -> None:
        if isinstance(value, int | float):
            sheet.write_number(*position, value, self._get_format(**properties, num_format="0.00"))
            return
        runs = _truncate_runs(value if isinstance(value, list) else [("", value or "")])
        cell_format = self._get_format(**properties)
        if len(runs) == 1 and runs[0][1].startswith("<r>"):
            # XlsxWriter copies a plain string of the form <r>…</r> into the file as markup.
            runs = [(runs[0][0], "<"), (runs[0][0], runs[0][1][1:])]
        if len(runs) > 1:
            parts = (part for font, text in runs for part in (self._fonts[font], text))
            sheet.write_rich_string(*position, *parts, cell_format)
        elif runs:
            sheet.write_string(*position, runs[0][1], self._get_format(**properties, **_FONTS[runs[0][0]]))
        else:
            sheet.write_blank(*position, None, cell_format)


def _estimate_height(value: _Cell, width: int) -> int:
    """Return the height in points of a cell whose column is `width` characters wide."""
    text = "".join(text for _, text in value) if isinstance(value, list) else str(value or "")
    lines = text[: width * _MAX_ROW_HEIGHT // 10].split("\n")
    return _LINE_HEIGHT * sum(len(textwrap.wrap(line, width)) or 1 for line in lines) + 3


def _truncate_runs(runs: Iterable[_Run]) -> list[_Run]:
    """Return the non-empty runs that fit into a cell."""
    result, remaining_length = [], _MAX_CELL_LENGTH
    for font, text in runs:
        if text and remaining_length > 0:
            result.append((font, text[:remaining_length]))
        remaining_length -= len(text)
    return [*result, ("heading", _TRUNCATION_SUFFIX)] if remaining_length < 0 else result
