"""The `kg.serve` function."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from kg.core.types import DEFAULT_GRAPH_DIRECTORY, PathArgument, ignore_progress
from kg.server.settings import ServerSettings, generate_token
from kg.storage.checksums import verify_files
from kg.storage.graph_directory import GraphDirectory
from kg.storage.manifest import Manifest
from kg.storage.privacy_notice import warn_if_rebuild_required
from kg.storage.version_publisher import publish_decisions, publish_version

logger = logging.getLogger(__name__)


def serve(
    *,
    graph: PathArgument = DEFAULT_GRAPH_DIRECTORY,
    host: str = ServerSettings.host,
    port: int = ServerSettings.port,
    public_url: str | None = None,
    cors: str | Iterable[str] = (),
    publisher: str | None = None,
    licence: str | None = None,
    private_persons: bool = ServerSettings.private_persons,
    timeout: float = ServerSettings.timeout,
    max_memory: int = ServerSettings.max_memory,
    max_result: float = ServerSettings.max_result,
    max_waiting: int = ServerSettings.max_waiting,
    workers: int = ServerSettings.workers,
    access_log: bool = ServerSettings.access_log,
    token: str | None = None,
    create: bool = False,
    on_ready: Callable[[str], None] = lambda url: None,
) -> None:
    """Serve a graph's SPARQL endpoint and explorer until the process is interrupted.

    Args:
        graph: The graph directory.
        host: The address to listen on. Any address other than loopback makes the server public and read-only.
        port: The port to listen on, or 0 for any free port.
        public_url: The server's URL behind a reverse proxy. Setting it makes the server public and read-only.
        cors: The origins whose scripts may read responses, or `"*"` for all origins.
        publisher: The name or URL of the dataset's publisher.
        licence: The URL of the dataset's licence.
        private_persons: Whether persons that are not linked to a target get a page and a search entry.
        timeout: The maximum running time of a query, in seconds.
        max_memory: The maximum memory of a query, in megabytes.
        max_result: The maximum size of a query result, in megabytes.
        max_waiting: The maximum number of requests that wait for a worker in each queue.
        workers: The number of short requests that run concurrently. Half as many long requests run beside them.
        access_log: Whether to write each request's time, client address, URL and status to standard error.
        token: The secret that a client needs to review and to read notes: 16 to 200 letters, digits, - or _. If it is
            None, a private server generates one, and logs its URL with the token as a warning.
        create: Whether to create an empty graph if `graph` has none, so that acts can be uploaded to it.
        on_ready: Called with the server's URL, without the token, once it accepts connections.

    Returns:
        None, after the server has stopped.

    Raises:
        UsageError: If an option has an invalid value.
        InputError: If `graph` contains no readable graph, or the server cannot listen on `host` and `port`.
    """
    origins = [cors] if isinstance(cors, str) else cors
    settings = ServerSettings(
        Path(graph).absolute(),
        host,
        port,
        public_url=public_url or "",
        cors=tuple(origin.lower().rstrip("/") for origin in origins),
        publisher=publisher or "",
        licence=licence or "",
        private_persons=private_persons,
        timeout=timeout,
        max_memory=max_memory,
        max_result=max_result,
        max_waiting=max_waiting,
        workers=workers,
        access_log=access_log,
        token=token or generate_token(),
    )
    directory = GraphDirectory(Path(graph))
    if create and not directory.find_current_version():
        _create_empty_graph(directory)
    with directory.lease_current_version() as version:
        verify_files(version, modified_since=0)
        directory.open_store(version)
    if settings.is_published:
        warn_if_rebuild_required(directory)
    else:
        # The decision log may have been edited or merged since the last build.
        with suppress(OSError):
            publish_decisions(directory)

    # Imported here so that other commands do not load Starlette and uvicorn.
    from kg.server.runner import run_server

    def report_ready(url: str) -> None:
        if not (token or settings.is_published):
            logger.warning("To review, open %s?token=%s", url, settings.token)
        on_ready(url)

    run_server(settings, report_ready)


def _create_empty_graph(directory: GraphDirectory) -> None:
    with (
        directory.acquire_write_lock(),
        publish_version(directory, Manifest(), Manifest(), set(), ignore_progress, can_reuse_store=False),
    ):
        logger.info("Creating an empty graph in %s", directory.path)
