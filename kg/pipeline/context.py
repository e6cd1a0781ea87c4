"""The state that the stages of one build share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial

from kg.core.types import ProgressCallback
from kg.executors.protocol import SharedFiles
from kg.executors.task_runner import TaskRunner
from kg.pipeline.summary import BuildSummary
from kg.storage.checksums import MANIFEST_FILE_NAME
from kg.storage.graph_directory import GraphDirectory, get_file_signature
from kg.storage.manifest import Manifest


@dataclass(frozen=True)
class BuildContext:
    """One build. The stages update `manifest`, `summary` and the path sets; `previous_manifest` is read-only."""

    directory: GraphDirectory
    previous_manifest: Manifest
    manifest: Manifest
    runner: TaskRunner
    create_runner: Callable[[], TaskRunner]
    progress: ProgressCallback
    # Whether every stored file is checked, and the store is recreated.
    is_repairing: bool = False
    summary: BuildSummary = field(default_factory=BuildSummary)
    # The keys of `manifest.sources` for the files that this build has read.
    changed_paths: set[str] = field(default_factory=set)
    # The source paths that this build has found, changed or not.
    scanned_paths: set[str] = field(default_factory=set)

    @cached_property
    def verified_time(self) -> int:
        """The time of the last build in nanoseconds, or 0 in a repair. Files that are older are assumed intact."""
        version = None if self.is_repairing else self.directory.find_current_version()
        signature = get_file_signature(version / MANIFEST_FILE_NAME) if version else ()
        return signature[1] if signature else 0

    def is_object_intact(self, name: str) -> bool:
        return self.directory.is_object_intact(name, self.verified_time)


@contextmanager
def open_build_context(
    directory: GraphDirectory,
    progress: ProgressCallback,
    jobs: int | None = None,
    scheduler: str | None = None,
    *,
    is_repairing: bool = False,
) -> Iterator[BuildContext]:
    """Start a task runner, lock `directory` for writing, and yield a context with a copy of its manifest."""

    def load_shared_files() -> SharedFiles:
        return {name: directory.read_object(name) for name in manifest.shared_file_names}

    create_runner = partial(TaskRunner, jobs, scheduler, load_shared_files)
    # The runner starts first, so that an unreachable scheduler does not leave an empty graph directory.
    with create_runner() as runner, directory.acquire_write_lock():
        previous_manifest = directory.read_manifest()
        manifest = previous_manifest.copy()
        yield BuildContext(directory, previous_manifest, manifest, runner, create_runner, progress, is_repairing)
