"""Gets a job's response from the cache or from a worker."""

import asyncio
import logging
import sys
from functools import partial
from operator import itemgetter
from pathlib import Path

from cachetools import LRUCache
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response

from kg.server.http.responses import UncacheableResponse
from kg.server.settings import MEGABYTE, ServerSettings
from kg.server.workers.derived_files import DerivedFile, DerivedFileMissingError
from kg.server.workers.pool import CacheKey, JobRequest, WorkerPool
from kg.server.workers.worker_main import JobOutcome
from kg.storage.graph_directory import FileSignature, GraphDirectory, get_file_signature

logger = logging.getLogger(__name__)

_MAX_CACHE_BYTES = 64 * MEGABYTE
_MAX_ENTRY_BYTES = _MAX_CACHE_BYTES // 8
_ENTRY_OVERHEAD_BYTES = 1000


class Dispatcher:
    """`derived_directory` is the temporary directory for derived files."""

    def __init__(self, settings: ServerSettings, derived_directory: Path) -> None:
        directory = GraphDirectory(settings.graph)
        self.pool = WorkerPool(settings)
        self.derived_directory = derived_directory
        self.decision_log_path = directory.decision_log_path
        self._pointer_path = directory.pointer_path
        # Each entry is (response, size in bytes). All are from the graph version that `_version_signature` identifies.
        self._cache: LRUCache[CacheKey, tuple[Response, int]] = LRUCache(_MAX_CACHE_BYTES, getsizeof=itemgetter(1))
        self._version_signature: FileSignature = ()
        self._build_tasks: dict[str, asyncio.Task[JobOutcome]] = {}

    async def get_response(self, request: JobRequest) -> Response:
        if (signature := get_file_signature(self._pointer_path)) != self._version_signature:
            logger.debug("Clearing the response cache for a new graph version")
            self._cache.clear()
            self._version_signature = signature
        if entry := self._cache.get(request.cache_key):
            return entry[0]
        outcome, signature = await self.pool.run_job(request)
        while isinstance(outcome, DerivedFileMissingError):
            await self.build_derived_file(outcome.file)
            outcome, signature = await self.pool.run_job(request)
        if isinstance(outcome, HTTPException):
            raise outcome
        if signature == self._version_signature and not isinstance(outcome, (UncacheableResponse, FileResponse)):
            size = len(outcome.body) + sum(map(sys.getsizeof, request.cache_key)) + _ENTRY_OVERHEAD_BYTES
            if size <= _MAX_ENTRY_BYTES:
                self._cache[request.cache_key] = outcome, size
        return outcome

    async def build_derived_file(self, file: DerivedFile) -> None:
        """Concurrent callers wait for one shared worker, which continues if they are cancelled."""
        if file.name not in self._build_tasks:
            logger.info("Building %s", file.name)
            task = asyncio.create_task(self.pool.run_unlimited_job(partial(file.build_file, self.derived_directory)))
            self._build_tasks[file.name] = task
            task.add_done_callback(lambda _: self._build_tasks.pop(file.name))
        if isinstance(outcome := await asyncio.shield(self._build_tasks[file.name]), HTTPException):
            raise outcome
