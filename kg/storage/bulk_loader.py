"""Loads parts into a store on a background thread, while later parts are still being built."""

import io
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue

from pyoxigraph import RdfFormat, Store

from kg.core.types import ProgressCallback
from kg.storage.graph_directory import GraphDirectory

_MAX_SST_FILE_COUNT = 200


@contextmanager
def open_bulk_loader(
    directory: GraphDirectory, store_path: Path, should_optimize: bool, progress: ProgressCallback
) -> Iterator[Callable[[str], None]]:
    """Yield a function that queues a stored part by name. On exit, wait until all queued parts are loaded."""
    stream, errors = _PartStream(directory), list[BaseException]()

    def run_loader() -> None:
        try:
            _load_store(store_path, stream, should_optimize)
        except BaseException as error:
            errors.append(stream.read_error or error)

    def load_part(part_name: str) -> None:
        if errors:
            raise errors[0]
        stream.enqueue_part(part_name)

    thread = threading.Thread(target=run_loader, daemon=True)
    thread.start()
    try:
        yield load_part
        stream.enqueue_part(None)
        while thread.is_alive():
            progress("Loading the store", stream.read_count, stream.enqueued_count - 1)
            thread.join(0.2)
    finally:
        stream.abort()
        thread.join()
    if errors:
        raise errors[0]


def _load_store(store_path: Path, stream: _PartStream, should_optimize: bool) -> None:
    store = Store(str(store_path))
    try:
        store.bulk_load(io.BufferedReader(stream, 2**20), RdfFormat.N_TRIPLES, lenient=True)
        # Each load adds SST files that every lookup must search. Compacting them makes queries faster.
        if should_optimize or len(list(store_path.glob("*.sst"))) > _MAX_SST_FILE_COUNT:
            store.optimize()
        store.flush()
    finally:
        # Otherwise an exception's traceback would reference the store and keep it open.
        del store


class _PartStream(io.RawIOBase):
    """Concatenates the queued parts, because one bulk load per part would create thousands of small SST files."""

    def __init__(self, directory: GraphDirectory) -> None:
        self._directory, self._current_part = directory, io.BytesIO()
        self._queue: SimpleQueue[str | None] = SimpleQueue()
        self._is_exhausted = self._is_aborted = False
        self.enqueued_count = self.read_count = 0
        self.read_error: BaseException | None = None

    def enqueue_part(self, part_name: str | None) -> None:
        """Queue a part for reading. None marks the end of the stream."""
        self.enqueued_count += 1
        self._queue.put(part_name)

    def abort(self) -> None:
        self._is_aborted = True
        self._queue.put(None)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        while not (byte_count := self._current_part.readinto(buffer)) and not self._is_exhausted:
            part_name = self._queue.get()
            if self._is_aborted:
                raise OSError("the bulk load was aborted")
            self._is_exhausted = part_name is None
            try:
                self._current_part = io.BytesIO(self._directory.read_object(part_name) if part_name else b"")
            except Exception as error:
                # Save the exception, because `bulk_load` re-raises it as a different type.
                self.read_error = error
                raise
            self.read_count += bool(part_name)
        return byte_count
