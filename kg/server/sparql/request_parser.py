"""Parses the query operation of the SPARQL 1.1 protocol."""

from starlette.exceptions import HTTPException
from starlette.requests import Request

from kg.server.http import requests
from kg.server.sparql.query_job import NO_UPDATES_MESSAGE, QueryRequest

_QUERY_MEDIA_TYPE = "application/sparql-query"


async def parse_query_request(request: Request) -> QueryRequest | None:
    """Return None for a GET without a query, which requests the service description."""
    params, is_post = requests.parse_query_string(request), request.method == "POST"
    if is_post:
        if (media_type := requests.get_media_type(request)) == requests.FORM_MEDIA_TYPE:
            params += await requests.read_form(request)
        elif media_type == _QUERY_MEDIA_TYPE:
            params.append(("query", await requests.read_text(request)))
        elif media_type == "application/sparql-update":
            raise HTTPException(403, NO_UPDATES_MESSAGE)
        else:
            raise HTTPException(415, f"Content-Type must be {_QUERY_MEDIA_TYPE} or {requests.FORM_MEDIA_TYPE}.")
    values: dict[str, tuple[str, ...]] = {}
    for name, value in params:
        values[name] = (*values.get(name, ()), value)
    if "update" in values:
        raise HTTPException(403, NO_UPDATES_MESSAGE)
    if not (queries := values.get("query", ())) and not is_post:
        return None
    if len(queries) != 1:
        raise HTTPException(400, f"The request must have exactly one query parameter, got {len(queries)}.")
    # The query forms of other stores send these parameters with empty values.
    graph_iris = (tuple(filter(str.strip, values.get(name, ()))) for name in ("default-graph-uri", "named-graph-uri"))
    base_iri = f"{requests.get_client_access(request).base_url}/sparql"
    return QueryRequest(queries[0], base_iri, requests.get_accept_header(request), *graph_iris)
