"""The dataset page, the VoID and service descriptions, and the dump."""

from starlette.responses import FileResponse, Response

from kg.server.http.negotiation import RDF_FORMATS, find_best_media_type
from kg.server.http.responses import create_redirect
from kg.server.sparql.service_description import DUMP_FILE, describe_dataset, describe_service, read_statistics
from kg.server.views.page_request import PageRequest
from kg.storage.snapshot import Snapshot


def render_dataset(request: PageRequest, snapshot: Snapshot) -> Response:
    statistics = read_statistics(snapshot, request.derived_directory)
    if request.is_html_preferred:
        return request.render_html("dataset", statistics=statistics, dump_name=DUMP_FILE.name)
    return request.render_rdf(describe_dataset(request.settings, request.base_url, statistics))


def render_void(request: PageRequest, snapshot: Snapshot) -> Response:
    if _is_html_requested(request):
        return create_redirect(request.build_url("/dataset"))
    statistics = read_statistics(snapshot, request.derived_directory)
    return request.render_rdf(describe_dataset(request.settings, request.base_url, statistics))


def render_service_description(request: PageRequest, _: Snapshot) -> Response:
    if _is_html_requested(request):
        return create_redirect(request.build_url("/query"))
    return request.render_rdf(describe_service(request.base_url))


def download_dump(request: PageRequest, snapshot: Snapshot) -> Response:
    path = DUMP_FILE.require_path(snapshot, request.derived_directory)
    return FileResponse(path, media_type="application/gzip", filename=DUMP_FILE.name)


def _is_html_requested(request: PageRequest) -> bool:
    """For URLs that are meant for programs: true only if the request ranks HTML above RDF."""
    return find_best_media_type(request.accept, (*RDF_FORMATS, "text/html")) == "text/html"
