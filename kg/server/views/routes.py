"""Maps URL paths to views."""

from collections.abc import Callable, Sequence

from starlette.exceptions import HTTPException
from starlette.responses import Response

from kg.server.sparql.service_description import DUMP_FILE
from kg.server.views import act, citations, dataset, directive, history, matrix, network, query, resource, search, table
from kg.server.views.act_summary import ActLookupError, ActSummary
from kg.server.views.page_request import PageRequest
from kg.storage.snapshot import Snapshot

# A view takes a `PageRequest`, a `Snapshot` and its route's path parameters.
type View = Callable[..., Response]

VIEWS: dict[str, View] = {
    "/": search.render_home,
    "/search": search.render_search,
    "/act/{name:path}": act.render_act,
    "/resource": resource.render_resource,
    "/citations": citations.render_citations,
    "/history/{name:path}": history.render_history,
    "/network/{name:path}": network.render_network,
    "/directives": directive.render_directive_list,
    "/directive/{name:path}": directive.render_directive,
    "/table": table.render_table,
    "/table.{suffix}": table.download_table,
    "/matrix": matrix.render_matrix,
    "/matrix.csv": matrix.download_matrix,
    "/gold.zip": table.download_gold,
    "/query": query.render_query,
    "/query.{suffix}": query.download_result,
    "/dataset": dataset.render_dataset,
    "/.well-known/void": dataset.render_void,
    f"/{DUMP_FILE.name}": dataset.download_dump,
}
# The views that evaluate a user's query, and to which the query limits therefore apply.
QUERY_VIEWS = (query.render_query, query.download_result)


def run_view(view: View, request: PageRequest, path_params: dict[str, str], snapshot: Snapshot) -> Response:
    try:
        return view(request, snapshot, **{name: value.strip("/ ") for name, value in path_params.items()})
    except ActLookupError as error:
        return render_error(request, error, error.candidates)


def render_error(request: PageRequest, error: HTTPException, candidates: Sequence[ActSummary] = ()) -> Response:
    return request.render_html("error", error.status_code, error=error, candidates=candidates)
