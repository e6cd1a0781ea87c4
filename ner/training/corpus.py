"""Unlabelled training text."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from legislation.text.repair import repair_text
from ner.datasets.conll import parse_conll
from ner.datasets.files import CONLL_SUFFIXES, find_files, has_suffix, read_text

_SUFFIXES = (".txt", ".md", *CONLL_SUFFIXES)


class Corpus:
    """The texts of files and directories, read again on each iteration. The tags of a CoNLL file are ignored."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.files = [file for path in paths for file in (find_files(path, _SUFFIXES) if path.is_dir() else [path])]

    def __iter__(self) -> Iterator[str]:
        for path in self.files:
            text = read_text(path)
            if has_suffix(path, CONLL_SUFFIXES):
                yield from (repair_text(document.text) for document in parse_conll(text, str(path)))
            else:
                yield repair_text(text)
