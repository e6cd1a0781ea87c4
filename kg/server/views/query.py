"""The query page: forms for the named queries, an editor for custom SPARQL, and result downloads."""

from itertools import islice
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode, QueryBoolean, QueryTriples
from starlette.exceptions import HTTPException
from starlette.responses import Response

from kg.api.query import Answer, validate_parameters
from kg.api.query_parameters import resolve_parameter
from kg.reports.csv_writer import format_csv
from kg.server.http.negotiation import RDF_MEDIA_TYPES_BY_SUFFIX
from kg.server.http.responses import UncacheableResponse, create_attachment_headers
from kg.server.sparql.query_job import QueryRequest, check_result_size, execute_query, open_query_results
from kg.server.views.page_request import PageRequest
from kg.server.views.pagination import parse_page_number
from kg.server.views.text_segments import is_hidden_person
from kg.storage.snapshot import Snapshot
from legislation.errors import InputError
from queries import Query, named_queries
from queries.binding import bind_variables

_PAGE_SIZE = 100
_RESULT_MEDIA_TYPES = {"json": "application/sparql-results+json", "xml": "application/sparql-results+xml"}
# The media type that is requested from the store for each download. CSV is converted from JSON.
_DOWNLOAD_MEDIA_TYPES = {"csv": _RESULT_MEDIA_TYPES["json"], **_RESULT_MEDIA_TYPES, **RDF_MEDIA_TYPES_BY_SUFFIX}


class ResultPage(NamedTuple):
    """One page of a result. There is no total, because counting all rows can take far longer than reading a page."""

    columns: list[str]
    rows: list[list[Any]]
    number: int
    row_offset: int
    has_next: bool
    download_suffixes: list[str]


def render_query(request: PageRequest, snapshot: Snapshot) -> Response:
    named_query, text, result, error = None, request.params.get("query", ""), None, request.error
    try:
        if named_query := _find_named_query(request):
            is_submitted = not named_query.parameters or any(name in request.params for name in named_query.parameters)
        else:
            is_submitted = bool(text.strip())
        if is_submitted and not error:
            text = _bind_parameters(request, snapshot, named_query) if named_query else text
            result = _fetch_result_page(request, snapshot, text)
    except HTTPException as query_error:
        error = query_error
    response = request.render_html(
        "query",
        error.status_code if error else 200,
        named_queries=named_queries(),
        named_query=named_query,
        text=text or (named_query.text if named_query else ""),
        result=result,
        error=error,
    )
    if result is not None:
        check_result_size(len(response.body), request.settings.max_result)
    if error or not _create_query(request, text).is_cacheable:
        return UncacheableResponse(response.body, response.status_code, response.headers)
    return response


def download_result(request: PageRequest, snapshot: Snapshot, suffix: str) -> Response:
    if suffix not in _DOWNLOAD_MEDIA_TYPES:
        raise HTTPException(404, f"The download formats of a result are {', '.join(_DOWNLOAD_MEDIA_TYPES)}.")
    named_query = _find_named_query(request)
    text = _bind_parameters(request, snapshot, named_query) if named_query else request.params.get("query", "")
    response = execute_query(
        _create_query(request, text, _DOWNLOAD_MEDIA_TYPES[suffix]), request.settings.max_result, snapshot
    )
    if suffix == "csv":
        # Unlike the endpoint's CSV, this is for spreadsheets: it has a byte order mark, and formulas are escaped.
        answer = Answer(str(response.body, "utf-8"))
        rows = ([*row.values()] for row in answer.rows)
        content = format_csv(answer.variables, rows) if answer.boolean is None else f"{answer.boolean}\n"
        response = type(response)(content.encode("utf-8-sig"), media_type="text/csv")
    response.headers.update(create_attachment_headers(f"{request.get_param('name') or 'result'}.{suffix}"))
    return response


def _create_query(request: PageRequest, text: str, accept: str = "") -> QueryRequest:
    return QueryRequest(text, f"{request.base_url}/sparql", accept)


def _find_named_query(request: PageRequest) -> Query | None:
    if (name := request.get_param("name")) and name not in named_queries():
        raise HTTPException(404, f"There is no named query {name[:100]!r}.")
    return named_queries().get(name)


def _bind_parameters(request: PageRequest, snapshot: Snapshot, named_query: Query) -> str:
    params = {name: value for name in named_query.parameters if (value := request.get_param(name))}
    bindings: dict[str, list[NamedNode | Literal]] = {}
    try:
        validate_parameters(request.get_param("name"), named_query, params)
        for name, value in params.items():
            nodes = resolve_parameter(snapshot.store, name, value)
            bindings[name] = [
                node
                for node in nodes
                if isinstance(node, Literal) or not is_hidden_person(request, snapshot, node.value)
            ]
            if not bindings[name]:
                raise InputError(f"{name}: nothing in the graph has the IRI, key or label {value!r}")
    except InputError as error:
        raise HTTPException(400, str(error)) from error
    return bind_variables(named_query.text, bindings) if bindings else named_query.text


def _fetch_result_page(request: PageRequest, snapshot: Snapshot, text: str) -> ResultPage | bool:
    """Return the requested page of rows, or the boolean result of an ASK query."""
    number = parse_page_number(request)
    offset = (number - 1) * _PAGE_SIZE
    with open_query_results(_create_query(request, text), snapshot) as results:
        if isinstance(results, QueryBoolean):
            return bool(results)
        if isinstance(results, QueryTriples):
            columns, suffixes = ["subject", "predicate", "object"], list(RDF_MEDIA_TYPES_BY_SUFFIX)
        else:
            columns, suffixes = [variable.value for variable in results.variables], ["csv", *_RESULT_MEDIA_TYPES]
        rows = [list(row) for row in islice(results, offset, offset + _PAGE_SIZE + 1)]
    return ResultPage(columns, rows[:_PAGE_SIZE], number, offset, len(rows) > _PAGE_SIZE, suffixes)
