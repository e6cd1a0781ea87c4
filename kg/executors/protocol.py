"""The interface between the task runner and its executors."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

# The content of the files that many tasks need, keyed by name. Each worker receives them once.
type SharedFiles = Mapping[str, bytes]
# A build task does not access the file system, so that it can run on any machine.
type Task[Result] = Callable[[SharedFiles], Result]


class Executor(Protocol):
    """Runs tasks on a pool of workers."""

    worker_count: int

    def submit(self, task: Task[Any]) -> None: ...

    def wait_for_result(self) -> Any:
        """Block until any submitted task completes, and return its result."""

    def close(self) -> None: ...
