"""ASGI middleware for the proxy's path prefix, access control, security headers and CORS."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kg.server.http.access_control import ClientAccess, is_cors_path
from kg.server.settings import ServerSettings

_NO_CACHE_HEADER = (b"cache-control", b"no-cache")
_COMMON_HEADERS = ((b"vary", b"Accept, Origin"), (b"x-content-type-options", b"nosniff"), _NO_CACHE_HEADER)
_HTML_CONTENT_TYPE = (b"content-type", b"text/html; charset=utf-8")
_CSP = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    b"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HTML_HEADERS = (*_COMMON_HEADERS, (b"referrer-policy", b"same-origin"), (b"content-security-policy", _CSP))


@dataclass
class PathPrefixMiddleware:
    """Removes `prefix` from the request path if it is present: some reverse proxies strip it and others do not."""

    app: ASGIApp
    prefix: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if f"{scope['path']}/".startswith(f"{self.prefix}/"):
            scope = {**scope, "path": scope["path"].removeprefix(self.prefix) or "/"}
        await self.app(scope, receive, send)


@dataclass
class AccessControlMiddleware:
    """Rejects requests without read access, sets `scope["client_access"]` and adds security headers to responses.

    A valid token in the URL is stored in a cookie.
    """

    app: ASGIApp
    settings: ServerSettings
    error_handler: Callable[[Request, Exception], Awaitable[Response]]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        url_token = _pop_url_token(scope)
        client = ClientAccess(self.settings, _merge_headers(scope), scope["server"][1], url_token)
        scope["client_access"], app = client, self.app
        cookie_headers = []
        if client.is_valid_token(url_token):
            cookie = f"{client.cookie_name}={url_token}; Path=/; HttpOnly; SameSite=Lax"
            cookie_headers.append((b"set-cookie", cookie.encode()))
            if scope["method"] == "GET" and client.headers.get("sec-fetch-dest") == "document":
                # Remove the token from the address bar, from which users copy links.
                query = scope["query_string"].decode("latin-1")
                app = RedirectResponse(client.base_url + quote(scope["path"]) + (query and f"?{query}"), 303)

        def send_with_headers(message: Message) -> Awaitable[None]:
            if message["type"] == "http.response.start":
                # Create a new list: the original belongs to a response that may be cached.
                headers = message["headers"]
                security_headers = _HTML_HEADERS if _HTML_CONTENT_TYPE in headers else _COMMON_HEADERS
                message["headers"] = [*headers, *security_headers, *cookie_headers]
            return send(message)

        try:
            client.check_read_access(scope["path"])
        except HTTPException as error:
            app = await self.error_handler(Request(scope), error)
        await app(scope, receive, send_with_headers)


class SelectiveCORSMiddleware(CORSMiddleware):
    """Applies CORS only to the paths that `is_cors_path` accepts."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = super().__call__ if is_cors_path(scope["path"]) else self.app
        await app(scope, receive, send)


def _pop_url_token(scope: Scope) -> str:
    """Return the `token` parameter and remove it in place, so that neither a link nor the access log contains it."""
    params: list[bytes] = scope["query_string"].split(b"&")
    tokens = [param for param in params if param.startswith(b"token=")]
    scope["query_string"] = b"&".join(param for param in params if not param.startswith(b"token="))
    return tokens[0].removeprefix(b"token=").decode("latin-1") if tokens else ""


def _merge_headers(scope: Scope) -> dict[str, str]:
    """Join the values of a repeated header, so that a second Host or Origin cannot bypass the access checks."""
    headers: dict[str, str] = {}
    for raw_name, raw_value in scope["headers"]:
        name, value = raw_name.decode("latin-1"), raw_value.decode("latin-1")
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    return headers
