"""Serialize a correlation table in a given file format."""

from typing import Literal

from kg.reports.csv_writer import encode_spreadsheet_csv, format_csv
from similarity.flags.model import format_flag_kinds
from similarity.table import CorrelationRow, CorrelationTable

type TableFormat = Literal["csv", "csv-excel", "xlsx", "docx", "html"]


def serialize_table(table: CorrelationTable, file_format: TableFormat, *, national_only: bool = False) -> bytes:
    """Return the content of the file.

    CSV includes the unmatched national provisions only if `national_only` is set, because scripts treat every row
    that has a national provision as a match.
    """
    if file_format == "xlsx":
        from kg.reports.xlsx_writer import to_xlsx

        return to_xlsx(table)
    if file_format == "docx":
        from kg.reports.docx_writer import to_docx

        return to_docx(table)
    if file_format == "html":
        from kg.reports.html_writer import to_html

        return to_html(table).encode()
    rows = [*table.rows, *(table.national_only if national_only else ())]
    cells = [[*(row._asdict() | {"flags": format_flag_kinds(row.flags)}).values()] for row in rows]
    if file_format == "csv-excel":
        return encode_spreadsheet_csv(CorrelationRow._fields, cells)
    return format_csv(CorrelationRow._fields, cells).encode()
