"""Read leases, which prevent a writer from deleting a version that is in use.

A lease is a shared `flock` on the version's directory. It is released when its process exits, and it needs no write
permission. On systems without `flock`, only the last two versions are safe to read.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


@contextmanager
def acquire_lease(version_path: Path) -> Iterator[None]:
    with ExitStack() as stack:
        with suppress(OSError):
            _lock_directory(version_path, stack, is_shared=True)
        yield


def is_leased(version_path: Path) -> bool:
    with ExitStack() as stack:
        try:
            _lock_directory(version_path, stack, is_shared=False)
        except OSError as error:
            return isinstance(error, BlockingIOError)
    return False


def _lock_directory(version_path: Path, stack: ExitStack, *, is_shared: bool) -> None:
    if sys.platform != "win32":
        import fcntl

        descriptor = os.open(version_path, os.O_RDONLY)
        stack.callback(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_SH if is_shared else fcntl.LOCK_EX | fcntl.LOCK_NB)
