"""Connection limits that uvicorn lacks: header size, idle clients and unsent response data."""

import asyncio

from starlette.exceptions import HTTPException
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from kg.server.settings import MEGABYTE

_IDLE_TIMEOUT_SECONDS = 30
_MAX_HEADER_BYTES = 65_000
_MAX_BUFFERED_BYTES = 500 * MEGABYTE
_open_transports: set[asyncio.Transport] = set()


def check_send_buffers(body_size: int) -> None:
    """Reject a large response while too much data is unsent: a response stays in memory until its client reads it."""
    if body_size > MEGABYTE and sum(t.get_write_buffer_size() for t in _open_transports) > _MAX_BUFFERED_BYTES:
        raise HTTPException(503, "Too many large results are being downloaded. Try again shortly.")


class LimitedHttpProtocol(HttpToolsProtocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        # The bytes received of the current request line and headers, or None while a body is received.
        self._header_size: int | None = 0
        self._request_count = 0
        self._is_rejected = False
        _open_transports.add(transport)
        self._check_progress(())

    def connection_lost(self, exc: Exception | None) -> None:
        _open_transports.discard(self.transport)
        self._idle_timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes | memoryview) -> None:
        # Feed the parser in chunks, so that it never buffers more than `_MAX_HEADER_BYTES` of headers.
        while data and not self._is_rejected and not self.transport.is_closing():
            chunk_size = len(data) if self._header_size is None else _MAX_HEADER_BYTES - self._header_size
            if chunk_size <= 0:
                self._reject_request()
                return
            chunk, data = data[:chunk_size], data[chunk_size:]
            if self._header_size is not None:
                self._header_size += len(chunk)
            super().data_received(chunk)

    def on_headers_complete(self) -> None:
        self._header_size = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._header_size = 0
        self._request_count += 1
        super().on_message_complete()

    def _reject_request(self) -> None:
        """Send status 414 and discard further input. Closing now could reset the client before it reads the status."""
        self._is_rejected = True
        body = f"The URL and headers exceed {_MAX_HEADER_BYTES:,} bytes. Send a long query by POST.\n"
        headers = f"content-type: text/plain\r\ncontent-length: {len(body)}\r\nconnection: close"
        self.transport.write(f"HTTP/1.1 414 URI Too Long\r\n{headers}\r\n\r\n{body}".encode())
        self.transport.write_eof()

    def _check_progress(self, previous_state: tuple[object, ...]) -> None:
        """Abort if no request completed and the write buffer did not drain within `_IDLE_TIMEOUT_SECONDS`."""
        is_response_pending = bool(self._header_size is not None and self.cycle and not self.cycle.response_complete)
        buffered_size = self.transport.get_write_buffer_size()
        remaining_length = self.cycle and self.cycle.expected_content_length
        state = self._request_count, is_response_pending, buffered_size, remaining_length
        self._idle_timer = self.loop.call_later(_IDLE_TIMEOUT_SECONDS, self._check_progress, state)
        if state == previous_state and (buffered_size or not is_response_pending):
            self.transport.abort()
