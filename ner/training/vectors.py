"""Reads and writes word vector files in the word2vec text and binary formats."""

import gzip
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedIOBase
from itertools import takewhile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from legislation.errors import InputError
from legislation.files import decode_file
from ner.datasets.files import has_suffix
from ner.token_forms import normalize_tokens

# Files are sorted by descending word frequency. The limit bounds the size of a model, which embeds its vectors.
MAX_WORD_COUNT = 100_000
_MAX_TEXT_BYTES = 400 * 2**20
_HEADER = re.compile(r"\s*\d+\s+(\d+)\s*")
_UNNORMALIZED_CHARACTER = re.compile("[0-9a-zα-ω]")
_NUMBER = re.compile(r"[-+\d.e]*\d")
_SPACE = re.compile(r"[ \t\u00a0]+")


@dataclass(frozen=True)
class WordVectors:
    """Normalized words, with one row of `table` for each."""

    words: tuple[str, ...]
    table: NDArray[np.float32]

    def truncate_vocabulary(self) -> WordVectors:
        return WordVectors(self.words[:MAX_WORD_COUNT], self.table[:MAX_WORD_COUNT])


def serialize_vectors(vectors: WordVectors) -> Iterator[bytes]:
    """Yield the lines of a file in the word2vec text format."""
    word_count, dimensions = vectors.table.shape
    yield f"{word_count} {dimensions}\n".encode()
    row_format = " %.5g" * dimensions
    for word, row in zip(vectors.words, vectors.table, strict=True):
        yield f"{word}{row_format % tuple(row.tolist())}\n".encode()


def read_vectors(path: Path, language: str) -> WordVectors:
    """Read a word2vec, GloVe or fastText `.vec` file. If words have the same normalized form, keep the first."""
    read_rows = _read_binary_rows if has_suffix(path, (".bin",)) else _read_text_rows
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            pairs = list(read_rows(file, path))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {(getattr(error, 'strerror', '') or str(error)).lower()}") from error
    if not pairs:
        raise InputError(f"{path}: the file has no vectors")
    words = [word.replace("\n", " ") for word, _ in pairs]
    # Normalizing a second time would classify the digit placeholder "D" as English.
    if any(map(_UNNORMALIZED_CHARACTER.search, words)):
        words = normalize_tokens(words, language)
    rows: dict[str, NDArray[np.float32]] = {}
    for word, (_, row) in zip(words, pairs, strict=True):
        rows.setdefault(word, row)
    return WordVectors(tuple(rows), np.array(list(rows.values()))).truncate_vocabulary()


def _read_text_rows(file: BufferedIOBase, path: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    data = file.read(_MAX_TEXT_BYTES) + file.readline(2**20)
    dimensions = 0
    for line_number, line in enumerate(re.split(r"\r*\n|\r", decode_file(data, path)), 1):
        if not line.strip():
            continue
        if not dimensions and (header := _HEADER.fullmatch(line)):
            dimensions = int(header[1])
            continue
        fields = _SPACE.split(line.strip())
        dimensions = dimensions or len(fields) - 1
        try:
            row = np.array(fields[-dimensions:], dtype=np.float32)
            if len(fields) == dimensions and line[0].isspace():
                continue  # The vector of a whitespace token.
            # Some files have words that contain spaces, but such a word does not end in a number.
            has_extra_number = len(fields) > dimensions + 1 and _NUMBER.fullmatch(fields[-dimensions - 1])
            if has_extra_number or len(fields) <= dimensions or not np.isfinite(row).all():
                raise ValueError(line)
        except ValueError as error:
            raise InputError(
                f"{path}, line {line_number}: expected a word and {dimensions or 'its'} numbers"
            ) from error
        yield " ".join(fields[:-dimensions]), row


def _read_binary_rows(file: BufferedIOBase, path: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """Read a header line, then records of a word, a space and little-endian float32 values."""
    try:
        word_count, dimensions = map(int, file.readline(100).split())
        if dimensions < 1:
            raise ValueError(f"dimensions must be 1 or more, got {dimensions}")
        for _ in range(min(word_count, 2 * MAX_WORD_COUNT)):
            word = b"".join(takewhile(b" ".__ne__, iter(lambda: file.read(1), b"")))
            row = np.frombuffer(file.read(4 * dimensions), "<f4", dimensions)
            yield word.decode(errors="replace").lstrip("\n"), row
    except (ValueError, OverflowError, MemoryError) as error:
        raise InputError(f"{path}: not in word2vec's binary format; for a fastText model, use its .vec file") from error
