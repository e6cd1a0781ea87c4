"""Reads the members of a zip, tar or gzip archive in memory, without extracting anything to disk."""

import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from legislation.errors import InputError
from legislation.files import MAX_FILE_BYTES

MAX_ARCHIVE_BYTES = 8 * 2**30
# Legal text compresses about 5 to 1, and XML 10 to 1.
MAX_COMPRESSION_RATIO = 200
_CORRUPTION_ERRORS = (OSError, EOFError, tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error)


@dataclass
class ExtractionQuota:
    """The number of bytes that may still be extracted from an archive and the archives nested in it."""

    remaining_bytes: int

    @classmethod
    def from_archive_size(cls, compressed_bytes: int) -> ExtractionQuota:
        return cls(min(MAX_ARCHIVE_BYTES, max(MAX_FILE_BYTES, MAX_COMPRESSION_RATIO * compressed_bytes)))

    def reserve_bytes(self, name: str, size: int) -> None:
        """Subtract the `size` of the member `name`. Raise `InputError` if the member or the total exceeds its limit."""
        self.remaining_bytes -= size
        if size > MAX_FILE_BYTES:
            raise InputError(f"the archive member {name} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
        if self.remaining_bytes < 0:
            raise InputError(
                f"the archive decompresses to more than the limit of {MAX_ARCHIVE_BYTES // 2**30} GB, "
                f"or of {MAX_COMPRESSION_RATIO} times its own size"
            )


def iterate_members(file: IO[bytes], quota: ExtractionQuota) -> Iterator[tuple[str, bytes]]:
    """Yield (name, content) for each regular file in the archive. A plain gzip file has an empty name."""
    try:
        is_zip = file.read(2) == b"PK"
        file.seek(0)
        yield from _iterate_zip_members(file, quota) if is_zip else _iterate_tar_members(file, quota)
    except RuntimeError as error:
        raise InputError("the archive is encrypted, or uses an unsupported compression method") from error
    except _CORRUPTION_ERRORS as error:
        raise InputError("the archive is corrupt or truncated") from error


def _iterate_zip_members(file: IO[bytes], quota: ExtractionQuota) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(file) as archive:
        entries = sorted(archive.infolist(), key=lambda entry: entry.filename.rpartition("/")[::2])
        # Check all sizes before decompressing; zipfile returns no more bytes than an entry declares.
        for entry in entries:
            quota.reserve_bytes(entry.filename, entry.file_size)
        for entry in entries:
            if not entry.is_dir():
                with archive.open(entry) as member:
                    yield entry.filename, member.read(entry.file_size + 1)


def _iterate_tar_members(file: IO[bytes], quota: ExtractionQuota) -> Iterator[tuple[str, bytes]]:
    is_gzip = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    if is_gzip and not tarfile.is_tarfile(file):
        file.seek(0)
        data = gzip.GzipFile(fileobj=file).read(MAX_FILE_BYTES + 1)
        quota.reserve_bytes("(unnamed)", len(data))
        yield "", data
        return
    with tarfile.open(fileobj=file) as tar:
        for member in tar:
            quota.reserve_bytes(member.name, member.size + tarfile.BLOCKSIZE * (not member.size))
            if member.isfile() and (content := tar.extractfile(member)):
                yield member.name, content.read()
        # tarfile treats truncation between two members as the end of the archive.
        tar.fileobj.seek(tar.offset)  # type: ignore[union-attr,unused-ignore]
        if len(tar.fileobj.read(tarfile.BLOCKSIZE)) < tarfile.BLOCKSIZE:  # type: ignore[union-attr,unused-ignore]
            raise EOFError
