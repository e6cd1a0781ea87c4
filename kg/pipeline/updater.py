"""Runs the stages that follow reading, and runs them again with a repair if they find a damaged file."""

import logging
from collections.abc import Callable
from copy import replace
from functools import partial

from kg.core.code_fingerprints import get_reading_fingerprint
from kg.pipeline.builder import build_graph
from kg.pipeline.conflicts import resolve_conflicts, update_pair_iris
from kg.pipeline.context import BuildContext
from kg.pipeline.read_tasks import derive_source_entry
from kg.pipeline.repair import repair_inputs
from kg.storage.checksums import verify_files
from kg.storage.errors import DamagedGraphError
from legislation.errors import InputError

logger = logging.getLogger(__name__)

_MIN_PARALLEL_CHARACTER_COUNT = 2_000_000

type PairEditor = Callable[[BuildContext], None]


def update_graph(context: BuildContext, edit_pairs: PairEditor = lambda _: None) -> None:
    """Publish `context.manifest`. `edit_pairs` is called when each act has its final key."""
    summary = context.summary
    if context.is_repairing:
        _repair_graph(context, edit_pairs)
    else:
        try:
            _verify_version(context)
            _run_stages(context, edit_pairs)
        except DamagedGraphError as error:
            logger.info("Repairing the graph: %s", error)
            summary.notes.append("a file of the graph was damaged, so all were checked and the store was recreated")
            # The first runner may have pending tasks.
            with context.create_runner() as runner:
                _repair_graph(replace(context, runner=runner, is_repairing=True), edit_pairs)
    summary.notes, summary.failures = (list(dict.fromkeys(items)) for items in (summary.notes, summary.failures))


def _verify_version(context: BuildContext) -> None:
    """Check the small files of the current version, and the large ones that were modified after the last build."""
    directory = context.directory
    if directory.find_current_version():
        with directory.lease_current_version() as version:
            verify_files(version, modified_since=context.verified_time)
    for name in context.manifest.shared_file_names:
        if not context.is_object_intact(name):
            raise DamagedGraphError.from_path(directory.get_object_path(name))


def _repair_graph(context: BuildContext, edit_pairs: PairEditor) -> None:
    problems = repair_inputs(context)
    try:
        _run_stages(context, edit_pairs)
    except DamagedGraphError as error:
        raise InputError(". ".join(problems) or str(error)) from error
    context.summary.failures += problems


def _run_stages(context: BuildContext, edit_pairs: PairEditor) -> None:
    _derive_outdated_entries(context)
    resolve_conflicts(context)
    update_pair_iris(context)
    edit_pairs(context)
    build_graph(context)


def _derive_outdated_entries(context: BuildContext) -> None:
    """If other code derived the manifest's entries, derive them again from the stored records."""
    manifest, read_record = context.manifest, context.directory.read_compressed_object
    if manifest.reading_fingerprint == get_reading_fingerprint():
        return
    outdated_sources = [
        (path, source) for path, source in manifest.sources.items() if path not in context.changed_paths
    ]
    sized_tasks = (
        (
            sum(act.text_length for act in source.acts),
            partial(derive_source_entry, path, source, [read_record(act.as_read.record_name) for act in source.acts]),
        )
        for path, source in outdated_sources
    )
    for count, (path, source) in enumerate(context.runner.run_tasks(sized_tasks, _MIN_PARALLEL_CHARACTER_COUNT), 1):
        manifest.sources[path] = source
        context.progress("Reading stored texts", count, len(outdated_sources))
    manifest.reading_fingerprint = get_reading_fingerprint()
