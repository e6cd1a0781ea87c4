"""Read the rows of a correlation table from an XLSX workbook that was edited in a spreadsheet application."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from kg.reports.row_state import COLUMN_TITLES, SheetRow
from legislation.errors import InputError
from legislation.files import MAX_FILE_BYTES, read_bytes

_MAX_HEADER_ROW_NUMBER = 50
_MAX_COLUMN_COUNT = 60
_MAX_ROW_NUMBER = 2**20
_FIELD_BY_TITLE = {title.casefold(): field for field, title in COLUMN_TITLES.items()}


def read_sheet_rows(path: Path) -> list[SheetRow]:
    """Return the rows below the header of the table, or raise `InputError`."""
    buffer = io.BytesIO(read_bytes(path))
    try:
        if sum(entry.file_size for entry in zipfile.ZipFile(buffer).infolist()) > MAX_FILE_BYTES:
            raise InputError(f"{path}: decompresses to more than the limit of {MAX_FILE_BYTES // 2**20} MB")
        # openpyxl warns about each feature of a workbook that it could not write back.
        with warnings.catch_warnings(action="ignore"):
            sheets = load_workbook(buffer, read_only=True).worksheets
            tables = {sheet.title: rows for sheet in sheets if (rows := list(_iter_rows(sheet, path)))}
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on the errors of zipfile, of the XML parser and of its own validation.
        raise InputError(f"{path}: not a readable XLSX workbook; save it as .xlsx, without a password") from error
    if not tables:
        raise InputError(
            f"{path}: no sheet has rows and the hidden column {COLUMN_TITLES['state']!r}; "
            "edit a workbook that `nomokg conformity` or `nomokg transpose` wrote"
        )
    if len(tables) > 1:
        raise InputError(f"{path}: the sheets {', '.join(map(repr, tables))} each have a table; keep only one")
    return next(iter(tables.values()))


def _iter_rows(sheet: Any, path: Path) -> Iterator[SheetRow]:
    rows = enumerate(sheet.iter_rows(1, _MAX_ROW_NUMBER, 1, _MAX_COLUMN_COUNT), 1)
    for number, cells in rows:
        fields = [_FIELD_BY_TITLE.get(" ".join(_get_text(cell).casefold().split())) for cell in cells]
        if "state" in fields:
            break
        if number == _MAX_HEADER_ROW_NUMBER:
            return
    else:
        return
    for field, title in COLUMN_TITLES.items():
        if (column_count := fields.count(field)) != 1:
            raise InputError(f"{path}: row {number} must have one column {title!r}, but has {column_count}")
    indexes = {field: fields.index(field) for field in COLUMN_TITLES}
    for number, cells in rows:
        if any(cells[index].value is not None for index in indexes.values()):
            texts = {field: _get_text(cells[index]) for field, index in indexes.items()}
            yield SheetRow(number, texts, {field: cells[index].data_type for field, index in indexes.items()})


def _get_text(cell: Any) -> str:
    # Excel stores a carriage return as "_x000D_", which openpyxl does not decode.
    return "" if cell.value is None else str(cell.value).replace("_x000D_", "").strip()
