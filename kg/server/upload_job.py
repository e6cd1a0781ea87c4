"""Adds an uploaded directive and its national acts to the graph, and compares them."""

import logging
import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kg.api.build import build
from kg.correlation.act_pairs import get_country_code
from kg.inputs.act_files import read_act_files
from kg.inputs.directive_pairs import read_directive, select_national_acts
from legislation.errors import InputError
from legislation.model import Act
from ontology.identifiers import compute_digest

logger = logging.getLogger(__name__)

_UPLOADS_DIRECTORY_NAME = "uploads"


@dataclass
class UploadJob:
    """The state of an upload, which one thread writes and the status page reads.

    Each file is in a subdirectory of its own in `temporary_directory`, which the job deletes.
    """

    graph: Path
    temporary_directory: Path
    directive_path: Path
    act_paths: Sequence[Path]
    progress: tuple[str, int, int | None] = ("Waiting for another upload", 0, None)
    directive_iri: str = ""
    countries: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    is_finished: bool = False

    def __post_init__(self) -> None:
        self._known_paths = [self.directive_path, *self.act_paths]

    def run_job(self) -> None:
        try:
            self._add_files()
        except (InputError, OSError) as error:
            self.errors = [self._shorten_paths(str(error))]
        except Exception:
            logger.exception("error: the upload failed")
            self.errors = ["The upload failed. See the server log."]
        finally:
            shutil.rmtree(self.temporary_directory, ignore_errors=True)
            self.is_finished = True

    def _add_files(self) -> None:
        """Read all files first, so that an unreadable or swapped one leaves the graph unchanged."""
        file_count = len(self.act_paths) + 1
        self._set_progress("Checking files", 0, file_count)
        directive = read_directive(self.directive_path)
        files = []
        for done_count, path in enumerate(self.act_paths, 1):
            self._set_progress("Checking files", done_count, file_count)
            acts = read_act_files(path)
            files.append((path, acts, select_national_acts(acts, directive, path)))

        paths, pairs = [self._store_file(self.directive_path, [directive])], []
        for path, acts, selected_acts in files:
            paths.append(self._store_file(path, acts))
            pairs += [(paths[0], act.iri if acts[1:] else paths[-1]) for act in selected_acts]
        summary = build(paths, graph=self.graph, pairs=pairs, jobs=1, progress=self._set_progress)
        self.notes, self.errors = ([*map(self._shorten_paths, items)] for items in (summary.notes, summary.failures))
        self.directive_iri = directive.iri
        self.countries = sorted({get_country_code(act) for _, _, selected_acts in files for act in selected_acts})

    def _store_file(self, path: Path, acts: Sequence[Act]) -> Path:
        """Copy `path` into the graph directory, where it replaces an earlier upload of the same acts."""
        directory = self.graph / _UPLOADS_DIRECTORY_NAME / compute_digest(*(act.iri + act.language for act in acts))
        if any(known_path.parent == directory for known_path in self._known_paths):
            directory = directory.with_name(f"{directory.name}-{len(self._known_paths)}")
        shutil.rmtree(directory, ignore_errors=True)
        directory.mkdir(parents=True)
        self._known_paths.append(shutil.copyfile(path, directory / path.name))
        return self._known_paths[-1]

    def _set_progress(self, stage: str, done_count: int, total_count: int | None) -> None:
        self.progress = stage, done_count, total_count

    def _shorten_paths(self, message: str) -> str:
        """Reduce the paths in `message` to the file names that the user knows."""
        for path in self._known_paths:
            message = message.replace(f"{path.parent.resolve()}{os.sep}", "").replace(f"{path.parent}{os.sep}", "")
        return message
