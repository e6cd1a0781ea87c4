"""The side-by-side correlation table with its review forms, and its downloads."""

import io
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.responses import Response

from kg.api.conformity import load_country_pairs
from kg.api.review import MAX_NOTE_LENGTH, compute_pair_fingerprint, resolve_act_pair
from kg.correlation.act_pairs import get_country_code, get_country_label, group_by_country, load_act_pairs
from kg.correlation.gold_writer import render_gold_files
from kg.correlation.reviewed_table import ProvisionRow, ReviewedTable, build_reviewed_table, get_position
from kg.correlation.table_export import to_correlation_row, to_correlation_table
from kg.reports.highlighter import highlight_row
from kg.reports.table_writer import TableFormat, serialize_table
from kg.server.http.responses import create_attachment_headers
from kg.server.views.act_summary import summarize_act
from kg.server.views.page_request import PageRequest
from kg.storage.act_text import ActText
from kg.storage.decision_log import ASSESSMENT_VALUES, read_decisions
from kg.storage.snapshot import Snapshot
from legislation.errors import InputError
from similarity.table import CorrelationTable, format_candidate_score

_PAGE_SIZE = 20
# Maps each suffix of a download to its format and its media type.
_DOWNLOADS: dict[str, tuple[TableFormat, str]] = {
    "csv": ("csv-excel", "text/csv"),
    "xlsx": ("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "docx": ("docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    "html": ("html", "text/html"),
}
# Maps each value of the `show` parameter to the label of its tab and its row predicate.
_ROW_FILTERS: dict[str, tuple[str, Callable[[ProvisionRow], bool]]] = {
    "": ("Table", lambda row: not row.is_redundant),
    "open": ("To review", lambda row: row.is_pending_review),
    "gaps": ("Without a match", lambda row: row.is_gap),
    "partly": ("Partly covered", lambda row: row.is_unit and row.coverage == "partly"),
    "uncompared": ("Not compared", lambda row: row.is_unit and row.coverage == "not compared"),
    "unassessed": ("To assess", lambda row: row.is_unit and not row.assessment.is_binding),
    "within": ("Paragraphs of matched articles", lambda row: row.is_redundant),
    "changed": ("Needs another look", lambda row: row.is_outdated),
}


class RowPage(NamedTuple):
    """`previous_start` and `next_start` are the paths at which the adjacent pages start, or empty."""

    rows: Sequence[ProvisionRow]
    previous_start: str = ""
    next_start: str = ""


def render_table(request: PageRequest, snapshot: Snapshot) -> Response:
    table, has_other_acts = _load_table(request, snapshot)
    rows_by_filter = {name: list(filter(predicate, table.rows)) for name, (_, predicate) in _ROW_FILTERS.items()}
    if not table.country:
        del rows_by_filter["unassessed"]
    # review.js requests a single row, to show a decision without reloading the other rows.
    if row_path := request.get_param("row"):
        page = RowPage([row for row in table.rows if row.path == row_path])
    else:
        rows = rows_by_filter.get(request.get_param("show"), rows_by_filter[""])
        page = _select_page(table, rows, request.get_param("start"))
    acts = {pair.act.iri: summarize_act(snapshot, pair.act.iri, pair.act.act.language) for pair in table.pairs}
    languages_table = CorrelationTable(table.directive.act, [pair.act.act for pair in table.pairs], "", ())
    country = get_country_code(table.pairs[0].act.act)
    country_url = request.build_url("/table", directive=request.get_param("directive"), country=country)
    needs_options = request.can_review and not row_path
    return request.render_html(
        "table",
        table=table,
        directive=summarize_act(snapshot, table.directive.iri, table.directive.act.language),
        acts=acts,
        uncompared_acts=[acts[pair.act.iri] for pair in table.pairs if not pair.is_compared],
        country_name=get_country_label(country),
        country_url=country_url if has_other_acts else "",
        page=page,
        filters=[(name, _ROW_FILTERS[name][0], len(rows)) for name, rows in rows_by_filter.items()],
        highlight_match=lambda row, match: highlight_row(languages_table, to_correlation_row(row, match)),
        format_candidate_score=format_candidate_score,
        provision_options=[_iter_provision_options(pair.act) for pair in table.pairs if needs_options],
        fingerprints=" ".join(compute_pair_fingerprint(snapshot, pair) for pair in table.pairs),
        assessment_values=sorted(ASSESSMENT_VALUES, key=lambda value: value != "undecided"),
        max_note_length=MAX_NOTE_LENGTH,
        download_suffixes=list(_DOWNLOADS),
    )


def download_table(request: PageRequest, snapshot: Snapshot, suffix: str) -> Response:
    if suffix not in _DOWNLOADS:
        raise HTTPException(404, f"The download formats of a table are {', '.join(_DOWNLOADS)}.")
    table, _ = _load_table(request, snapshot)
    file_format, media_type = _DOWNLOADS[suffix]
    content = serialize_table(to_correlation_table(table), file_format)
    national_name = table.country if table.pairs[1:] else table.pairs[0].act.act.key
    headers = create_attachment_headers(f"{table.directive.act.key}-{national_name}.{suffix}")
    return Response(content, headers=headers, media_type=media_type)


def download_gold(_: PageRequest, snapshot: Snapshot) -> Response:
    try:
        files = render_gold_files(snapshot, read_decisions(snapshot))
    except InputError as error:
        raise HTTPException(404, f"{str(error).capitalize()}.") from error
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"gold/{name}", content)
    return Response(buffer.getvalue(), headers=create_attachment_headers("gold.zip"), media_type="application/zip")


def _load_table(request: PageRequest, snapshot: Snapshot) -> tuple[ReviewedTable, bool]:
    """Return the table of an act or a country, and whether the country has acts that the table lacks."""
    directive, act, country = map(request.get_param, ("directive", "act", "country"))
    if not (directive and (act or country)):
        raise HTTPException(400, "A table requires the parameter directive, and act or country.")
    try:
        if not act:
            code, pairs = load_country_pairs(snapshot, directive, country)
            return build_reviewed_table(snapshot, pairs, code, include_notes=request.can_review), False
        pair = resolve_act_pair(snapshot, directive, act)
    except InputError as error:
        raise HTTPException(404, str(error)) from error
    code = get_country_code(pair.act.act)
    country_pairs = group_by_country(load_act_pairs(snapshot, pair.directive.iri)).get(code, [])
    pairs = [other for other in country_pairs if other.act.iri == pair.act.iri]
    has_other_acts = len(country_pairs) > len(pairs)
    assessed_country = code if pairs and not has_other_acts else None
    table = build_reviewed_table(snapshot, pairs or [pair], assessed_country, include_notes=request.can_review)
    return table, has_other_acts


def _select_page(table: ReviewedTable, rows: Sequence[ProvisionRow], start_path: str) -> RowPage:
    """A page starts at a provision and not at an offset, because a decision removes its row from a filtered list."""
    start = get_position(table.directive, start_path)
    index = sum(get_position(table.directive, row.path) < start for row in rows) if start_path else 0
    end = index + _PAGE_SIZE
    previous_start = rows[max(0, index - _PAGE_SIZE)].path if index else ""
    return RowPage(rows[index:end], previous_start, rows[end].path if end < len(rows) else "")


def _iter_provision_options(text: ActText) -> Iterator[tuple[str, str]]:
    """Yield each value that a reviewer can enter to add a provision, with a preview of the provision's text."""
    paths = [path for path in text.index_by_path if text[path].kind in ("article", "paragraph", "body")]
    paths = sorted([*paths, *text.insertions], key=text.get_index)
    label_counts = Counter(map(text.get_label, paths))
    for path in paths:
        label, preview = text.get_label(path), text[path].heading or text.get_full_text(path)
        yield label if label_counts[label] == 1 else path, preview[:70]
