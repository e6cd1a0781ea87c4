"""Reads every file of a graph version to find the damaged ones, for `validate` and for a repair."""

from collections.abc import Iterator
from pathlib import Path

from kg.storage.checksums import find_damaged_files
from kg.storage.decision_log import read_log_entries
from kg.storage.errors import DamagedGraphError
from kg.storage.graph_directory import GraphDirectory
from kg.storage.snapshot import Snapshot
from legislation.errors import InputError


def find_storage_problems(directory: GraphDirectory, version: Path) -> set[str]:
    """Return a message with the remedy for each damaged file of `version`, its objects and the decision log."""
    problems = {str(DamagedGraphError.from_path(path)) for path in find_damaged_files(version)}
    for read_file in (
        lambda: problems.update(_find_object_problems(directory, version)),
        lambda: Snapshot(directory, version).decision_triples,
        lambda: read_log_entries(directory),
    ):
        try:
            read_file()
        except InputError as error:
            problems.add(str(error))
    return problems


def _find_object_problems(directory: GraphDirectory, version: Path) -> Iterator[str]:
    for name in directory.read_manifest(version).object_names:
        if not directory.is_object_intact(name):
            yield str(DamagedGraphError.from_path(directory.get_object_path(name)))
