"""Strict, size-limited parsing of a request's parameters and body.

Starlette's `query_params` and `form` replace invalid UTF-8, which would silently change a query or a note.
"""

from urllib.parse import parse_qsl

from starlette.exceptions import HTTPException
from starlette.requests import Request

from kg.server.http.access_control import ClientAccess
from kg.server.settings import MAX_QUERY_BYTES

FORM_MEDIA_TYPE = "application/x-www-form-urlencoded"
# nginx's status code for a client that disconnected. It is never sent.
CLIENT_CLOSED_REQUEST = 499
_MAX_PARAMETER_COUNT = 100
# Percent-encoding expands one byte to three.
_MAX_BODY_BYTES = 3 * MAX_QUERY_BYTES + 10_000
# mimeparse takes quadratic time on some inputs, so the rest of a longer header is ignored.
_MAX_ACCEPT_LENGTH = 1000


def get_client_access(request: Request) -> ClientAccess:
    """Return what `AccessControlMiddleware` stored. Its `headers` are faster to read than `request.headers`."""
    client: ClientAccess = request.scope["client_access"]
    return client


def get_accept_header(request: Request) -> str:
    return get_client_access(request).headers.get("accept", "")[:_MAX_ACCEPT_LENGTH]


def get_media_type(request: Request) -> str:
    return get_client_access(request).headers.get("content-type", "").partition(";")[0].strip().lower()


def parse_query_string(request: Request) -> list[tuple[str, str]]:
    query_string = request.scope["query_string"]
    return _parse_urlencoded(_decode_utf8(query_string)) if query_string else []


async def read_form(request: Request) -> list[tuple[str, str]]:
    return _parse_urlencoded(await read_text(request))


async def read_text(request: Request) -> str:
    body, declared_length = b"", int(get_client_access(request).headers.get("content-length", 0))
    while max(declared_length, len(body)) <= _MAX_BODY_BYTES:
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise HTTPException(CLIENT_CLOSED_REQUEST, "The client disconnected.")
        body += message["body"]
        if not message["more_body"] and len(body) <= _MAX_BODY_BYTES:
            return _decode_utf8(body)
    raise HTTPException(413, f"The request is too large. A query has at most {MAX_QUERY_BYTES:,} bytes.")


def _parse_urlencoded(text: str) -> list[tuple[str, str]]:
    try:
        return parse_qsl(text, keep_blank_values=True, errors="strict", max_num_fields=_MAX_PARAMETER_COUNT)
    except ValueError as error:
        raise HTTPException(400, f"A request has at most {_MAX_PARAMETER_COUNT} parameters, in UTF-8.") from error


def _decode_utf8(data: bytes) -> str:
    try:
        return data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise HTTPException(400, f"The request is not valid UTF-8 at byte {error.start}.") from error
