"""Decides which requests may read and which may review.

A server on loopback is private: a page of another site must not reach it through the user's browser, whether by a
form, a script or DNS rebinding. A proxy can look exactly like a local user, so reviewing also requires the token.
"""

import re
import secrets
from collections.abc import Mapping
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import cookie_parser

from kg.core.urls import is_loopback
from kg.server.settings import ServerSettings

_HOST_PATTERN = re.compile(r"([\w.-]+|\[[0-9a-f:.]+\])(?::(\d{1,5}))?", re.ASCII | re.IGNORECASE)


def is_cors_path(path: str) -> bool:
    """Return whether CORS may apply to `path`. Correlation tables are excluded: they contain reviewers' notes."""
    return not path.startswith(("/table", "/gold", "/review", "/assess", "/upload"))


class ClientAccess(NamedTuple):
    """The access rights of one request. `headers` has lower-case names, and `url_token` is the `token` parameter."""

    settings: ServerSettings
    headers: Mapping[str, str]
    server_port: int
    url_token: str = ""

    @property
    def base_url(self) -> str:
        if self.settings.public_url:
            return self.settings.public_url.rstrip("/")
        return f"http://{self.headers.get('host') or f'localhost:{self.server_port}'}"

    @property
    def cookie_name(self) -> str:
        """Includes the port, because a browser sends a host's cookies to all of its ports."""
        return f"nomokg-token-{self.server_port}"

    @property
    def can_review(self) -> bool:
        """Whether the server is private, and the URL, the cookie or the Authorization header has its token."""
        cookie_token = cookie_parser(self.headers.get("cookie", "")).get(self.cookie_name, "")
        header_token = self.headers.get("authorization", "").partition(" ")[2]
        return any(map(self.is_valid_token, (self.url_token, cookie_token, header_token)))

    def is_valid_token(self, token: str) -> bool:
        is_candidate = bool(token) and token.isascii() and not self.settings.is_published
        return is_candidate and secrets.compare_digest(token, self.settings.token)

    def check_read_access(self, path: str) -> None:
        if not (host := _HOST_PATTERN.fullmatch(self.headers.get("host", "localhost"))):
            raise HTTPException(400, "The Host header is malformed.")
        if self.settings.is_published:
            return
        if not is_loopback(host[1]):
            raise HTTPException(403, "This server is private. To serve it under a host name, set --public-url.")
        if self._is_cross_origin():
            origin, allowed_origins = self.headers.get("origin"), self.settings.cors
            is_navigation = origin is None and self.headers.get("sec-fetch-dest") == "document"
            is_allowed = is_cors_path(path) and ("*" in allowed_origins or origin in allowed_origins)
            if not (is_navigation or is_allowed):
                raise HTTPException(403, "Cross-origin requests are not allowed. --cors gives an origin read access.")

    def check_review_access(self) -> None:
        if self.settings.is_published:
            raise HTTPException(403, "This server is public, and therefore read-only.")
        if not self.can_review:
            raise HTTPException(403, "This requires the server's token. Open the URL that `nomokg serve` printed.")
        if self._is_cross_origin():
            raise HTTPException(403, "Cross-origin requests may not review.")

    def _is_cross_origin(self) -> bool:
        """Browsers set these headers and scripts cannot forge them. A different port is a different origin."""
        if "origin" in self.headers and self.headers["origin"] != self.base_url.lower():
            return True
        return self.headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
