"""Determines the parts of a manifest, builds the missing ones, and publishes the new version."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from kg.core.code_fingerprints import get_matching_fingerprint
from kg.pipeline.annotation_tasks import AnnotationSettings, build_act_part, build_places_part
from kg.pipeline.context import BuildContext
from kg.pipeline.matching_tasks import build_pair_part, compute_pair_part_name
from kg.pipeline.pair_parts import find_outdated_parts, is_comparable
from kg.pipeline.planner import collect_source_notes, plan_pairs, resolve_cited_acts
from kg.storage.act_lookup import select_act_entries
from kg.storage.manifest import ActEntry
from kg.storage.parts import SerializedPart, read_item_count
from kg.storage.version_publisher import publish_decisions, publish_version
from legislation.errors import InputError
from similarity.encoder.sentence_encoder import find_local_encoder

logger = logging.getLogger(__name__)

_MIN_PARALLEL_CHARACTER_COUNT = 1_000_000


class _PartTask(NamedTuple):
    """`build_part` takes the compressed record of each of `acts`, and then the shared files."""

    acts: tuple[ActEntry, ...]
    build_part: Callable[..., SerializedPart]

    @property
    def text_length(self) -> int:
        return sum(act.text_length for act in self.acts)


def build_graph(context: BuildContext) -> None:
    """Set `context.manifest.parts`, publish a new version if anything changed, and set the summary's totals."""
    directory, manifest, summary = context.directory, context.manifest, context.summary
    acts = select_act_entries(manifest)
    summary.notes += collect_source_notes(manifest, context.changed_paths)
    manifest.private_persons = bool(manifest.private_persons)
    tasks = _plan_part_tasks(context, acts)
    manifest.parts = {name: count for name in tasks if (count := _find_item_count(context, name)) is not None}
    manifest.matching_fingerprints = [get_matching_fingerprint()]
    _replace_pairs_without_encoder(context, tasks)

    version = directory.find_current_version()
    is_unchanged = manifest == context.previous_manifest and len(manifest.parts) == len(tasks)
    if version and is_unchanged and not context.is_repairing:
        # The decision log may have been edited or replaced.
        publish_decisions(directory)
    elif version or acts:
        _build_and_publish(context, tasks)

    match_counts = [manifest.parts[name] for name, task in tasks.items() if len(task.acts) == 2]
    summary.acts, summary.pairs = len({entry.iri for entry in acts}), len(match_counts)
    summary.matches = sum(match_counts)
    summary.references = sum(manifest.parts.values()) - summary.matches


def _build_and_publish(context: BuildContext, tasks: dict[str, _PartTask]) -> None:
    directory, manifest, progress = context.directory, context.manifest, context.progress
    # Start the largest tasks first, so that the build does not end with one worker on a long task.
    pending = sorted((tasks[name] for name in tasks.keys() - manifest.parts), key=lambda task: -task.text_length)
    logger.info("Building %d of %d parts", len(pending), len(tasks))
    read_record = directory.read_compressed_object
    sized_tasks = (
        (task.text_length, partial(task.build_part, *(read_record(act.record_name) for act in task.acts)))
        for task in pending
    )
    with publish_version(
        directory, context.previous_manifest, manifest, tasks.keys(), progress, can_reuse_store=not context.is_repairing
    ) as load_part:
        for name in manifest.parts:
            load_part(name)
        for built_count, part in enumerate(context.runner.run_tasks(sized_tasks, _MIN_PARALLEL_CHARACTER_COUNT), 1):
            directory.write_compressed_object(part.name, part.content)
            manifest.parts[part.name] = part.item_count
            load_part(part.name)
            progress("Recognising, linking and matching", built_count, len(pending))


def _plan_part_tasks(context: BuildContext, acts: list[ActEntry]) -> dict[str, _PartTask]:
    """Return the task for each part that the graph needs, keyed by part name."""
    manifest = context.manifest
    target_names, model_names = tuple(sorted(set(manifest.targets.values()))), tuple(sorted(manifest.models.items()))
    settings = AnnotationSettings(
        manifest.base_iri, manifest.matcher, target_names, model_names, bool(manifest.private_persons)
    )
    tasks = {}
    for entry, cited_acts in resolve_cited_acts(acts):
        name = settings.compute_act_part_name(entry, cited_acts)
        tasks[name] = _PartTask((entry,), partial(build_act_part, settings, entry, cited_acts))
    for pair in filter(partial(is_comparable, context), plan_pairs(acts, manifest)):
        name = compute_pair_part_name(manifest.base_iri, *pair, get_matching_fingerprint())
        tasks[name] = _PartTask(pair, partial(build_pair_part, manifest.base_iri, name))
    if target_names and acts:
        tasks[settings.compute_places_part_name()] = _PartTask((), partial(build_places_part, settings))
    return tasks


def _replace_pairs_without_encoder(context: BuildContext, tasks: dict[str, _PartTask]) -> None:
    """Without an encoder, replace each unbuilt pair in two languages by its earlier part, or else remove it."""
    manifest = context.manifest
    names = [
        name
        for name, task in tasks.items()
        if len({act.language for act in task.acts}) > 1 and name not in manifest.parts
    ]
    if not names or find_local_encoder():
        return
    pairs = [(directive, act) for directive, act in (tasks.pop(name).acts for name in names)]
    for name, pair in find_outdated_parts(context, pairs).items():
        tasks[name] = _PartTask(pair, partial(build_pair_part, manifest.base_iri, name))
        manifest.parts[name] = context.previous_manifest.parts[name]


def _find_item_count(context: BuildContext, part_name: str) -> int | None:
    """Return the reference or match count of a stored part, or None if the part must be built."""
    if part_name in context.previous_manifest.parts:
        return context.previous_manifest.parts[part_name] if context.is_object_intact(part_name) else None
    # An interrupted build may have stored this part, and it may be corrupt.
    with suppress(InputError):
        return read_item_count(context.directory, part_name)
    return None
