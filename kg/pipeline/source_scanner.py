"""Reads the new and changed source files of a build, and updates the manifest's sources."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from copy import replace
from functools import partial
from hashlib import sha256
from pathlib import Path

from kg.executors.protocol import Task
from kg.pipeline.context import BuildContext
from kg.pipeline.read_tasks import ReadResult, compute_read_digest, read_source
from kg.pipeline.source_presence import find_containing_file, is_source_missing
from kg.storage.graph_directory import GraphDirectory, is_graph_directory
from kg.storage.manifest import ActEntry, SourceEntry
from legislation.errors import InputError, UsageError
from legislation.reader.overrides import Overrides
from legislation.reader.sources import SourceFile, SourceFinder
from legislation.text.messages import format_count, format_truncated_list

logger = logging.getLogger(__name__)

# Worker processes take about a second to start, and reading this much takes a few seconds.
_MIN_PARALLEL_BYTES = 2_000_000
# A checkpoint stores a file's entry until a manifest contains it, so that an interrupted build can resume.
_CHECKPOINT_NAME = "read-{}.json"
# The option value that deletes the stored value, so that it is detected from the content again.
_DETECT_VALUE = "auto"


def merge_options(stored_options: Mapping[str, str], options: Mapping[str, str]) -> dict[str, str]:
    """Return the arguments for `Overrides`. Raise `UsageError` if `options` themselves are invalid."""
    merged = {name: value for name, value in {**stored_options, **options}.items() if value.lower() != _DETECT_VALUE}
    try:
        Overrides(**merged)
    except UsageError:
        if not stored_options.keys() & {"key", "jurisdiction"}:
            raise
        # A new key replaces a stored jurisdiction that it contradicts, and the reverse.
        return merge_options({name: value for name, value in stored_options.items() if name == "language"}, options)
    return merged


def read_sources(
    context: BuildContext, paths: list[Path], options: Mapping[str, str], only: Collection[str] | None = None
) -> None:
    """Add the files under `paths` to `context.manifest`, and the new or changed ones to `context.changed_paths`.

    A repair sets `only` to the source paths to read. Removed acts then stay out, although `paths` names their files.
    """
    directory, summary = context.directory, context.summary
    finder = SourceFinder(summary.failures, is_excluded_directory=is_graph_directory)
    named_files = set() if only else {path.resolve() for path in paths if path.is_file()}
    scanner = _SourceScanner(context, options, named_files)
    sources = (source for source in finder.find_sources(paths) if not only or source.source_path in only)
    read_tasks = scanner.iter_read_tasks(sources)
    for source_path, entry, records, failure in context.runner.run_tasks(read_tasks, _MIN_PARALLEL_BYTES):
        if failure:
            summary.failures.append(failure)
            continue
        for name, content in records.items():
            directory.write_compressed_object(name, content)
        directory.write_object(_CHECKPOINT_NAME.format(entry.read_digest), entry.to_json().encode())
        scanner.add_entry(source_path, entry, is_changed=True)
        context.progress("Reading files", len(context.changed_paths), None)
    summary.files_read = len(context.changed_paths)
    summary.files_unchanged = len(scanner.unchanged_paths) if only is None else summary.files_unchanged
    summary.failures.sort()
    summary.notes += finder.notes
    if file_names := sorted(scanner.paths_with_removed_acts):
        count, listing = format_count(len(file_names), "file"), format_truncated_list(file_names)
        summary.notes.append(f"removed acts of {count} stay out: {listing}. Build a file by name to add them again")
    logger.info("Read %d source files and skipped %d unchanged ones", summary.files_read, summary.files_unchanged)


class _SourceScanner:
    """Decides which files must be read, and carries each file's options and removed acts over to its new entry."""

    def __init__(self, context: BuildContext, options: Mapping[str, str], named_files: set[Path]) -> None:
        self._context, self._options, self._named_files = context, options, named_files
        self._old_entries = dict(context.manifest.sources)
        self._entry_by_digest = {e.read_digest: e for e in self._old_entries.values() if not e.removed_acts}
        self._paths_by_checksum = defaultdict(list)
        for path, entry in self._old_entries.items():
            self._paths_by_checksum[entry.checksum].append(path)
        # For each scanned file, the previous path and an entry with only the options and the removed acts.
        self._user_settings: dict[str, tuple[str, SourceEntry]] = {}
        self.unchanged_paths: set[str] = set()
        self.paths_with_removed_acts: set[str] = set()

    def iter_read_tasks(self, sources: Iterator[SourceFile]) -> Iterator[tuple[int, Task[ReadResult]]]:
        context = self._context
        for source in sources:
            context.scanned_paths.add(path := source.source_path)
            old_path, settings = self._user_settings[path] = self._find_user_settings(source)
            overrides = Overrides(**settings.options)
            read_digest, old_entry = compute_read_digest(source, overrides), self._old_entries.get(old_path)
            if old_entry and settings.removed_acts and (old_entry.read_digest == read_digest or not old_entry.acts):
                entry: SourceEntry | None = old_entry
            else:
                entry = self._entry_by_digest.get(read_digest)
            if entry and all(context.is_object_intact(name) for act in entry.acts for name in act.record_names):
                self.add_entry(path, entry, is_changed=False)
            elif entry := _load_checkpoint(context.directory, read_digest):
                self.add_entry(path, entry, is_changed=True)
            else:
                yield len(source.data), partial(read_source, source, overrides, read_digest)

    def add_entry(self, source_path: str, entry: SourceEntry, *, is_changed: bool) -> None:
        old_path, settings = self._user_settings[source_path]
        acts = _exclude_removed_acts(entry.acts, settings.removed_acts) if is_changed else entry.acts
        sources = self._context.manifest.sources
        sources.pop(old_path, None)
        sources[source_path] = replace(settings, read_digest=entry.read_digest, acts=acts)
        (self._context.changed_paths if is_changed else self.unchanged_paths).add(source_path)
        if settings.removed_acts:
            self.paths_with_removed_acts.add(source_path)

    def _find_user_settings(self, source: SourceFile) -> tuple[str, SourceEntry]:
        """Return the file's path in the manifest, which differs if it was moved or renamed, and its settings."""
        path, checksum = source.source_path, sha256(source.data).hexdigest()
        candidates = [path] if path in self._old_entries else filter(self._is_moved, self._paths_by_checksum[checksum])
        old_path = next(iter(candidates), path)
        old_entry = self._old_entries.get(old_path)
        # The path of a pipe does not identify its content.
        if not old_entry or (old_entry.checksum != checksum and is_source_missing(path)):
            old_entry = SourceEntry("", [])
        stays_out = (
            old_entry.removed_acts
            and old_entry.checksum == checksum
            and find_containing_file(path) not in self._named_files
        )
        options = merge_options(old_entry.options, self._options)
        return old_path, SourceEntry("", [], checksum, options, old_entry.removed_acts if stays_out else [])

    def _is_moved(self, source_path: str) -> bool:
        return source_path not in self._context.scanned_paths and is_source_missing(source_path)


def _exclude_removed_acts(acts: list[ActEntry], removed_acts: list[list[str]]) -> list[ActEntry]:
    """Identify each removed act by its IRI and text, or by one of them if a new reader has changed the other."""
    excluded_acts: list[ActEntry] = []
    for iri, content_digest in removed_acts:
        same_iri = [act for act in acts if act.iri == iri]
        same_text = [act for act in same_iri or acts if act.content_digest == content_digest]
        excluded_acts += same_text or same_iri
    return [act for act in acts if act not in excluded_acts]


def _load_checkpoint(directory: GraphDirectory, read_digest: str) -> SourceEntry | None:
    """Return the entry that an interrupted build stored for `read_digest`, if it and its records are intact."""
    try:
        entry = SourceEntry.from_json(directory.read_object(_CHECKPOINT_NAME.format(read_digest)).decode())
    except InputError:
        return None
    return entry if all(directory.is_object_intact(act.record_name) for act in entry.acts) else None
