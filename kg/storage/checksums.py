"""The size and CRC-32 of each file of a version. Versions that nomokg 0.1.0 wrote have no checksums."""

import gzip
import json
import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kg.storage.errors import DamagedGraphError

MANIFEST_FILE_NAME = "manifest.json"
MANIFEST_BACKUP_FILE_NAME = "manifest.backup.gz"
DECISION_TRIPLES_FILE_NAME = "decided.nt"
CHECKSUMS_FILE_NAME = "checksums.json.gz"
# What `gzip.decompress` of a file raises if the file is missing or corrupt.
GZIP_ERRORS = (FileNotFoundError, gzip.BadGzipFile, EOFError, zlib.error)
# RocksDB's lock file and diagnostic logs contain no data.
_IGNORED_FILE_PREFIXES = ("LOCK", "LOG")
_CHUNK_BYTES = 2**20

# [size, CRC-32] by the file's path relative to the version.
type Checksums = dict[str, list[int]]


def write_checksums(version: Path, inherited_checksums: Checksums) -> None:
    """Record the checksums of `version`. Files in `inherited_checksums` are unchanged copies, and are not read."""
    paths = (path for path in version.rglob("*") if path.is_file() and not path.name.startswith(_IGNORED_FILE_PREFIXES))
    names = sorted({path.relative_to(version).as_posix() for path in paths} - {CHECKSUMS_FILE_NAME})
    checksums = {name: inherited_checksums.get(name) or _compute_checksum(version / name) for name in names}
    (version / CHECKSUMS_FILE_NAME).write_bytes(gzip.compress(json.dumps(checksums).encode(), mtime=0))


def read_checksums(version: Path) -> Checksums:
    path = version / CHECKSUMS_FILE_NAME
    if not path.exists() and not (version / MANIFEST_BACKUP_FILE_NAME).exists():
        return {}
    try:
        checksums: Checksums = json.loads(gzip.decompress(path.read_bytes()))
    except (*GZIP_ERRORS, ValueError) as error:
        raise DamagedGraphError.from_path(path) from error
    return checksums


def read_table_checksums(version: Path) -> Checksums:
    """Return the checksums of the store's SST files, which are immutable and are shared between versions."""
    return {name: checksum for name, checksum in read_checksums(version).items() if name.endswith(".sst")}


def find_damaged_files(version: Path, prefix: str = "", modified_since: float = -math.inf) -> list[Path]:
    """Return the damaged files of `version` whose relative path starts with `prefix`.

    An SST file can be large, so only its size is checked unless its modification time is at least `modified_since`,
    in nanoseconds. RocksDB also verifies each block of an SST file that it reads.
    """
    try:
        checksums = read_checksums(version)
    except DamagedGraphError:
        return [version / CHECKSUMS_FILE_NAME]
    return [
        version / name
        for name, checksum in checksums.items()
        if name.startswith(prefix) and not _matches_checksum(version / name, checksum, modified_since)
    ]


def verify_files(version: Path, prefix: str = "", modified_since: float = math.inf) -> None:
    """Raise `DamagedGraphError` for the first result of `find_damaged_files`."""
    if damaged_paths := find_damaged_files(version, prefix, modified_since):
        raise DamagedGraphError.from_path(damaged_paths[0])


@contextmanager
def translate_store_errors(version: Path) -> Iterator[None]:
    """Raise `DamagedGraphError` instead of an error that corruption in the store of `version` caused."""
    try:
        yield
    except Exception as error:
        root_cause: BaseException = error
        while root_cause.__cause__:
            root_cause = root_cause.__cause__
        # pyoxigraph has no exception type for corruption, and passes on RocksDB's message.
        if isinstance(root_cause, RuntimeError | OSError) and "Corruption: " in str(root_cause):
            raise DamagedGraphError.from_path(version / "store") from error
        raise


def _matches_checksum(path: Path, checksum: list[int], modified_since: float) -> bool:
    try:
        status = path.stat()
    except FileNotFoundError, NotADirectoryError:
        return False
    is_trusted = path.suffix == ".sst" and status.st_mtime_ns < modified_since
    return status.st_size == checksum[0] and (is_trusted or _compute_checksum(path) == checksum)


def _compute_checksum(path: Path) -> list[int]:
    crc = 0
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            crc = zlib.crc32(chunk, crc)
        return [file.tell(), crc]
