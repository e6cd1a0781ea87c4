"""Finds labelled files and reads each with the parser for its format."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from legislation.errors import InputError
from legislation.files import decode_file, decompress_gzip, read_bytes
from ner.datasets.brat import parse_brat
from ner.datasets.conll import parse_conll
from ner.datasets.documents import Document

CONLL_SUFFIXES = (".conll", ".iob", ".iob2", ".bio")
_BYTE_ORDER_MARKS_AND_SPACE = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"


def read_labelled_documents(paths: Iterable[Path]) -> list[Document]:
    """Read the documents in CoNLL files, brat files, and directories of either."""
    paths = list(paths)
    files = dict.fromkeys(file for path in paths for file in _find_labelled_files(path))
    documents = [document for file in files for document in _read_documents(file)]
    if not any(document.spans for document in documents):
        raise InputError(f"{', '.join(map(str, paths)) or 'no file'}: no entity is labelled")
    return documents


def find_files(directory: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """List the non-hidden files under `directory` that have one of `suffixes`, optionally followed by `.gz`."""
    files = [path for path in sorted(directory.rglob("[!.]*")) if has_suffix(path, suffixes) and path.is_file()]
    if not files:
        raise InputError(f"{directory}: the directory has no file with one of the suffixes {', '.join(suffixes)}")
    return files


def has_suffix(path: Path, suffixes: tuple[str, ...]) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(suffixes)


def read_text(path: Path) -> str:
    """Read and decode a file, which may be gzipped or blank."""
    data = decompress_gzip(read_bytes(path), path)
    return decode_file(data, path) if data.strip(_BYTE_ORDER_MARKS_AND_SPACE) else ""


def _find_labelled_files(path: Path) -> list[Path]:
    if path.is_dir():
        return find_files(path, (".ann", *CONLL_SUFFIXES))
    if path.suffix == ".txt" and path.with_suffix(".ann").exists():
        return [path.with_suffix(".ann")]
    return [path]


def _read_documents(path: Path) -> Iterator[Document]:
    content = read_text(path)
    if path.suffix.lower() == ".ann":
        yield parse_brat(read_text(path.with_suffix(".txt")), content, str(path))
    else:
        yield from parse_conll(content, str(path))
