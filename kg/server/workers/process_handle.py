"""The server's handle on one worker process."""

import asyncio
import os
import pickle
import sys
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Self

import psutil

from kg.server.workers import worker_main
from kg.server.workers.worker_main import Job, JobResult

# A third of the normal share of a busy CPU. With a smaller share, a concurrent build would starve a long query.
_NICENESS_INCREMENT = 5


class WorkerProcess:
    """`result` is that of the last job, or None if the process exited before it sent one.

    The connection closes on garbage collection, not in `kill`, because a thread may still be reading from it.
    """

    def __init__(self, process: asyncio.subprocess.Process, connection: Connection) -> None:
        self.process, self._connection = process, connection
        self.result: JobResult | None = None
        self._loop = asyncio.get_running_loop()
        self._waiter: asyncio.Future[None] | None = None
        self._is_busy = self._has_reader = False
        self._baseline_memory = 0

    @classmethod
    async def start(cls, graph_directory: Path) -> Self:
        # Not `multiprocessing.Process`, which would import the script that called `kg.serve` and so run it again.
        # The worker gets the server's import path, and -P keeps the working directory off it.
        python_path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
        connection, worker_connection = Pipe()
        with worker_connection:
            handle = worker_connection.fileno()
            if sys.platform == "win32":
                os.set_handle_inheritable(handle, True)
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", worker_main.__name__, str(graph_directory), str(handle)),
                stdin=asyncio.subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": python_path, "OPENBLAS_NUM_THREADS": "1"},
                start_new_session=True,
                close_fds=sys.platform != "win32",
                pass_fds=() if sys.platform == "win32" else (handle,),
            )
        return cls(process, connection)

    @property
    def is_alive(self) -> bool:
        return self.process.returncode is None

    async def wait_until_ready(self) -> bool:
        """Wait for the worker's first message. Return False if the process exits instead."""
        self._start_receiving()
        await self.wait_for_result(None)
        self._baseline_memory = self.measure_usage()[1]
        return self.result is not None

    def send_job(self, job: Job, alarm_seconds: int) -> None:
        """The process terminates itself after `alarm_seconds`, unless that is 0."""
        # If the process has exited, the subsequent read detects it.
        with suppress(OSError):
            self._connection.send_bytes(pickle.dumps((job, alarm_seconds)))
        self._start_receiving()

    async def wait_for_result(self, timeout_seconds: float | None) -> bool:
        """Return True once `result` is set or the process has exited, or False after `timeout_seconds`."""
        if self._is_busy:
            self._waiter = self._loop.create_future()
            timer = self._loop.call_later(timeout_seconds, self._wake_waiter) if timeout_seconds else None
            await self._waiter
            if timer:
                timer.cancel()
        return not self._is_busy

    def _wake_waiter(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    def _start_receiving(self) -> None:
        self.result, self._is_busy = None, True
        if sys.platform == "win32":
            # The Windows event loop has no `add_reader`.
            self._receive_in_thread()
        elif not self._has_reader:
            self._loop.add_reader(self._connection.fileno(), lambda: self._handle_message(self._receive_message()))
            self._has_reader = True
            # uvloop makes the descriptor non-blocking, which `Connection` does not support.
            os.set_blocking(self._connection.fileno(), True)

    def _receive_in_thread(self) -> None:
        future = self._loop.run_in_executor(None, self._receive_message)
        future.add_done_callback(lambda _: self._handle_message(future.result()))

    def _receive_message(self) -> JobResult | str | None:
        """Return a result or `LARGE_RESULT_MARKER`, or None if the process has exited."""
        try:
            message: JobResult | str = self._connection.recv()
        except EOFError, OSError:
            return None
        return message

    def _handle_message(self, message: JobResult | str | None) -> None:
        if self._has_reader and not isinstance(message, tuple):
            self._loop.remove_reader(self._connection.fileno())
            self._has_reader = False
        if isinstance(message, str):
            self._receive_in_thread()
        elif self._is_busy:
            self.result, self._is_busy = message, False
            self._wake_waiter()

    def measure_usage(self) -> tuple[float, int]:
        """Return the total CPU seconds, and the growth of resident memory since startup in bytes."""
        try:
            process = psutil.Process(self.process.pid)
            return sum(process.cpu_times()[:2]), process.memory_info().rss - self._baseline_memory
        except psutil.Error:
            return 0, 0

    def lower_priority(self) -> None:
        with suppress(psutil.Error):
            process = psutil.Process(self.process.pid)
            process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", process.nice() + _NICENESS_INCREMENT))

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            self.process.kill()
