"""Evaluates a user's query in a worker. The complete result is serialized before any of it is sent."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from pyoxigraph import NamedNode, QueryBoolean, QuerySolutions, QueryTriples
from starlette.exceptions import HTTPException
from starlette.responses import Response

from kg.api.query import format_syntax_error
from kg.server.http.negotiation import RDF_FORMATS, RESULT_FORMATS, negotiate_format
from kg.server.http.responses import UncacheableResponse
from kg.server.settings import MAX_QUERY_BYTES, MEGABYTE
from kg.server.sparql.service_guard import reject_service_calls
from kg.storage.snapshot import Snapshot
from ontology.namespaces import PREFIXES
from queries.binding import find_first_keyword

NO_UPDATES_MESSAGE = "This endpoint accepts no updates."
_UPDATE_KEYWORDS = ("INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "ADD", "MOVE", "COPY", "WITH")
# A false positive only prevents caching.
_NONDETERMINISTIC_FUNCTIONS = ("rand", "now", "uuid", "bnode")
_NONDETERMINISTIC_CALL_PATTERN = re.compile(rf"(?:{'|'.join(_NONDETERMINISTIC_FUNCTIONS)})\s*[(#]")


class QueryRequest(NamedTuple):
    """`base_iri` resolves the relative IRIs of a query that declares no BASE."""

    text: str
    base_iri: str
    accept: str = ""
    default_graphs: tuple[str, ...] = ()
    named_graphs: tuple[str, ...] = ()

    @property
    def is_cacheable(self) -> bool:
        """The store has no named graphs, so a query that specifies a dataset is not worth caching."""
        text = self.text.lower()
        has_function_name = any(name in text for name in _NONDETERMINISTIC_FUNCTIONS)
        is_nondeterministic = has_function_name and _NONDETERMINISTIC_CALL_PATTERN.search(text)
        return not (is_nondeterministic or "\\u" in text or self.default_graphs or self.named_graphs)


class _SizeLimitedBuffer(io.BytesIO):
    def __init__(self, max_megabytes: float) -> None:
        super().__init__()
        self._max_megabytes = max_megabytes

    def write(self, data: bytes) -> int:  # type: ignore[override]
        check_result_size(self.tell() + len(data), self._max_megabytes)
        return super().write(data)


def check_result_size(byte_count: int, max_megabytes: float) -> None:
    if byte_count > max_megabytes * MEGABYTE:
        advice = "Request it in parts with LIMIT and OFFSET, or download the dump."
        raise HTTPException(422, f"The result exceeded the size limit of {max_megabytes:g} MB. {advice}")


def execute_query(query: QueryRequest, max_megabytes: float, snapshot: Snapshot) -> Response:
    buffer = _SizeLimitedBuffer(max_megabytes)
    with open_query_results(query, snapshot) as results:
        if isinstance(results, QueryTriples):
            media_type, rdf_format = negotiate_format(query.accept, RDF_FORMATS)
            results.serialize(buffer, rdf_format)
        else:
            media_type, result_format = negotiate_format(query.accept, RESULT_FORMATS)
            results.serialize(buffer, result_format)
    return (Response if query.is_cacheable else UncacheableResponse)(buffer.getvalue(), media_type=media_type)


@contextmanager
def open_query_results(
    query: QueryRequest, snapshot: Snapshot
) -> Iterator[QuerySolutions | QueryBoolean | QueryTriples]:
    """Yield the results. They are evaluated lazily, so errors inside the `with` block also become status 400."""
    text = query.text
    if len(text.encode()) > MAX_QUERY_BYTES:
        raise HTTPException(413, f"The query exceeds the limit of {MAX_QUERY_BYTES:,} bytes.")
    try:
        dataset: list[Any] = [list(map(NamedNode, iris)) for iris in (query.default_graphs, query.named_graphs)]
    except ValueError as error:
        raise HTTPException(400, f"default-graph-uri or named-graph-uri is not an IRI: {error}") from error
    reject_service_calls(text)
    default_graphs, named_graphs = dataset if any(dataset) else (None, None)
    try:
        yield snapshot.store.query(
            text, base_iri=query.base_iri, prefixes=PREFIXES, default_graph=default_graphs, named_graphs=named_graphs
        )
    except SyntaxError as error:
        is_update = find_first_keyword(text) in _UPDATE_KEYWORDS
        raise HTTPException(400, NO_UPDATES_MESSAGE if is_update else format_syntax_error(text, error)) from error
    except (RuntimeError, ValueError) as error:
        raise HTTPException(400, f"The query cannot be evaluated: {error}") from error
