"""An executor for worker processes on the local machine."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any

# Unlike multiprocessing, loky does not require a `__main__` guard in the user's script.
import loky

from kg.executors.protocol import SharedFiles, Task

_SINGLE_THREAD_ENVIRONMENT = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_worker_shared_files: dict[str, bytes] = {}


def create_process_executor(jobs: int | None, shared_files: SharedFiles) -> ProcessExecutor | None:
    """Return an executor with `jobs` workers (default: one per core), or None if it would have only one."""
    worker_count = jobs or loky.cpu_count()
    return ProcessExecutor(worker_count, shared_files) if worker_count > 1 else None


class ProcessExecutor:
    """Submits tasks to a pool of local worker processes."""

    def __init__(self, worker_count: int, shared_files: SharedFiles) -> None:
        self.worker_count = worker_count
        self._completed_futures: SimpleQueue[Future[Any]] = SimpleQueue()
        self._executor = loky.ProcessPoolExecutor(
            worker_count,
            initializer=_initialize_worker,
            initargs=(shared_files, os.getpid()),
            env=_SINGLE_THREAD_ENVIRONMENT,
        )

    def submit(self, task: Task[Any]) -> None:
        with _translate_errors():
            self._executor.submit(_run_task, task).add_done_callback(self._completed_futures.put)

    def wait_for_result(self) -> Any:
        with _translate_errors():
            return self._completed_futures.get().result()

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)


@contextmanager
def _translate_errors() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise OSError("a worker process died, possibly out of memory; use fewer jobs") from error


def _initialize_worker(shared_files: SharedFiles, parent_pid: int) -> None:
    _worker_shared_files.update(shared_files)
    # Ctrl-C sends SIGINT to the whole process group. Only the parent handles it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, args=(parent_pid,), daemon=True).start()


def _exit_with_parent(parent_pid: int) -> None:
    while os.getppid() == parent_pid:
        time.sleep(1)
    os._exit(1)


def _run_task(task: Task[Any]) -> Any:
    return task(_worker_shared_files)
