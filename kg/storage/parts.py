"""The format of a part, a file of N-Triples. The store is the union of a graph's parts.

The first line is a comment with the part's reference or match count, and a hash of each line that another part may also
contain. The hashes determine which triples of a removed part must stay in the store. The line ends with its own CRC-32,
because it is read without the rest of the file.
"""

import base64
import zlib
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import batched
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kg.rdf.triples import TripleBuffer
from kg.storage.graph_directory import GraphDirectory, compress_object

_HEADER_BATCH_SIZE = 500


class SerializedPart(NamedTuple):
    """A part's object name, its reference or match count, and its compressed content."""

    name: str
    item_count: int
    content: bytes


def serialize_part(name: str, triples: TripleBuffer, item_count: int) -> SerializedPart:
    shared, exclusive = (text.encode() for text in triples.serialize_sections())
    hashes = base64.b64encode(_hash_lines(shared.splitlines()).tobytes())
    header = b"#%d %s" % (item_count, hashes)
    content = b"%s %d\n%s%s" % (header, zlib.crc32(header), shared, exclusive)
    return SerializedPart(name, item_count, compress_object(content))


def read_item_count(directory: GraphDirectory, part_name: str) -> int:
    """Return a part's reference or match count. Raise `InputError` if the part is missing or corrupt."""
    return int(directory.read_object(part_name).partition(b" ")[0].removeprefix(b"#"))


def find_exclusive_triples(directory: GraphDirectory, removed_parts: Iterable[str], kept_parts: Iterable[str]) -> bytes:
    """Return the N-Triples lines that are in `removed_parts` and in none of `kept_parts`."""
    lines = list({line for part_name in removed_parts for line in directory.read_object(part_name).splitlines()[1:]})
    hashes = _hash_lines(lines)
    order, is_shared = np.argsort(hashes), np.zeros(len(lines), bool)
    for kept_hashes in _read_shared_hashes(directory, kept_parts) if lines else ():
        indices = order[hashes.searchsorted(kept_hashes, sorter=order).clip(max=len(hashes) - 1)]
        is_shared[indices[hashes[indices] == kept_hashes]] = True
    return b"\n".join(line for line, is_kept in zip(lines, is_shared, strict=True) if not is_kept)


def _read_shared_hashes(directory: GraphDirectory, part_names: Iterable[str]) -> Iterator[NDArray[np.uint64]]:
    for batch in batched(part_names, _HEADER_BATCH_SIZE, strict=False):
        yield np.frombuffer(b"".join(_read_header_hashes(directory, part_name) for part_name in batch), "<u8")


def _read_header_hashes(directory: GraphDirectory, part_name: str) -> bytes:
    header, _, checksum = directory.read_object_header(part_name).rpartition(b" ")
    if checksum != b"%d\n" % zlib.crc32(header):
        # The part is corrupt, which reading it reports, or nomokg 0.1.0 wrote it without a header checksum.
        header = directory.read_object(part_name).partition(b"\n")[0]
    return base64.b64decode(header.split(b" ")[1])


def _hash_lines(lines: list[bytes]) -> NDArray[np.uint64]:
    return np.frombuffer(b"".join([blake2b(line, digest_size=8).digest() for line in lines]), "<u8")
