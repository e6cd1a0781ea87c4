"""Write messages, log records and progress to standard error."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import kg
from kg.core.types import ProgressCallback

_PROGRESS_INTERVAL_SECONDS = 5
_PACKAGES = ("kg", "legislation", "linking", "ner", "ontology", "queries", "similarity")


class _MessageHandler(logging.Handler):
    """Unlike `StreamHandler`, uses the current `sys.stderr`, which a progress bar redirects."""

    def emit(self, record: logging.LogRecord) -> None:
        print_message(self.format(record))


_LOG_HANDLER = _MessageHandler()
_LOG_HANDLER.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))


def set_verbose(is_verbose: bool) -> None:
    """Enable or disable debug logging for the project's packages. The loggers of libraries are unaffected."""
    for logger in map(logging.getLogger, _PACKAGES):
        logger.setLevel(logging.DEBUG if is_verbose else logging.NOTSET)
        (logger.addHandler if is_verbose else logger.removeHandler)(_LOG_HANDLER)


def print_message(message: object) -> None:
    print(message, file=sys.stderr, flush=True)


def print_warning(message: str) -> None:
    print_message(f"warning: {message}")


def print_build_summary(summary: kg.BuildSummary) -> None:
    for failure in summary.failures:
        print_message(f"error: {failure}")
    for note in summary.notes:
        print_message(f"note: {note}")
    print_message(summary)


@contextmanager
def show_progress() -> Iterator[ProgressCallback]:
    """Yield a callback that updates a bar on a terminal, and otherwise prints a line every few seconds."""
    last_print_time = time.monotonic()

    def print_progress(stage: str, done: int, total: int | None) -> None:
        nonlocal last_print_time
        if time.monotonic() - last_print_time >= _PROGRESS_INTERVAL_SECONDS:
            last_print_time = time.monotonic()
            print_message(f"{stage}: {done:,}" + (f" of {total:,}" if total else ""))

    if not sys.stderr.isatty():
        yield print_progress
        return
    from rich import console, progress

    columns = ("{task.description}", progress.BarColumn(), progress.MofNCompleteColumn())
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)
