import os
from operator import itemgetter

import pytest

from kg.executors.task_runner import TaskRunner


def test_starts_workers_only_above_min_parallel_size():
    def get_pid(_):
        return os.getpid()

    with TaskRunner(2, load_shared_files=lambda: {"a": b"1"}) as runner:
        assert set(runner.run_tasks([(1, get_pid)] * 4, min_parallel_size=10)) == {os.getpid()}
        assert os.getpid() not in set(runner.run_tasks([(5, get_pid)] * 4, min_parallel_size=10))
        assert list(runner.run_tasks([(5, itemgetter("a"))] * 40, min_parallel_size=10)) == [b"1"] * 40


def test_worker_death_raises_os_error():
    with TaskRunner(2) as runner, pytest.raises(OSError, match="a worker process died"):
        list(runner.run_tasks([(5, lambda _: os._exit(1))] * 4, min_parallel_size=10))
