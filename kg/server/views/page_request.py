"""A request for a page, with the methods that create its URLs and its response."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from pyoxigraph import Triple, serialize
from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, Response

from kg.server.http.negotiation import RDF_FORMATS, RDF_MEDIA_TYPES_BY_SUFFIX, find_best_media_type, negotiate_format
from kg.server.settings import ServerSettings, is_http_iri
from kg.server.sparql.service_description import NAMESPACES
from kg.server.views.display_names import format_provision_name
from legislation.text.messages import format_count


@dataclass(frozen=True)
class PageRequest:
    """The picklable part of a request that a view needs. `error` is set if an earlier attempt at the page failed."""

    settings: ServerSettings
    derived_directory: Path
    base_url: str
    path: str
    accept: str
    can_review: bool
    params: dict[str, str]
    error: HTTPException | None = None

    @property
    def cache_key(self) -> tuple[str, ...]:
        return self.base_url, self.path, self.accept, repr((self.can_review, self.params, self.error))

    @property
    def is_html_preferred(self) -> bool:
        """For URLs that people open too: true unless the request asks for RDF."""
        media_type = find_best_media_type(self.accept, ("text/html", *RDF_FORMATS))
        return self.get_param("format") not in RDF_MEDIA_TYPES_BY_SUFFIX and media_type in ("text/html", "")

    def get_param(self, name: str) -> str:
        return self.params.get(name, "").strip()

    def build_url(self, path: str, fragment: str = "", /, **params: object) -> str:
        """Return a URL on this server, omitting the `params` that are empty."""
        query = urlencode({name: value for name, value in params.items() if value}, safe="/:")
        url = self.settings.path_prefix + quote(path) + (query and f"?{query}")
        return url + (fragment and f"#{quote(fragment)}")

    def build_current_url(self, fragment: str = "", /, **changed_params: object) -> str:
        return self.build_url(self.path, fragment, **(self.params | changed_params))

    def build_resource_url(self, iri: str) -> str:
        """Return a URL that shows, or redirects to, the page of a resource of any type."""
        return self.build_url("/resource", iri=iri)

    def render_html(self, template_name: str, status_code: int = 200, /, **context: Any) -> Response:
        html = _create_jinja_environment().get_template(f"{template_name}.html").render(request=self, **context)
        return HTMLResponse(html.encode(errors="replace"), status_code)

    def render_rdf(self, triples: Iterable[Triple]) -> Response:
        accept = RDF_MEDIA_TYPES_BY_SUFFIX.get(self.get_param("format"), self.accept)
        media_type, rdf_format = negotiate_format(accept, RDF_FORMATS)
        return Response(serialize(triples, format=rdf_format, prefixes=NAMESPACES), media_type=media_type)


def _compact_iri(iri: str) -> str:
    for prefix, namespace in NAMESPACES.items():
        if iri.startswith(namespace):
            return f"{prefix}:{iri.removeprefix(namespace)}"
    return iri


@cache
def _create_jinja_environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("kg.server"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals["format_provision_name"] = format_provision_name
    environment.filters |= {"format_count": format_count, "compact_iri": _compact_iri, "format_number": "{:,}".format}
    environment.tests["http_iri"] = is_http_iri
    return environment
