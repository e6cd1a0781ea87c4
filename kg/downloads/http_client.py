"""An HTTP client that downloads complete responses, with retries and limits on time and size."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from kg.downloads.retry_policy import TransientError, call_with_retries, is_transient_status
from legislation.errors import InputError, UsageError
from legislation.files import MAX_FILE_BYTES

logger = logging.getLogger(__name__)

# The format name and the download function of each file that a publisher may have, in order of preference.
type DownloadCandidates = Iterator[tuple[str, Callable[[], bytes]]]

DEFAULT_TIMEOUT = 60.0
# A slow but steady response never triggers the read timeout, so the total time is limited to this multiple of it.
_TOTAL_TIMEOUT_FACTOR = 10
_MAX_REDIRECT_COUNT = 10
_PUBLISHER_DOMAINS = (".europa.eu", ".irishstatutebook.ie", ".legilux.public.lu", ".wikidata.org")


class DocumentNotFoundError(InputError):
    """The publisher does not have the act in the requested format."""


class HttpResponse(NamedTuple):
    url: str
    status: int
    body: bytes


@dataclass(frozen=True)
class HttpClient:
    """`service` is a base URL that replaces those of all publishers, such as a mirror. `timeout` is in seconds."""

    service: str | None = None
    timeout: float = DEFAULT_TIMEOUT

    def __post_init__(self) -> None:
        if self.service:
            validate_url(self.service)
        if not 0 < self.timeout <= 86_400:
            raise UsageError(f"timeout must be more than 0 and at most 86400 seconds, got {self.timeout}")

    def resolve_url(self, url: str) -> str:
        """Return the URL to request for a publisher's `url`. Raise `InputError` if it is on any other host."""
        parts = urlsplit(url)
        if self.service and parts[:2] == urlsplit(self.service)[:2]:
            return url
        if not f".{parts.hostname}".endswith(_PUBLISHER_DOMAINS) or parts.scheme not in ("http", "https"):
            raise InputError(f"the response refers to {url!r}, which is not the publisher's URL")
        relative_url = parts._replace(scheme="", netloc="").geturl()
        return self.service.rstrip("/") + relative_url if self.service else f"https://{parts.hostname}{relative_url}"

    def get_publisher_url(self, url: str, headers: Mapping[str, str]) -> HttpResponse:
        """GET a publisher's `url`, following redirects only to publishers. The status is 200 or 300."""
        return self._follow_redirects(url, headers, MAX_FILE_BYTES, self.resolve_url)

    def get_user_url(self, url: str, headers: Mapping[str, str], max_bytes: int) -> HttpResponse:
        """GET a `url` that the user supplied, and read at most `max_bytes`."""
        return self._follow_redirects(url, headers, max_bytes, partial(_validate_redirect, url))

    def _follow_redirects(
        self, url: str, headers: Mapping[str, str], max_bytes: int, resolve_url: Callable[[str], str]
    ) -> HttpResponse:
        for _ in range(_MAX_REDIRECT_COUNT):
            response, location = call_with_retries(partial(self._send_request, resolve_url(url), headers, max_bytes))
            if not location:
                return response
            url = location
        raise InputError(f"more than {_MAX_REDIRECT_COUNT} redirects")

    def _send_request(self, url: str, headers: Mapping[str, str], max_bytes: int) -> tuple[HttpResponse, str]:
        """Send one request. Return the response and its redirect URL, or "" if it is not a redirect."""
        import httpx

        total_timeout = _TOTAL_TIMEOUT_FACTOR * self.timeout
        deadline, headers = time.monotonic() + total_timeout, {"User-Agent": get_user_agent(), **headers}
        host, body = urlsplit(url).netloc, bytearray()
        try:
            with httpx.stream("GET", url, headers=headers, timeout=self.timeout) as response:
                logger.debug("GET %s%s: status %d", urlsplit(url).hostname, urlsplit(url).path, response.status_code)
                if response.has_redirect_location:
                    return HttpResponse(url, response.status_code, b""), urljoin(url, response.headers["location"])
                _raise_for_status(host, response.status_code, response.headers)
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > max_bytes:
                        raise InputError(f"the response is larger than the limit of {max_bytes // 2**20} MB")
                    if time.monotonic() > deadline:
                        raise InputError(f"{host} did not complete its response within {total_timeout:g} s")
        except httpx.TimeoutException as error:
            raise TransientError(f"{host} did not respond within {self.timeout:g} s") from error
        except httpx.ConnectError as error:
            raise TransientError(f"{host} could not be reached ({error})") from error
        except (httpx.TransportError, httpx.DecodingError) as error:
            raise TransientError(f"the connection to {host} was interrupted") from error
        except httpx.InvalidURL as error:
            raise InputError(f"{url!r} is not a valid URL") from error
        return HttpResponse(url, response.status_code, bytes(body)), ""


def _validate_redirect(initial_url: str, url: str) -> str:
    """Return `url`, unless it redirects from `initial_url` to a local host or from HTTPS to HTTP."""
    initial_parts, parts = urlsplit(initial_url), urlsplit(url)
    host = parts.hostname or ""
    try:
        is_local = not ip_address(host).is_global
    except ValueError:
        is_local = "." not in host or host.endswith(".localhost")
    if parts.scheme not in ("https", initial_parts.scheme) or (is_local and parts.netloc != initial_parts.netloc):
        raise InputError(f"the redirect to {url!r} is not followed: it is local or not HTTPS")
    return url


def _raise_for_status(host: str, status: int, headers: Mapping[str, str]) -> None:
    if "x-amzn-waf-action" in headers or "cf-mitigated" in headers:
        raise InputError(f"{host} responded with a bot challenge; download the file in a browser")
    if is_transient_status(status):
        raise TransientError(f"{host} responded with status {status}", headers.get("retry-after", ""))
    if status not in (200, 300):
        error_type = DocumentNotFoundError if status in (400, 404, 406, 410) else InputError
        raise error_type(f"{host} responded with status {status}")


def get_user_agent() -> str:
    return f"nomokg/{version('nomokg')}"


def validate_url(url: str) -> str:
    """Return `url` if it is a valid HTTP or HTTPS URL, and otherwise raise `UsageError`."""
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url
    except ValueError:
        pass
    raise UsageError(f"{url!r} is not a URL that starts with http:// or https://")
