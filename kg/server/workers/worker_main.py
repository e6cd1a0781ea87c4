"""A worker process: it runs one job at a time. Oxigraph cannot cancel a query, so the server kills the process.

The arguments are the graph directory and the handle of one end of a `multiprocessing.Pipe`. The worker sends a first
`JobResult` when it is ready. It then receives `(job, alarm_seconds)` messages and sends a `JobResult` for each.
"""

import logging
import os
import pickle
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import Response

from kg.server.workers.derived_files import DerivedFileMissingError
from kg.storage.checksums import translate_store_errors
from kg.storage.graph_directory import FileSignature, GraphDirectory, get_file_signature
from kg.storage.leases import acquire_lease
from kg.storage.snapshot import Snapshot
from legislation.errors import InputError

if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection as Connection
else:
    from multiprocessing.connection import Connection

logger = logging.getLogger(__name__)

type Job = Callable[[Snapshot], Response]
type JobOutcome = Response | HTTPException | DerivedFileMissingError
# A job's outcome, and the signature of the graph version that the job read.
type JobResult = tuple[JobOutcome, FileSignature]

# Precedes a result that does not fit the pipe's buffer. The server reads that in a thread, off its event loop.
LARGE_RESULT_MARKER = "large result"
_LARGE_RESULT_BYTES = 100_000


class _JobRunner:
    """Keeps the current graph version open, and switches to a newer one between jobs."""

    def __init__(self, directory: GraphDirectory) -> None:
        self._directory = directory
        self._snapshot: Snapshot | None = None
        self.version_signature: FileSignature = ()

    def run_job(self, job: Job) -> JobOutcome:
        try:
            return self._run_on_current_version(job)
        except (HTTPException, DerivedFileMissingError) as error:
            return error
        except Exception as error:
            # The error may contain server paths, so it goes to the log and not to the client.
            is_expected = isinstance(error, InputError | OSError)
            logger.error("error: %s", error, exc_info=not is_expected)
            message = "The server could not read the graph for this request. See the server log."
            return HTTPException(503 if is_expected else 500, message)

    def _run_on_current_version(self, job: Job) -> Response:
        while True:
            if self._snapshot:
                with acquire_lease(self._snapshot.version), translate_store_errors(self._snapshot.version):
                    if get_file_signature(self._directory.pointer_path) == self.version_signature:
                        return job(self._snapshot)
            self._snapshot, self.version_signature = None, get_file_signature(self._directory.pointer_path)
            self._snapshot = Snapshot(self._directory, self._directory.get_current_version())


def run_worker(graph_directory: Path, connection: Connection) -> None:
    runner = _JobRunner(GraphDirectory(graph_directory))
    # Import the code of all jobs now, so that the import does not count towards the first job's limits.
    import_module("kg.server.views.routes")
    connection.send((Response(), runner.version_signature))
    while True:
        job, alarm_seconds = pickle.loads(connection.recv_bytes())
        # If the server is killed, the alarm terminates a query that would otherwise run indefinitely.
        _set_alarm(alarm_seconds)
        outcome = runner.run_job(job)
        if len(getattr(outcome, "body", b"")) > _LARGE_RESULT_BYTES:
            connection.send(LARGE_RESULT_MARKER)
        # `send` would create a pickler for each message, which is measurably slower for small queries.
        connection.send_bytes(pickle.dumps((outcome, runner.version_signature)))
        _set_alarm(0)


def _set_alarm(seconds: int) -> None:
    if sys.platform != "win32":
        signal.alarm(seconds)


if __name__ == "__main__":
    try:
        run_worker(Path(sys.argv[1]), Connection(int(sys.argv[2])))
    except EOFError, ConnectionError:
        # The server has exited.
        os._exit(0)
