"""Selects the executor for a sequence of tasks, and limits the number of pending tasks."""

import logging
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, islice
from typing import Self

from kg.executors.protocol import Executor, SharedFiles, Task
from legislation.errors import UsageError

logger = logging.getLogger(__name__)

_MAX_PENDING_TASKS_PER_WORKER = 4


class TaskRunner:
    """A context manager that runs tasks in the current process, in `jobs` worker processes, or on a Dask cluster.

    If `jobs` is None, all cores are used. If `scheduler` is given, the runner connects immediately and submits every
    task to it. `load_shared_files` is called at most once, when the first task needs its result.
    """

    def __init__(
        self, jobs: int | None = None, scheduler: str | None = None, load_shared_files: Callable[[], SharedFiles] = dict
    ) -> None:
        if jobs is not None and jobs < 1:
            raise UsageError(f"jobs must be 1 or more, got {jobs}")
        self._jobs, self._load_shared_files = jobs, cache(load_shared_files)
        self._executor: Executor | None = None
        if scheduler is not None:
            from kg.executors.dask_executor import DaskExecutor

            self._executor = DaskExecutor(scheduler, self._load_shared_files)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._executor:
            self._executor.close()

    def run_tasks[Result](self, tasks: Iterable[tuple[int, Task[Result]]], min_parallel_size: int) -> Iterator[Result]:
        """Run (size, task) pairs and return their results in completion order.

        Worker processes start only if there are at least two tasks and their sizes total `min_parallel_size` or more.
        """
        remaining, lookahead, total_size = iter(tasks), list[Task[Result]](), 0
        while (total_size < min_parallel_size or len(lookahead) < 2) and (sized_task := next(remaining, None)):
            lookahead.append(sized_task[1])
            total_size += sized_task[0]
        all_tasks = chain(lookahead, (task for _, task in remaining))
        if not self._executor and total_size >= min_parallel_size and len(lookahead) > 1:
            from kg.executors.process_executor import create_process_executor

            self._executor = create_process_executor(self._jobs, self._load_shared_files())
        if not self._executor:
            return (task(self._load_shared_files()) for task in all_tasks)
        logger.debug("Running tasks on a %s", type(self._executor).__name__)
        return _run_on_executor(self._executor, all_tasks)


def _run_on_executor[Result](executor: Executor, tasks: Iterator[Task[Result]]) -> Iterator[Result]:
    pending_count = 0
    while True:
        for task in islice(tasks, max(0, _MAX_PENDING_TASKS_PER_WORKER * executor.worker_count - pending_count)):
            executor.submit(task)
            pending_count += 1
        if not pending_count:
            return
        yield executor.wait_for_result()
        pending_count -= 1
