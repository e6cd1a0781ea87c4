"""Format rows as CSV that a spreadsheet application can open safely."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

type CellValue = str | int | float | None
type TableRow = Sequence[CellValue]

# A label such as 4.10, which a spreadsheet application would convert to the number 4.1.
_DECIMAL_LABEL = re.compile(r"\d+\.\d*0")


def format_csv(header: Sequence[str], rows: Iterable[TableRow]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows([header, *(map(_escape_formula, row) for row in rows)])
    return buffer.getvalue()


def encode_spreadsheet_csv(header: Sequence[str], rows: Iterable[TableRow]) -> bytes:
    """Return CSV with a byte order mark, without which Excel does not read it as UTF-8."""
    return format_csv(header, ([*map(_escape_label, row)] for row in rows)).encode("utf-8-sig")


def _escape_label(cell: CellValue) -> CellValue:
    return f"'{cell}" if isinstance(cell, str) and _DECIMAL_LABEL.fullmatch(cell) else cell


def _escape_formula(cell: CellValue) -> str:
    """Prefix an apostrophe to a string that a spreadsheet application would evaluate as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else format_cell(cell)


def format_cell(cell: CellValue) -> str:
    return "" if cell is None else str(cell)
