"""Reads files within a size limit, and decompresses and decodes their content."""

import gzip
import io
import re
import zlib
from pathlib import Path

from legislation.errors import InputError, prefix_errors

MAX_FILE_BYTES = 100 * 2**20
# In chardet, "utf-16" and "utf-32" require a byte order mark.
_UNICODE_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
_LEGACY_ENCODINGS = ("cp1252", "cp1253")
_LEADING_ASCII_LINES = re.compile(rb"(?:[\x01-\x7f]*[\r\n])?")
_BINARY_FILE_MESSAGE = "a binary file, not text, or UTF-16 without a byte order mark"


def read_bytes(path: Path, max_bytes: int = MAX_FILE_BYTES) -> bytes:
    """Return the content of `path`. Raise `InputError` if it is unreadable or larger than `max_bytes`."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or str(error)).lower()}") from error
    check_size(data, path, max_bytes)
    return data


def check_size(data: bytes, name: object, max_bytes: int = MAX_FILE_BYTES) -> None:
    """Raise `InputError` for the file `name` if `data` is larger than `max_bytes`."""
    if len(data) > max_bytes:
        raise InputError(f"{name}: larger than the limit of {max_bytes // 2**20} MB")


def decode_file(data: bytes, name: object) -> str:
    """Return `decode_text(data)`, with the file's `name` as the prefix of any error message."""
    with prefix_errors(name):
        return decode_text(data)


def decode_text(data: bytes, declared_encoding: str | None = None) -> str:
    """Return the text of `data`, which is in a Unicode encoding, or else in `declared_encoding` if that is given.

    Raise `InputError` if `data` is binary or empty, or has a byte that is invalid in its encoding.
    """
    import chardet

    encodings = (*_UNICODE_ENCODINGS, *([declared_encoding] if declared_encoding else _LEGACY_ENCODINGS))
    # chardet scores only the start of its input, and ASCII lines are the same in every candidate encoding.
    sample = data[_LEADING_ASCII_LINES.match(data).end() :] or data  # type: ignore[union-attr]
    try:
        encoding = chardet.detect(
            sample, max_bytes=len(data) + 1, include_encodings=encodings, no_match_encoding="utf-8", compat_names=False
        )["encoding"]
    except ValueError as error:
        raise InputError(f"the declared encoding {declared_encoding!r} is unknown") from error
    if encoding is None:
        raise InputError(_BINARY_FILE_MESSAGE)
    if not (declared_encoding or encoding.startswith("utf")):
        _reject_damaged_utf8(data)
    return decode_strictly(data, encoding)


def decode_strictly(data: bytes, encoding: str = "utf-8") -> str:
    """Decode `data` and remove a byte order mark. Raise `InputError` if it is binary, empty or invalid."""
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise InputError(_describe_invalid_byte(error)) from error
    if "\0" in text[:4096]:
        raise InputError(_BINARY_FILE_MESSAGE)
    if not text.strip():
        raise InputError("the file is empty")
    return text


def _reject_damaged_utf8(data: bytes) -> None:
    """Raise `InputError` if `data` is UTF-8 with a few invalid bytes, which a legacy encoding would garble."""
    valid_text = data.decode("utf-8", "ignore")
    invalid_byte_count = len(data) - len(valid_text.encode())
    if len(valid_text) - len(valid_text.encode("ascii", "ignore")) >= invalid_byte_count:
        decode_strictly(data)


def _describe_invalid_byte(error: UnicodeDecodeError) -> str:
    line_number = error.object.count(b"\n", 0, error.start) + 1
    encoding = "in its encoding" if error.encoding == "charmap" else error.encoding.upper()
    return (
        f"byte 0x{error.object[error.start]:02X} at offset {error.start} (line {line_number}) is not valid {encoding}; "
        "correct it, or save the file as UTF-8"
    )


def decompress_gzip(data: bytes, name: object, max_bytes: int = MAX_FILE_BYTES) -> bytes:
    """Return the decompressed content of `data` if it is in gzip format, or else `data` unchanged."""
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(max_bytes + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name}: a damaged gzip file") from error
    check_size(content, name, max_bytes)
    return content
