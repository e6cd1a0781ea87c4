"""The server's options and fixed limits."""

import math
import os
import re
import secrets
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from pyoxigraph import NamedNode

from kg.core.urls import is_loopback
from legislation.errors import UsageError

MEGABYTE = 1_000_000
MAX_QUERY_BYTES = 200_000
_ORIGIN_PATTERN = r"https?://(?:[a-z0-9.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?"


@dataclass(frozen=True)
class ServerSettings:
    """The validated options of `kg.serve`, which documents them."""

    graph: Path
    host: str = "127.0.0.1"
    port: int = 8000
    public_url: str = ""
    cors: tuple[str, ...] = ()
    publisher: str = ""
    licence: str = ""
    private_persons: bool = False
    timeout: float = 30
    max_memory: int = 1000
    max_result: float = 50
    max_waiting: int = 64
    workers: int = max(4, min(os.cpu_count() or 1, 8))
    access_log: bool = False
    token: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        for name in ("timeout", "max_result", "workers"):
            if not 0 < (value := getattr(self, name)) < math.inf:
                raise UsageError(f"{name.replace('_', '-')} must be a finite number above 0, got {value}")
        for name, minimum in (("max_memory", 50), ("max_waiting", 0)):
            if (value := getattr(self, name)) < minimum:
                raise UsageError(f"{name.replace('_', '-')} must be at least {minimum}, got {value}")
        if not 0 <= self.port <= 65535:
            raise UsageError(f"port must be from 0 to 65535, got {self.port}")
        if not self.host.strip():
            raise UsageError(f"host must be an address such as 127.0.0.1, got {self.host!r}")
        if self.public_url and not re.fullmatch(rf"(?ai){_ORIGIN_PATTERN}(/[\w.~-]+)*/?", self.public_url):
            raise UsageError(f"public-url must be a URL such as https://example.org/law/, got {self.public_url!r}")
        for origin in self.cors:
            if origin != "*" and not re.fullmatch(_ORIGIN_PATTERN, origin):
                raise UsageError(f"cors must be * or an origin such as https://example.org, got {origin!r}")
        if self.token and not re.fullmatch(r"(?a)[\w-]{16,200}", self.token):
            raise UsageError("token must have 16 to 200 characters, each an ASCII letter, a digit, - or _")
        if self.licence and not is_http_iri(self.licence):
            raise UsageError(f"licence must be an http or https URL, got {self.licence!r}")

    @cached_property
    def is_published(self) -> bool:
        return bool(self.public_url) or not is_loopback(self.host)

    @cached_property
    def path_prefix(self) -> str:
        """The URL path under which a reverse proxy exposes the server, without a trailing slash."""
        return urlsplit(self.public_url).path.rstrip("/")


def generate_token() -> str:
    return secrets.token_hex(24)


def is_http_iri(text: str) -> bool:
    """Return whether `text` is safe to render as a link. Other schemes, such as `javascript:`, can run code."""
    try:
        return NamedNode(text).value.lower().startswith(("http://", "https://"))
    except ValueError:
        return False
