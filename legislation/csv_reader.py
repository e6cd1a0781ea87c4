"""Reader for CSV and TSV files as spreadsheet programs export them."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence

from legislation.errors import InputError
from legislation.files import decode_file

_DELIMITERS = ",;\t|"
_HEADER_WINDOW_ROW_COUNT = 30


def read_csv_rows(
    data: bytes, source_name: object, required_columns: Sequence[str], column_aliases: Mapping[str, str] | None = None
) -> list[tuple[int, dict[str, str]]]:
    """Return each non-empty row with its line number. Column names are normalized to lower case with underscores.

    The header is the first row that has all `required_columns`, so a title may precede it. `column_aliases` maps
    alternative column names to canonical ones. Error messages start with `source_name`.
    """
    text = decode_file(data, source_name)
    for delimiter in _DELIMITERS:
        rows = _iter_rows(text, delimiter, source_name)
        try:
            for _, (_, cells) in zip(range(_HEADER_WINDOW_ROW_COUNT), rows, strict=False):
                names = (re.sub(r"[\s-]+", "_", cell.lower()) for cell in cells)
                header = [(column_aliases or {}).get(column, column) for column in names]
                if set(required_columns) <= set(header):
                    break
            else:
                continue
        except InputError:
            continue
        return [
            (line_number, _map_cells(header, cells, f"{source_name}, line {line_number}"))
            for line_number, cells in rows
        ]
    raise InputError(f"{source_name}: no header row has the columns {', '.join(required_columns)}")


def _iter_rows(text: str, delimiter: str, source_name: object) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True)
    line_number = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line_number, [cell.strip() for cell in cells]
            line_number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{source_name}, line {line_number}: a quotation mark is unbalanced or misplaced ({error})"
        ) from error


def _map_cells(header: list[str], cells: list[str], location: str) -> dict[str, str]:
    if any(cells[len(header) :]):
        raise InputError(f"{location}: more cells than the header has; quote any cell that contains the delimiter")
    return dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
