"""Paginated SELECT queries on a remote SPARQL endpoint."""

import json
import logging
from collections.abc import Iterator
from functools import partial
from http.client import HTTPException
from urllib.error import HTTPError

from kg.downloads.http_client import get_user_agent
from kg.downloads.retry_policy import TransientError, call_with_retries, is_transient_status
from legislation.errors import InputError
from legislation.files import MAX_FILE_BYTES

logger = logging.getLogger(__name__)

type Row = dict[str, dict[str, str]]
PAGE_SIZE = 5000
MAX_ROW_COUNT = 20_000_000


def iter_result_rows(
    endpoint: str, prologue: str, select: str, timeout: float, *, uses_subquery: bool = True
) -> Iterator[Row]:
    """Yield every row of `select`, which must define a total order. Raise `InputError` on partial results.

    An endpoint can truncate a page at its own row limit, so only an empty page ends the iteration.
    Virtuoso refuses to sort for an OFFSET past 40,000 unless `uses_subquery` is true, but SPARQL does not require other
    engines to keep the order of a subquery.
    """
    ordered_select = f"SELECT * WHERE {{ {{ {select} }} }}" if uses_subquery else select
    offset, previous_rows = 0, None
    while True:
        query = f"{prologue}\n{ordered_select} OFFSET {offset} LIMIT {PAGE_SIZE}"
        rows = call_with_retries(partial(_query_page, endpoint, query, timeout))
        logger.debug("Received %d rows at offset %d", len(rows), offset)
        if not rows:
            return
        if rows == previous_rows or offset > MAX_ROW_COUNT:
            raise InputError(f"the endpoint repeats a page or has more than {MAX_ROW_COUNT:,} rows")
        yield from rows
        offset, previous_rows = offset + len(rows), rows


def _query_page(endpoint: str, query: str, timeout: float) -> list[Row]:
    from SPARQLWrapper import JSON, SPARQLWrapper
    from SPARQLWrapper.SPARQLExceptions import EndPointInternalError, SPARQLWrapperException

    client = SPARQLWrapper(endpoint, returnFormat=JSON, agent=get_user_agent())
    client.setQuery(query)
    client.setTimeout(max(1, round(timeout)))
    try:
        with client.query().response as response:
            body = response.read(MAX_FILE_BYTES)
            # On a timeout, Virtuoso returns the rows found so far with status 200.
            is_partial = response.status == 206 or "X-SQL-State" in response.headers
    except EndPointInternalError as error:
        raise TransientError("the endpoint responded with status 500") from error
    except SPARQLWrapperException as error:
        raise InputError(f"the endpoint rejected the query: {error.msg}") from error
    except HTTPError as error:
        message = f"the endpoint responded with status {error.code}"
        if is_transient_status(error.code):
            raise TransientError(message, error.headers.get("Retry-After", "")) from error
        raise InputError(message) from error
    except (OSError, HTTPException) as error:
        raise TransientError(f"the endpoint could not be reached, or closed the connection ({error})") from error
    if is_partial:
        raise TransientError("the endpoint timed out and returned partial results")
    try:
        rows: list[Row] = json.loads(body)["results"]["bindings"]
        if all(isinstance(term["value"], str) for row in rows for term in row.values()):
            return rows
    except ValueError, KeyError, TypeError, AttributeError, RecursionError:
        pass
    excerpt = " ".join(body[:120].decode(errors="replace").split())
    raise TransientError(f"the endpoint's response is an error or is truncated ({excerpt!r})")
