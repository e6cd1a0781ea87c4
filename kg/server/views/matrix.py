"""The matrix of a directive's provisions by country, and its download."""

from collections.abc import Sequence

from starlette.exceptions import HTTPException
from starlette.responses import Response

from kg.api.conformity import load_directive_pairs
from kg.correlation.act_pairs import get_country_label
from kg.correlation.reviewed_table import ProvisionRow, ReviewedTable, build_country_tables, get_position
from kg.reports.csv_writer import encode_spreadsheet_csv
from kg.server.http.responses import create_attachment_headers
from kg.server.views.act_summary import resolve_act
from kg.server.views.page_request import PageRequest
from kg.storage.snapshot import Snapshot
from legislation.errors import InputError
from similarity.table import RowProvision


def render_matrix(request: PageRequest, snapshot: Snapshot) -> Response:
    tables = _load_tables(request, snapshot)
    return request.render_html(
        "matrix",
        directive=resolve_act(request, snapshot, request.get_param("directive")),
        language=tables[0].directive.act.language if tables else "",
        countries={table.country: get_country_label(table.country or "") for table in tables},
        matrix=_build_matrix(tables),
    )


def download_matrix(request: PageRequest, snapshot: Snapshot) -> Response:
    tables = _load_tables(request, snapshot)
    header = [f"{table.country}_{name}" for table in tables for name in ("coverage", "assessment", "assessed_by")]
    lines = [
        [provision.label, *(cell for row in rows for cell in _format_cells(row))]
        for provision, rows in _build_matrix(tables)
    ]
    content = encode_spreadsheet_csv(["directive_provision", *header], lines)
    headers = create_attachment_headers(f"{request.get_param('directive')[-60:]}-matrix.csv")
    return Response(content, headers=headers, media_type="text/csv")


def _load_tables(request: PageRequest, snapshot: Snapshot) -> list[ReviewedTable]:
    if not request.get_param("directive"):
        raise HTTPException(400, "A matrix requires the parameter directive.")
    try:
        pairs = load_directive_pairs(snapshot, request.get_param("directive"))
    except InputError as error:
        raise HTTPException(404, str(error)) from error
    return build_country_tables(snapshot, pairs, include_notes=False)


def _build_matrix(tables: Sequence[ReviewedTable]) -> list[tuple[RowProvision, list[ProvisionRow | None]]]:
    """Return each unit or assessed provision with its row in each table, which is None if that table lacks it."""
    rows_by_table = [{row.path: row for row in table.rows} for table in tables]
    provisions = {
        row.path: row.provision
        for table in reversed(tables)
        for row in table.rows
        if row.is_unit or row.assessment.source == "person"
    }
    paths = sorted(provisions, key=lambda path: get_position(tables[0].directive, path))
    return [(provisions[path], [rows.get(path) for rows in rows_by_table]) for path in paths]


def _format_cells(row: ProvisionRow | None) -> tuple[str, str, str]:
    return (row.coverage, row.assessment.value, row.assessment.source_label) if row else ("", "", "")
