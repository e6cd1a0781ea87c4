"""Access to the files of a graph directory. docs/development/architecture.md describes the layout."""

import gzip
import json
import logging
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pyoxigraph import Store

from kg.core.atomic_write import open_atomic_writer
from kg.storage.checksums import (
    GZIP_ERRORS,
    MANIFEST_BACKUP_FILE_NAME,
    MANIFEST_FILE_NAME,
    translate_store_errors,
    verify_files,
)
from kg.storage.durability import sync_path, sync_paths
from kg.storage.errors import DamagedGraphError
from kg.storage.leases import acquire_lease
from kg.storage.manifest import Manifest
from legislation.errors import InputError

logger = logging.getLogger(__name__)

FORMAT_VERSION = 2
_GZIP_WBITS = 31
_POINTER_FILE_NAME = "nomokg.json"
_LOCK_FILE_NAME = "nomokg.lock"
_DECISION_LOG_FILE_NAME = "reviews.jsonl"

# Changes whenever a file is modified or replaced.
type FileSignature = tuple[int, ...]


def get_file_signature(path: Path) -> FileSignature:
    """Return the inode, modification time and size of `path`, or an empty tuple if it cannot be accessed."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_mtime_ns, status.st_size


def is_graph_directory(path: Path) -> bool:
    return (path / _POINTER_FILE_NAME).is_file()


@dataclass(frozen=True)
class GraphDirectory:
    """A graph on disk: numbered versions, a pointer to the current one, and a store of gzipped objects.

    An object is an act record, a part, a target file or a model. Its name determines its content.
    """

    path: Path
    # The objects that this process has written and not yet flushed to disk.
    _unsynced_names: set[str] = field(default_factory=set, compare=False, repr=False)

    @property
    def versions_path(self) -> Path:
        return self.path / "versions"

    @property
    def objects_path(self) -> Path:
        return self.path / "objects"

    @property
    def decision_log_path(self) -> Path:
        return self.path / _DECISION_LOG_FILE_NAME

    @cached_property
    def pointer_path(self) -> Path:
        return self.path / _POINTER_FILE_NAME

    def find_current_version(self) -> Path | None:
        """Return the directory of the published version, or None before the first build."""
        try:
            pointer = json.loads(self.pointer_path.read_bytes())
            if "checksum" in pointer and pointer != pointer | _create_pointer(pointer["format"], pointer["version"]):
                raise ValueError("the pointer does not match its checksum")
            if pointer["format"] > FORMAT_VERSION:
                raise InputError(f"{self.path}: created by a newer nomokg; upgrade nomokg to open it")
            return self.versions_path / f"{pointer['version']:06}" if pointer["version"] else None
        except (FileNotFoundError, NotADirectoryError) as error:
            if self.objects_path.is_dir() and self.list_versions():
                raise DamagedGraphError.from_path(self.pointer_path) from error
            return None
        except (ValueError, KeyError, TypeError) as error:
            raise DamagedGraphError.from_path(self.pointer_path) from error

    def set_current_version(self, version: int | None) -> None:
        with open_atomic_writer(self.pointer_path) as file:
            file.write(json.dumps(_create_pointer(FORMAT_VERSION, version)).encode())
        sync_path(self.path)

    def list_versions(self) -> list[Path]:
        """Return the directories of the complete versions, oldest first."""
        return sorted(self.versions_path.glob("[0-9]" * 6))

    def get_current_version(self) -> Path:
        """Return the directory of the published version, or raise `InputError` if there is none."""
        if not (version := self.find_current_version()):
            raise InputError(f"{self.path}: no graph here; create one with `nomokg build`")
        return version

    def require_graph(self) -> None:
        """Raise `InputError` if there is no graph, because the write lock would create one. It may be damaged."""
        with suppress(DamagedGraphError):
            self.get_current_version()

    @contextmanager
    def lease_current_version(self) -> Iterator[Path]:
        """Yield the directory of the published version, and prevent its deletion until the block exits."""
        while True:
            version = self.get_current_version()
            with acquire_lease(version):
                # A writer updates the pointer before it checks for leases. So either it sees this lease,
                # or this check sees the new pointer and retries.
                if version == self.find_current_version():
                    with translate_store_errors(version):
                        yield version
                    return

    def open_store(self, version: Path | None = None) -> Store:
        """Open the store of `version` (default: the published version) read-only."""
        version = version or self.get_current_version()
        # RocksDB opens a store with a truncated log or manifest without an error, and omits the lost triples.
        verify_files(version, "store/")
        try:
            return Store.read_only(str(version / "store"))
        except (OSError, RuntimeError) as error:
            message = f"{self.path}: the store cannot be opened ({error}); run `nomokg build --repair`"
            raise DamagedGraphError(message) from error

    def read_manifest(self, version: Path | None = None) -> Manifest:
        """Read the manifest of `version` (default: the published version). It is empty before the first build.

        If the manifest is damaged, its backup is read instead.
        """
        if not (version := version or self.find_current_version()):
            return Manifest()
        with suppress(DamagedGraphError, FileNotFoundError, ValueError, TypeError):
            verify_files(version, MANIFEST_FILE_NAME)
            return Manifest.from_json((version / MANIFEST_FILE_NAME).read_text(encoding="utf-8"))
        logger.info("Reading the backup of the manifest in %s", version)
        try:
            return Manifest.from_json(decompress_object((version / MANIFEST_BACKUP_FILE_NAME).read_bytes()).decode())
        except (*GZIP_ERRORS, ValueError, TypeError) as error:
            raise InputError(
                f"{version / MANIFEST_FILE_NAME}: missing or corrupt, and has no intact backup; restore it, or build "
                f"the source files into a new directory and copy {_DECISION_LOG_FILE_NAME} there"
            ) from error

    @contextmanager
    def acquire_write_lock(self) -> Iterator[None]:
        """Create the directory if necessary and lock it. Raise `InputError` if another build holds the lock."""
        import filelock

        try:
            self.find_current_version()  # Rejects a newer format before anything is written.
        except DamagedGraphError:
            if not self.versions_path.is_dir():
                raise InputError(f"{self.pointer_path}: is not the file of a nomokg graph") from None
        else:
            if not self.pointer_path.exists() and self.path.exists() and not self._is_empty():
                raise InputError(f"{self.path}: exists and is not a nomokg graph; specify a different directory")
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(self.path / _LOCK_FILE_NAME).acquire(timeout=0)
        except filelock.Timeout as error:
            raise InputError(f"{self.path}: another build is writing this graph") from error
        with lock:
            self._restore_pointer()
            self.objects_path.mkdir(exist_ok=True)
            self.versions_path.mkdir(exist_ok=True)
            yield

    def _restore_pointer(self) -> None:
        """Point a missing or corrupt pointer at the latest version. A version gets its number only when complete."""
        with suppress(DamagedGraphError):
            if self.find_current_version() or self.pointer_path.exists():
                return
        self.set_current_version(max((int(version.name) for version in self.list_versions()), default=None))
        # The parent directory may be writable and not readable.
        with suppress(PermissionError):
            sync_path(self.path.resolve().parent)

    @contextmanager
    def acquire_publish_lock(self) -> Iterator[None]:
        """Lock briefly to record a decision or publish a version. Reviews use this lock and not the write lock.

        A review therefore does not have to wait for a running build to finish.
        """
        import filelock

        with filelock.FileLock(self.versions_path / "switch.lock"):
            yield

    def _is_empty(self) -> bool:
        return self.path.is_dir() and all(
            entry.name in (_LOCK_FILE_NAME, _DECISION_LOG_FILE_NAME) or entry.name.startswith(".")
            for entry in self.path.iterdir()
        )

    def get_object_path(self, name: str) -> Path:
        return self.objects_path / f"{name}.gz"

    def has_object(self, name: str) -> bool:
        return self.get_object_path(name).exists()

    def is_object_intact(self, name: str, modified_since: int = 0) -> bool:
        """Return whether an object exists and passes its CRC. One older than `modified_since` (ns) is not read."""
        if (signature := get_file_signature(self.get_object_path(name))) and signature[1] < modified_since:
            return True
        try:
            self.read_object(name)
        except DamagedGraphError:
            return False
        return True

    def get_object_size(self, name: str) -> int:
        """Return the compressed size of an object in bytes, or 0 if it is missing."""
        return (get_file_signature(self.get_object_path(name)) or (0,))[-1]

    def read_object(self, name: str) -> bytes:
        with self._translate_read_errors(name) as path:
            return decompress_object(path.read_bytes())

    def read_compressed_object(self, name: str) -> bytes:
        """Return an object's compressed content, after checking its integrity."""
        with self._translate_read_errors(name) as path:
            decompress_object(content := path.read_bytes())
        return content

    def read_object_header(self, name: str) -> bytes:
        """Return the first line of an object without decompressing the rest."""
        with self._translate_read_errors(name) as path, gzip.open(path) as file:
            return file.readline()

    @contextmanager
    def _translate_read_errors(self, name: str) -> Iterator[Path]:
        path = self.get_object_path(name)
        try:
            yield path
        except GZIP_ERRORS as error:
            raise DamagedGraphError.from_path(path) from error

    def write_object(self, name: str, data: bytes) -> None:
        self.write_compressed_object(name, compress_object(data))

    def write_compressed_object(self, name: str, content: bytes) -> None:
        with open_atomic_writer(self.get_object_path(name), durable=False) as file:
            file.write(content)
        self._unsynced_names.add(name)

    def sync_objects(self, used_names: set[str], published_names: set[str]) -> None:
        """Flush those of `used_names` that this process wrote or that an interrupted build may have written."""
        names = used_names - (published_names - self._unsynced_names)
        sync_paths([*map(self.get_object_path, names), self.objects_path])
        self._unsynced_names.clear()


def _create_pointer(format_version: int, version: int | None) -> dict[str, int | None]:
    checksum = zlib.crc32(f"{format_version} {version}".encode())
    return {"format": format_version, "version": version, "checksum": checksum}


def compress_object(data: bytes) -> bytes:
    return zlib.compress(data, 1, _GZIP_WBITS)


def decompress_object(content: bytes) -> bytes:
    return zlib.decompress(content, _GZIP_WBITS)
