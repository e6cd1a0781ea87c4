"""An executor for a Dask cluster. The workers need the same nomokg code as the build, but no shared file system."""

import pickle
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import cached_property
from queue import Empty, SimpleQueue
from typing import Any

from kg.core.code_fingerprints import get_build_fingerprint
from kg.executors.protocol import SharedFiles, Task
from legislation.errors import InputError, UsageError
from legislation.text.messages import format_install_command

CONNECT_TIMEOUT_SECONDS = 10
NO_WORKERS_TIMEOUT_SECONDS = 60
# The PDF library is not thread-safe, and the GIL prevents a speedup from running tasks on several threads.
_TASK_LOCK = threading.Lock()


class DaskExecutor:
    """Submits tasks to the Dask scheduler at `address`."""

    def __init__(self, address: str, load_shared_files: Callable[[], SharedFiles]) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError(f"scheduler requires Dask; install it: {format_install_command('cluster')}") from error
        self._address, self._load_shared_files = address, load_shared_files
        self._completed_futures: SimpleQueue[Any] = SimpleQueue()
        # Dask cancels a task when the last reference to its future is released.
        self._pending_futures: set[Any] = set()
        try:
            # With an empty address, Dask would start a local cluster.
            if not address.strip():
                raise ValueError(address)
            self._client = Client(address, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
        except ValueError as error:
            raise UsageError(f"scheduler must be an address such as tcp://host:8786, got {address!r}") from error
        except OSError as error:
            raise InputError(f"{address}: cannot connect to a Dask scheduler at this address") from error
        self._last_count_time = 0.0
        self.worker_count = 1

    @cached_property
    def _shared_files_future(self) -> Any:
        """The shared files as a task result. Unlike scattered data, Dask recomputes it if its workers are lost."""
        return self._client.submit(pickle.loads, pickle.dumps(self._load_shared_files()))

    def submit(self, task: Task[Any]) -> None:
        with self._translate_errors():
            # Pickle the task so that Dask does not traverse its arguments as a task graph.
            arguments = (get_build_fingerprint(), pickle.dumps(task), self._shared_files_future)
            future = self._client.submit(_run_task, *arguments, pure=False)
        self._pending_futures.add(future)
        future.add_done_callback(self._completed_futures.put)

    def wait_for_result(self) -> Any:
        last_worker_time = time.monotonic()
        with self._translate_errors():
            while time.monotonic() - last_worker_time < NO_WORKERS_TIMEOUT_SECONDS:
                if time.monotonic() - self._last_count_time > 1 and (count := len(self._client.nthreads())):
                    self.worker_count, last_worker_time = count, time.monotonic()
                    self._last_count_time = last_worker_time
                try:
                    future = self._completed_futures.get(timeout=1)
                    # This times out while Dask recomputes a result that was lost with its worker.
                    result = future.result(timeout=1)
                except Empty:
                    continue
                except TimeoutError:
                    self._completed_futures.put(future)
                    continue
                self._pending_futures.discard(future)
                return result
        raise InputError(f"{self._address}: the cluster has no workers; start one with `dask worker`")

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        """Convert Dask's exceptions to `InputError`."""
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker as error:
            raise InputError("several workers died on the same task, possibly out of memory") from error
        except ImportError as error:
            raise InputError(f"nomokg must be installed on the cluster ({error})") from error
        except (OSError, CancelledError, RuntimeError) as error:
            raise InputError(f"{self._address}: the cluster failed ({error})") from error


def _run_task(fingerprint: str, task: bytes, shared_files: SharedFiles) -> Any:
    if fingerprint != get_build_fingerprint():
        raise InputError("a worker has a different version of nomokg; install the same version on all machines")
    with _TASK_LOCK:
        return pickle.loads(task)(shared_files)
