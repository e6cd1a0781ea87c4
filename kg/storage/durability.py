"""Flushes files and directory entries to disk, so that they survive a power failure."""

import os
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# A file system commits concurrent `fsync` calls together.
_THREAD_COUNT = 16


def sync_paths(paths: Iterable[Path]) -> None:
    with ThreadPoolExecutor(_THREAD_COUNT) as executor:
        list(executor.map(sync_path, paths))


def sync_path(path: Path) -> None:
    """Flush a file or a directory. Windows flushes only writable files, and cannot open a directory."""
    is_windows = sys.platform == "win32"
    if not (is_windows and path.is_dir()):
        descriptor = os.open(path, os.O_RDWR if is_windows else os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
