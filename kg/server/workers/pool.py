"""Runs jobs in worker processes, with limits on time, memory and queue length.

A job starts in the fast queue. After one second of CPU time it moves to the slow queue and gets a lower priority, so
long queries never occupy the workers that short ones need.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass
from typing import NamedTuple

from cachetools import FIFOCache
from starlette.exceptions import HTTPException

from kg.server.http.requests import CLIENT_CLOSED_REQUEST
from kg.server.settings import MEGABYTE, ServerSettings
from kg.server.workers.process_handle import WorkerProcess
from kg.server.workers.worker_main import Job, JobOutcome, JobResult

logger = logging.getLogger(__name__)

_POLL_INTERVAL_SECONDS = 0.05
_SLOW_JOB_SECONDS = 1.0
_QUEUE_TIMEOUT_SECONDS = 30
_ALARM_MARGIN_SECONDS = 10
_MAX_ALARM_SECONDS = 10**8
# A worker whose memory has grown by more than this fraction of the limit is replaced after its job.
_MAX_REUSE_MEMORY_FRACTION = 0.5

type CacheKey = tuple[Hashable, ...]


class JobLimits(NamedTuple):
    timeout_seconds: float
    memory_megabytes: int


class JobRequest(NamedTuple):
    """Equal jobs have an equal `cache_key`."""

    job: Job
    cache_key: CacheKey
    limits: JobLimits
    is_disconnected: Callable[[], Awaitable[bool]]


class _JobQueue:
    def __init__(self, concurrency: int, max_waiting: int) -> None:
        self.slots = asyncio.Semaphore(concurrency)
        self._remaining_capacity = max_waiting

    async def acquire_slot(self) -> None:
        if not self.slots.locked():
            await self.slots.acquire()
            return
        if self._remaining_capacity <= 0:
            raise HTTPException(503, "Too many requests are waiting. Try again shortly.")
        self._remaining_capacity -= 1
        try:
            async with asyncio.timeout(_QUEUE_TIMEOUT_SECONDS):
                await self.slots.acquire()
        except TimeoutError as error:
            raise HTTPException(
                503, f"No worker was free for {_QUEUE_TIMEOUT_SECONDS} s. Try again shortly."
            ) from error
        finally:
            self._remaining_capacity += 1


@dataclass
class _ActiveJob:
    request: JobRequest
    queue: _JobQueue


class WorkerPool:
    def __init__(self, settings: ServerSettings) -> None:
        self._settings = settings
        self._fast_queue = _JobQueue(settings.workers, settings.max_waiting)
        self._slow_queue = _JobQueue(max(1, settings.workers // 2), settings.max_waiting)
        self._idle_workers: list[WorkerProcess] = []
        self._workers: set[WorkerProcess] = set()
        # A bounded set of the cache key hashes of recent slow jobs, which start in the slow queue when repeated.
        self._slow_job_hashes: FIFOCache[int, None] = FIFOCache(256)
        self._is_closed = False

    async def start(self) -> None:
        self._idle_workers.append(await self._start_worker())

    async def close(self) -> None:
        self._is_closed = True
        for worker in self._workers:
            worker.kill()
        for worker in list(self._workers):
            await worker.process.wait()

    async def run_job(self, request: JobRequest) -> JobResult:
        is_slow = hash(request.cache_key) in self._slow_job_hashes
        job = _ActiveJob(request, self._slow_queue if is_slow else self._fast_queue)
        while True:
            await job.queue.acquire_slot()
            try:
                if result := await self._attempt_job(job):
                    return result
            finally:
                job.queue.slots.release()
            job.queue = self._slow_queue

    async def run_unlimited_job(self, job: Job) -> JobOutcome:
        """Run one of the server's own jobs, such as writing the dump, whose duration grows with the graph."""
        worker = await self._start_worker()
        try:
            worker.send_job(job, alarm_seconds=0)
            await worker.wait_for_result(None)
            return worker.result[0] if worker.result else HTTPException(500, "A worker process exited unexpectedly.")
        finally:
            worker.kill()

    async def _attempt_job(self, job: _ActiveJob) -> JobResult | None:
        """Return None if the job turns out to be slow while the slow queue is full; it must then restart there."""
        request, worker = job.request, await self._acquire_worker()
        is_reusable = False
        try:
            if job.queue is self._slow_queue:
                worker.lower_priority()
            alarm_seconds = min(int(request.limits.timeout_seconds) + _ALARM_MARGIN_SECONDS, _MAX_ALARM_SECONDS)
            worker.send_job(request.job, alarm_seconds)
            start_time, initial_cpu_seconds, memory_growth = time.monotonic(), None, 0
            while not await worker.wait_for_result(_POLL_INTERVAL_SECONDS):
                cpu_seconds, memory_growth = worker.measure_usage()
                await _enforce_limits(request, time.monotonic() - start_time, memory_growth)
                initial_cpu_seconds = cpu_seconds if initial_cpu_seconds is None else initial_cpu_seconds
                is_slow = cpu_seconds - initial_cpu_seconds >= _SLOW_JOB_SECONDS
                if is_slow and job.queue is self._fast_queue and not await self._move_to_slow_queue(worker, job):
                    return None
            if not (result := worker.result):
                self._check_not_closed()
                raise HTTPException(422, "The query crashed the query engine. It may be nested too deeply.")
            if job.queue is self._fast_queue:
                is_reusable = memory_growth < _MAX_REUSE_MEMORY_FRACTION * self._settings.max_memory * MEGABYTE
            elif time.monotonic() - start_time < _SLOW_JOB_SECONDS:
                self._slow_job_hashes.pop(hash(request.cache_key), None)
            return result
        finally:
            if is_reusable:
                worker.result = None
                self._idle_workers.append(worker)
            else:
                worker.kill()

    async def _move_to_slow_queue(self, worker: WorkerProcess, job: _ActiveJob) -> bool:
        self._slow_job_hashes[hash(job.request.cache_key)] = None
        if self._slow_queue.slots.locked():
            return False
        await self._slow_queue.acquire_slot()
        self._fast_queue.slots.release()
        job.queue = self._slow_queue
        worker.lower_priority()
        return True

    async def _acquire_worker(self) -> WorkerProcess:
        while self._idle_workers:
            if (worker := self._idle_workers.pop()).is_alive:
                return worker
        return await self._start_worker()

    async def _start_worker(self) -> WorkerProcess:
        self._check_not_closed()
        worker = await WorkerProcess.start(self._settings.graph)
        self._workers = {other for other in self._workers if other.is_alive} | {worker}
        if not await worker.wait_until_ready():
            raise HTTPException(503, "The server could not start a worker process. See the server log.")
        logger.debug("Started worker process %d", worker.process.pid)
        return worker

    def _check_not_closed(self) -> None:
        if self._is_closed:
            raise HTTPException(503, "The server is shutting down.")


async def _enforce_limits(request: JobRequest, elapsed_seconds: float, memory_bytes: int) -> None:
    timeout_seconds, memory_megabytes = request.limits
    if elapsed_seconds > timeout_seconds:
        raise HTTPException(504, f"The query exceeded the time limit of {timeout_seconds:g} s.")
    if memory_bytes > memory_megabytes * MEGABYTE:
        raise HTTPException(422, f"The query exceeded the memory limit of {memory_megabytes:,} MB.")
    if await request.is_disconnected():
        raise HTTPException(CLIENT_CLOSED_REQUEST, "The client disconnected.")
