"""Files that the server derives from a graph on first use, such as the dump and the search index."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from starlette.responses import Response

from kg.storage.snapshot import Snapshot
from ontology.identifiers import compute_digest

# The previous file is retained too, for a download that is about to start.
_RETAINED_FILE_COUNT = 2


@dataclass(frozen=True)
class DerivedFile:
    """`includes_decisions` is true if the file changes with review decisions, and not only with builds."""

    name: str
    writer: Callable[[Snapshot, Path], None]
    includes_decisions: bool = True

    def require_path(self, snapshot: Snapshot, directory: Path) -> Path:
        """Return the file's path for `snapshot`, or raise `DerivedFileMissingError` if it has not been built."""
        if not (path := self._get_path(snapshot, directory)).exists():
            raise DerivedFileMissingError(self)
        return path

    def build_file(self, directory: Path, snapshot: Snapshot) -> Response:
        """Write the file unless it exists. This is a worker job, so it returns an empty response."""
        if not (path := self._get_path(snapshot, directory)).exists():
            # The system may delete the temporary directory of a server that runs for weeks.
            directory.mkdir(mode=0o700, exist_ok=True)
            partial_path = directory / f"partial.{self.name}"
            partial_path.unlink(missing_ok=True)
            self.writer(snapshot, partial_path)
            partial_path.replace(path)
            paths = sorted(directory.glob(f"*-{self.name}"), key=lambda file: file.stat().st_mtime_ns)
            for outdated_path in paths[:-_RETAINED_FILE_COUNT]:
                outdated_path.unlink()
        return Response()

    def _get_path(self, snapshot: Snapshot, directory: Path) -> Path:
        version = snapshot.version.name if self.includes_decisions else ""
        return directory / f"{compute_digest(repr(snapshot.build_signature), version)}-{self.name}"


class DerivedFileMissingError(Exception):
    """A job needs `file`. The dispatcher builds it, outside the request's limits, and retries the job."""

    def __init__(self, file: DerivedFile) -> None:
        super().__init__(file)
        self.file = file
