"""Finds the files to read: those given explicitly, and those in directories and archives."""

import io
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import IO

from legislation.errors import InputError
from legislation.files import MAX_FILE_BYTES, read_bytes
from legislation.formats import formex
from legislation.formats.detection import HEAD_BYTES, decode_ascii_head, detect_format
from legislation.reader.archives import ExtractionQuota, iterate_members
from legislation.text.messages import format_count, format_truncated_list

logger = logging.getLogger(__name__)

MAX_ARCHIVE_DEPTH = 3
_TEXT_SUFFIXES = ("", ".txt", ".md", ".markdown", ".text")
# An unreadable file with one of these suffixes is an error; any other unrecognised file is skipped.
_ACT_SUFFIXES = (*_TEXT_SUFFIXES, ".xml", ".html", ".htm", ".xhtml", ".pdf", ".docx", ".doc", ".rtf")
_ACT_FORMATS = ("pdf", "docx", "formex", "akn", "irish", "html")


@dataclass(frozen=True)
class SourceFile:
    """The content of a file, or of an archive member.

    Attributes:
        source_path: The resolved path, which is the same however the file was specified.
        display_path: The path to show in messages.
        data: The content of the file.
        companions: The contents of the other files of a Formex act.
    """

    source_path: str
    display_path: str
    data: bytes
    companions: tuple[bytes, ...] = ()

    @property
    def name(self) -> str:
        return Path(self.display_path).name.encode(errors="replace").decode()


@dataclass
class SourceFinder:
    """Yields each source file once, and appends a message to `failures` for each that cannot be opened."""

    failures: list[str] = field(default_factory=list)
    # Selects the directories that are not searched.
    is_excluded_directory: Callable[[Path], bool] = lambda _: False
    _skipped_names: list[str] = field(default_factory=list)
    _seen_paths: set[str] = field(default_factory=set)
    # For each directory that was scanned, the files of each Formex act.
    _formex_files: dict[Path, dict[object, list[Path]]] = field(default_factory=dict)

    def find_sources(self, paths: Iterable[Path]) -> Iterator[SourceFile]:
        """Yield the source files in `paths`, which are files, directories or archives."""
        source_count = 0
        for path in paths:
            is_directory, previous_count = path.is_dir(), source_count + len(self.failures)
            for file in _list_files(path, self.is_excluded_directory) if is_directory else [path]:
                source_count += str(file.resolve()) in self._seen_paths
                try:
                    for source in self._read_path(file, is_explicit=not is_directory):
                        source_count += 1
                        yield source
                except InputError as error:
                    self.failures.append(str(error))
            # A shell glob passes a journal's table of contents along with its acts.
            if source_count + len(self.failures) == previous_count and not (
                source_count and detect_format(_read_file_prefix(path)) == "contents"
            ):
                self.failures.append(f"{path}: it holds no act in a format that can be read")

    def extract_sources(self, data: bytes, name: str) -> Iterator[SourceFile]:
        """Yield the source files in `data` if it is an archive, or else `data` itself."""
        if detect_format(data) != "archive":
            return iter([SourceFile(name, name, data)])
        return self._read_archive(io.BytesIO(data), name, name, ExtractionQuota.from_archive_size(len(data)), 1)

    @property
    def notes(self) -> list[str]:
        names, file_count = self._skipped_names, format_count(len(self._skipped_names), "file")
        return [f"{file_count} of other kinds left out: {format_truncated_list(names)}"] if names else []

    def _read_path(self, path: Path, *, is_explicit: bool) -> Iterator[SourceFile]:
        if (source_path := str(path.resolve())) in self._seen_paths:
            return
        self._seen_paths.add(source_path)
        if not path.is_file():
            # A pipe can be read only once.
            yield from self.extract_sources(read_bytes(path), str(path))
            return
        prefix = _read_file_prefix(path)
        file_format = detect_format(prefix)
        if file_format == "archive":
            with path.open("rb") as file:
                quota = ExtractionQuota.from_archive_size(path.stat().st_size)
                yield from self._read_archive(file, source_path, str(path), quota, 1)
        elif file_format == "formex":
            files = self._find_formex_files(path, prefix)
            self._seen_paths.update(str(file.resolve()) for file in files)
            yield _merge_formex_files([SourceFile(str(f.resolve()), str(f), read_bytes(f)) for f in files])
        elif (is_explicit and file_format != "contents") or self._accept_file(path.name, prefix):
            yield SourceFile(source_path, str(path), read_bytes(path))

    def _find_formex_files(self, path: Path, prefix: bytes) -> list[Path]:
        """Return the files of the Formex act that `path` belongs to. Its annexes are in the same directory."""
        if not (act_key := formex.extract_group_key(decode_ascii_head(prefix))):
            return [path]
        if path.parent not in self._formex_files:
            files_by_act = self._formex_files[path.parent] = defaultdict(list)
            for other in sorted(path.parent.iterdir()):
                if other.suffix.lower() in (".xml", "", path.suffix.lower()) and other.is_file():
                    other_prefix = _read_file_prefix(other)
                    if detect_format(other_prefix) == "formex":
                        files_by_act[formex.extract_group_key(decode_ascii_head(other_prefix))].append(other)
        return _deduplicate_parts(path, self._formex_files[path.parent][act_key])

    def _read_archive(
        self, file: IO[bytes], source_path: str, display_path: str, quota: ExtractionQuota, depth: int
    ) -> Iterator[SourceFile]:
        try:
            if depth > MAX_ARCHIVE_DEPTH:
                raise InputError(f"archives are nested more than {MAX_ARCHIVE_DEPTH} deep")
            visible_members = (member for member in iterate_members(file, quota) if not _is_hidden(member[0]))
            for _, directory_members in groupby(visible_members, lambda member: member[0].rpartition("/")[0]):
                files_by_act = defaultdict(list)
                for name, data in directory_members:
                    source = SourceFile(f"{source_path}/{name}".rstrip("/"), f"{display_path}/{name}".rstrip("/"), data)
                    file_format = detect_format(data)
                    if file_format == "archive":
                        paths = source.source_path, source.display_path
                        yield from self._read_archive(io.BytesIO(data), *paths, quota, depth + 1)
                    elif file_format == "formex":
                        files_by_act[formex.extract_group_key(decode_ascii_head(data)) or name].append(source)
                    elif self._accept_file(name, data):
                        yield source
                yield from map(_merge_formex_files, files_by_act.values())
        except InputError as error:
            if depth > 1 and quota.remaining_bytes < 0:
                raise
            self.failures.append(f"{display_path}: {error}")

    def _accept_file(self, name: str, data: bytes) -> bool:
        """Return whether the file may be an act. Record its `name` as skipped if it is of another file type."""
        file_format = detect_format(data)
        if file_format == "contents":
            return False
        if file_format not in _ACT_FORMATS and PurePosixPath(name).suffix.lower() not in _ACT_SUFFIXES:
            logger.debug("%s: skipped, because its format %r is not an act format", name, file_format)
            self._skipped_names.append(name)
            return False
        return True


def _list_files(directory: Path, is_excluded_directory: Callable[[Path], bool]) -> list[Path]:
    paths: list[Path] = []
    for parent, directory_names, file_names in directory.walk():
        directory_names[:] = [
            name for name in directory_names if not (_is_hidden(name) or is_excluded_directory(parent / name))
        ]
        paths += (parent / name for name in file_names if not _is_hidden(name))
    return sorted(path for path in paths if path.is_file())


def _is_hidden(name: str) -> bool:
    """Return whether `name` is a dotfile, a Word lock file, or metadata that macOS adds to an archive."""
    parts = (part for part in PurePosixPath(name).parts if part != "..")
    return any(part.startswith((".", "~$", "__MACOSX")) for part in parts)


def _read_file_prefix(path: Path) -> bytes:
    """Return enough of a file to detect its format. A zip file is read whole, because its index is at the end."""
    try:
        with path.open("rb") as file:
            prefix = file.read(4 * HEAD_BYTES)
            return prefix + file.read(MAX_FILE_BYTES) if prefix.startswith(b"PK") else prefix
    except OSError:
        return b""


def _deduplicate_parts(preferred_path: Path, files: list[Path]) -> list[Path]:
    """Return one of `files` for each part of a Formex act, choosing `preferred_path` over a copy of it."""
    parts: dict[object, Path] = {}
    for file in (preferred_path, *files):
        parts.setdefault(formex.extract_sort_key(decode_ascii_head(_read_file_prefix(file))), file)
    return sorted(parts.values())


def _merge_formex_files(files: list[SourceFile]) -> SourceFile:
    main, *others = sorted(
        files, key=lambda file: (formex.extract_sort_key(decode_ascii_head(file.data)), file.source_path)
    )
    return SourceFile(main.source_path, main.display_path, main.data, tuple(other.data for other in others))
