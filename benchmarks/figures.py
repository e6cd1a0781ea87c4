"""Shared types of the speed benchmarks, each of which has a `run_benchmark(context)` that yields `Figure`s."""

import tarfile
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple


class Figure(NamedTuple):
    """One row of docs/evaluation/speed.md. Each cell is text that includes its unit."""

    job: str
    result: str
    alternative: str = ""
    ratio: str = ""
    target: str = ""


@dataclass
class BenchmarkContext:
    """`data_directory` has the data sets. `work_directory` keeps the files that several benchmarks need."""

    data_directory: Path
    work_directory: Path

    @property
    def target_files(self):
        return [self.data_directory / "linking" / name for name in ("gag.ttl", "politicians.ttl")]

    def unpack_archives(self, name, archives):
        """Extract `archives` into the subdirectory `name` unless it exists, and return its files in sorted order."""
        directory = self.work_directory / name
        if not directory.exists():
            for archive in archives:
                with tarfile.open(archive) as tar:
                    tar.extractall(directory / archive.name.partition(".")[0])
        return sorted(path for path in directory.rglob("*") if path.is_file())

    @cached_property
    def gazette_files(self):
        return self.unpack_archives("gazette", sorted((self.data_directory / "gazette" / "text").glob("*.tar.xz")))

    @cached_property
    def graph_directory(self):
        """The graph of the whole gazette, with both target files."""
        import kg

        directory = self.work_directory / "graph"
        if not directory.exists():
            kg.build(self.gazette_files, graph=directory, targets=self.target_files)
        return directory


def time_call(function, *arguments, **options):
    """Return the duration of the call in seconds, and its result."""
    start_time = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - start_time, result
