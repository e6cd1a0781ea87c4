"""Atomic file writes: the file has either its complete new content or its previous content."""

import os
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from legislation.errors import InputError, UsageError


@contextmanager
def open_atomic_writer(path: Path, *, durable: bool = True) -> Iterator[BinaryIO]:
    """Yield a temporary file that replaces `path` if the block succeeds. If `durable`, call `fsync` first."""
    if path.exists() and not path.is_file():
        # A pipe or a device cannot be replaced, so write to it directly.
        with path.open("wb") as stream:
            yield stream
        return
    temporary_path = path.resolve().with_name(f".{secrets.token_hex(8)}.part")
    try:
        with temporary_path.open("xb") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        temporary_path.replace(path.resolve())
    except OSError as error:
        # Report `path`: the user does not know the temporary file's name.
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        temporary_path.unlink(missing_ok=True)


def validate_output_path(path: Path, inputs: Iterable[str | os.PathLike[str] | None]) -> None:
    """Raise an error before any work is done if `path` is not writable or is one of `inputs`."""
    if path.resolve() in {Path(name).resolve() for name in inputs if name}:
        raise UsageError(f"{path}: is an input; specify a different output file")
    if path.is_dir():
        raise InputError(f"{path}: is a directory; specify an output file")
    if path.is_file() or not path.exists():
        try:
            tempfile.TemporaryFile(dir=path.resolve().parent).close()
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {str(error.strerror).lower()}") from error
