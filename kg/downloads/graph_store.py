"""A client for one graph of a server that implements the SPARQL Graph Store protocol."""

import logging
import re
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

import httpx

from kg.downloads.retry_policy import TransientError, call_with_retries, is_transient_status
from legislation.errors import InputError

logger = logging.getLogger(__name__)

_N_TRIPLES = "application/n-triples"
_HINTS_BY_STATUS = {
    401: "the server must accept writes with the credentials in NOMOKG_TOKEN or in NOMOKG_USER and NOMOKG_PASSWORD",
    413: "give a smaller --chunk-size",
}
_HINTS_BY_STATUS[403] = _HINTS_BY_STATUS[401]


class RejectedRequestError(InputError):
    """The server rejected a request with a status below 500, so the request changed nothing."""


class PasswordAuth(httpx.Auth):
    """Uses Basic authentication until the server rejects it, and Digest authentication from then on."""

    def __init__(self, user: str, password: str) -> None:
        self._digest_auth = httpx.DigestAuth(user, password)
        self._auth: httpx.Auth = httpx.BasicAuth(user, password)

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response]:
        if self._auth is not self._digest_auth:
            response = yield next(self._auth.auth_flow(request))
            if response.status_code != 401:
                return
            # Virtuoso sends its challenge only in response to a request without credentials.
            self._auth = self._digest_auth
            del request.headers["Authorization"]
        yield from self._digest_auth.auth_flow(request)


class RemoteGraph:
    """The graph at `url`. Every method raises `InputError` if a request fails."""

    def __init__(self, client: httpx.Client, url: str) -> None:
        self._client, self._url = client, url

    def download_triples(self, file: IO[bytes]) -> httpx.Headers | None:
        """Write the graph to `file`. Return the response headers, or None if the graph is absent or write-only."""
        headers = {"Accept": f"{_N_TRIPLES}, text/turtle;q=0.9"}
        with _convert_transport_errors(), self._client.stream("GET", self._url, headers=headers) as response:
            if response.status_code in (404, 405, 501):
                return None
            self._raise_for_status(response)
            file.writelines(response.iter_bytes())
        return response.headers

    def replace_triples(self, chunks: Iterable[bytes], report_sent_bytes: Callable[[int], None]) -> None:
        """Replace the graph with `chunks`, each of which is an N-Triples document without blank nodes.

        The protocol has no transaction across requests. If a chunk after the first fails, the graph is deleted,
        because a partial graph would give incomplete answers without any sign of it.
        """
        remaining_chunks = iter(chunks)
        first_chunk = next(remaining_chunks, b"\n")
        try:
            self._send_request("PUT", first_chunk)
        except RejectedRequestError:
            raise
        except InputError as error:
            raise InputError(f"{error}; the remote graph may be incomplete, so publish again") from error
        sent_bytes = len(first_chunk)
        try:
            report_sent_bytes(sent_bytes)
            for chunk in remaining_chunks:
                self._send_request("POST", chunk)
                sent_bytes += len(chunk)
                report_sent_bytes(sent_bytes)
        except InputError as error:
            raise InputError(f"{error}; {self._delete_partial_graph()}") from error
        except BaseException:
            logger.warning("The upload to %s was interrupted; %s", self._url, self._delete_partial_graph())
            raise

    def _delete_partial_graph(self) -> str:
        """Delete the graph, and return a description of its state for an error message."""
        try:
            self._send_request("DELETE")
        except InputError as error:
            return f"the remote graph is incomplete and could not be deleted ({error}), so publish again"
        return "the incomplete remote graph was deleted, so publish again"

    def _send_request(self, method: str, content: bytes | None = None) -> None:
        # Repeating a POST is safe, because a graph is a set and `content` has no blank nodes.
        call_with_retries(partial(self._send_request_once, method, content))

    def _send_request_once(self, method: str, content: bytes | None) -> None:
        logger.info("%s %d bytes", method, len(content or b""))
        # With a more specific Accept header, Virtuoso applies the request and then responds with status 406.
        headers = {"Accept": "*/*"} | ({"Content-Type": _N_TRIPLES} if content else {})
        with _convert_transport_errors():
            self._raise_for_status(self._client.request(method, self._url, content=content, headers=headers))

    def _raise_for_status(self, response: httpx.Response) -> None:
        if response.is_success:
            return
        status = response.status_code
        body = next(response.iter_bytes(4096), b"").decode(errors="replace")
        excerpt = "".join(filter(str.isprintable, " ".join(re.sub(r"<[^<>]*>", " ", body).split())))[:200]
        message = f"the server responded with status {status} {excerpt}".rstrip()
        if status in _HINTS_BY_STATUS:
            message += f"; {_HINTS_BY_STATUS[status]}"
        elif status == 500 and "default" in response.url.params:
            message += "; if the server has no default graph, give --named-graph"
        if is_transient_status(status):
            raise TransientError(message, response.headers.get("Retry-After", ""))
        raise RejectedRequestError(message)


def split_into_chunks(lines: Iterable[bytes], max_bytes: int) -> Iterator[bytes]:
    """Join `lines` into chunks of at most `max_bytes`. A longer line is a chunk of its own."""
    chunk = bytearray()
    for line in lines:
        if chunk and len(chunk) + len(line) > max_bytes:
            yield bytes(chunk)
            chunk.clear()
        chunk += line
    if chunk:
        yield bytes(chunk)


@contextmanager
def _convert_transport_errors() -> Iterator[None]:
    try:
        yield
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise TransientError(f"could not be reached, or closed the connection ({error})") from error
