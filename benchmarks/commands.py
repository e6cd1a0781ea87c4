"""Run the `nomokg` command in a subprocess, and measure its time and memory."""

import subprocess
import sys
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

NOMOKG = (sys.executable, "-c", "from kg.cli.main import main; main()")


class ResourceUsage(NamedTuple):
    """`peak_memory_bytes` is the highest sum over a process and its children."""

    seconds: float
    peak_memory_bytes: int


def measure_command(*command, cores=None):
    """Run `command`, restricted to `cores` cores if that is given."""
    start_time, peak_memory_bytes = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stderr=subprocess.DEVNULL)
    if cores:
        process.cpu_affinity(process.cpu_affinity()[:cores])
    while True:
        with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
            status = process.wait(0.25)
            break
        with suppress(psutil.Error):
            processes = (process, *process.children(recursive=True))
            peak_memory_bytes = max(peak_memory_bytes, sum(member.memory_info().rss for member in processes))
    if status:
        raise RuntimeError(f"{command[len(NOMOKG)]} exited with status {status}")
    return ResourceUsage(time.perf_counter() - start_time, peak_memory_bytes)


def measure_nomokg(*arguments, cores=None):
    return measure_command(*NOMOKG, *arguments, cores=cores)
