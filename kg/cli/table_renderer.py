"""Render rows as a text table."""

import re
import shutil
import sys
from collections.abc import Iterable, Sequence

from kg.reports.csv_writer import TableRow, format_cell, format_csv

_MIN_COLUMN_WIDTH = 12
_MAX_EXCERPT_LENGTH = 70
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def print_rows(header: Sequence[str], rows: Iterable[TableRow], output_format: str = "table") -> None:
    """Print the rows as CSV if `output_format` is "csv", and otherwise as a table."""
    sys.stdout.write((format_csv if output_format == "csv" else render_table)(header, rows))


def render_table(header: Sequence[str], rows: Iterable[TableRow]) -> str:
    """Align the columns. If standard output is a terminal, truncate long cells to fit its width."""
    lines = [[_UNPRINTABLE.sub(" ", format_cell(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    if sys.stdout.isatty():
        available_width = shutil.get_terminal_size().columns - 2 * len(widths)
        limit = max(widths, default=0)
        while limit > _MIN_COLUMN_WIDTH and sum(min(width, limit) for width in widths) > available_width:
            limit = min(limit - 1, available_width)
        widths = [min(width, max(limit, _MIN_COLUMN_WIDTH)) for width in widths]
        lines = [list(map(_truncate_cell, line, widths, strict=True)) for line in lines]
    # One very long cell should not pad every other row to its length.
    widths = [min(width, 80) for width in widths]
    lines.insert(1, ["-" * width for width in widths])
    return "".join("  ".join(map(str.ljust, line, widths, strict=True)).rstrip() + "\n" for line in lines)


def truncate_text(text: str) -> str:
    return text if len(text) <= _MAX_EXCERPT_LENGTH else text[: _MAX_EXCERPT_LENGTH - 1] + "…"


def _truncate_cell(cell: str, width: int) -> str:
    if len(cell) <= width:
        return cell
    # Keep the end of an IRI, because IRIs share their prefixes.
    return "…" + cell[1 - width :] if cell.startswith("http") else cell[: width - 1] + "…"
