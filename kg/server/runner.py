"""Runs the application on uvicorn until the process receives a stop signal."""

import asyncio
import logging
import socket
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import uvicorn
from starlette.exceptions import HTTPException

from kg.server.app import create_app
from kg.server.http.protocol import LimitedHttpProtocol
from kg.server.settings import ServerSettings
from kg.server.views.search_index import SEARCH_INDEX_FILE
from kg.server.workers.dispatcher import Dispatcher
from legislation.errors import InputError

logger = logging.getLogger(__name__)

_MAX_CONNECTION_COUNT = 1000
_SHUTDOWN_TIMEOUT_SECONDS = 2


class _Server(uvicorn.Server):
    """Starts and stops the workers.

    An ASGI lifespan would end too late: uvicorn waits for running requests first, and those end only when their
    workers are terminated. Cleanup cannot follow `run` either, because uvicorn re-raises the stop signal.
    """

    def __init__(self, settings: ServerSettings, on_ready: Callable[[], None]) -> None:
        self._temporary_directory = tempfile.TemporaryDirectory(prefix="nomokg-", ignore_cleanup_errors=True)
        self._dispatcher = Dispatcher(settings, Path(self._temporary_directory.name))
        self._on_ready = on_ready
        config = uvicorn.Config(
            create_app(settings, self._dispatcher),
            http=LimitedHttpProtocol,
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="warning",
            access_log=settings.access_log,
            proxy_headers=False,
            server_header=False,
            limit_concurrency=_MAX_CONNECTION_COUNT,
            timeout_graceful_shutdown=_SHUTDOWN_TIMEOUT_SECONDS,
        )
        super().__init__(config)
        if settings.access_log:
            handler, access_logger = logging.StreamHandler(), logging.getLogger("uvicorn.access")
            handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%dT%H:%M:%S%z"))
            access_logger.handlers, access_logger.propagate = [handler], False
            access_logger.setLevel(logging.INFO)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await self._dispatcher.pool.start()
        await super().startup(sockets)
        self._indexing_task = asyncio.create_task(self._build_search_index())
        self._on_ready()

    async def _build_search_index(self) -> None:
        with suppress(HTTPException):
            await self._dispatcher.build_derived_file(SEARCH_INDEX_FILE)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self._dispatcher.pool.close()
        await super().shutdown(sockets)
        self._temporary_directory.cleanup()


def run_server(settings: ServerSettings, on_ready: Callable[[str], None]) -> None:
    host = settings.host.strip("[]")
    is_ipv6 = ":" in host
    try:
        listener = socket.create_server((host, settings.port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET)
    except (OSError, TypeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0].lower()
        raise InputError(f"cannot listen on host {host}, port {settings.port}: {reason}") from error
    url = f"http://{f'[{host}]' if is_ipv6 else host}:{listener.getsockname()[1]}/"
    logger.info("Starting the server for %s with up to %d workers", settings.graph, settings.workers)
    with listener, suppress(KeyboardInterrupt):
        _Server(settings, lambda: on_ready(url)).run([listener])
