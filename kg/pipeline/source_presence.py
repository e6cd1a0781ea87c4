"""Determines whether the file that a source path names still exists."""

from pathlib import Path


def find_containing_file(source_path: str) -> Path | None:
    """Return `source_path` if it is a file, or else the archive that contains it, or None if neither exists."""
    path = Path(source_path)
    return next((candidate for candidate in (path, *path.parents) if candidate.is_file()), None)


def is_source_missing(source_path: str) -> bool:
    return find_containing_file(source_path) is None


class SourcePresence:
    """Also knows that a member is missing from an archive, if this build scanned the archive."""

    def __init__(self, scanned_paths: set[str]) -> None:
        self._scanned_paths = scanned_paths
        self._scanned_parents = {parent for path in scanned_paths for parent in Path(path).parents}

    def is_missing(self, source_path: str) -> bool:
        if source_path in self._scanned_paths:
            return False
        file = find_containing_file(source_path)
        return file is None or file in self._scanned_parents
