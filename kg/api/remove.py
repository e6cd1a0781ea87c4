"""The `remove` command, which takes acts, target files and pairs out of a graph."""

import time
from collections.abc import Iterable
from contextlib import suppress
from copy import replace
from pathlib import Path

from kg.core.types import (
    DEFAULT_GRAPH_DIRECTORY,
    PathArgument,
    PathArguments,
    ProgressCallback,
    ignore_progress,
    to_paths,
)
from kg.pipeline.context import BuildContext, open_build_context
from kg.pipeline.planner import plan_pairs
from kg.pipeline.summary import BuildSummary
from kg.pipeline.updater import update_graph
from kg.storage.act_lookup import find_act_entries, select_act_entries
from kg.storage.errors import DamagedGraphError
from kg.storage.graph_directory import GraphDirectory
from kg.storage.manifest import Manifest
from kg.storage.records import ActRecord
from legislation.errors import InputError
from legislation.text.messages import format_truncated_list


def remove(
    acts: str | Iterable[str] = (),
    *,
    graph: PathArgument = DEFAULT_GRAPH_DIRECTORY,
    targets: PathArguments = (),
    pairs: Iterable[tuple[PathArgument, PathArgument]] = (),
    progress: ProgressCallback = ignore_progress,
) -> BuildSummary:
    """Remove acts, target files and pairs from a graph. Citations of a removed act and review decisions remain.

    Args:
        acts: The key, IRI or source path of each act. All its language versions are removed, and stay out of later
            builds until their file changes or is itself one of the `paths` of `build`.
        graph: The graph directory.
        targets: The path or file name of each target file. The file does not have to exist.
        pairs: (directive, national act) pairs that are no longer matched, until `build` gets them as `pairs`.
        progress: Called with the stage name, the completed count, and the total count or None.

    Returns:
        A summary with the totals of the remaining graph.

    Raises:
        InputError: `graph` contains no graph, another build is writing it, or an argument does not identify exactly
            one act, target file or pair of the graph. The published version is unchanged.
    """
    start_time, directory = time.perf_counter(), GraphDirectory(Path(graph))
    directory.require_graph()
    with open_build_context(directory, progress) as context:
        manifest, previous_manifest = context.manifest, context.previous_manifest
        for path in to_paths(targets):
            manifest.targets.pop(_find_target_path(previous_manifest, path), None)
        for directive, act in pairs:
            pair = _find_pair(previous_manifest, str(directive), str(act))
            manifest.pairs = [other for other in manifest.pairs if other != pair]
            manifest.removed_pairs.append(pair)
        names = [acts] if isinstance(acts, str) else acts
        _remove_acts(context, {find_act_entries(name, previous_manifest)[0].iri for name in names})
        update_graph(context)
    context.summary.seconds = time.perf_counter() - start_time
    return context.summary


def _find_target_path(manifest: Manifest, path: Path) -> str:
    if (resolved_path := str(path.resolve())) in manifest.targets:
        return resolved_path
    matching_paths = [other for other in manifest.targets if Path(other).name == str(path)]
    if len(matching_paths) != 1:
        choices = format_truncated_list(matching_paths or list(manifest.targets), 10) or "none"
        raise InputError(f"{path}: does not identify one target file of the graph; it has {choices}")
    return matching_paths[0]


def _find_pair(manifest: Manifest, directive_name: str, act_name: str) -> list[str]:
    pair = [find_act_entries(name, manifest)[0].iri for name in (directive_name, act_name)]
    if not any(
        pair == [directive.iri, act.iri] for directive, act in plan_pairs(select_act_entries(manifest), manifest)
    ):
        raise InputError(f"{directive_name} {act_name}: the graph has no such pair of a directive and an act")
    return pair


def _remove_acts(context: BuildContext, iris: set[str]) -> None:
    manifest = context.manifest
    for source_path, source in context.previous_manifest.sources.items():
        if not (removed_entries := [act.as_read for act in source.acts if act.iri in iris]):
            continue
        checksum = source.checksum
        if not checksum:
            # nomokg 0.1.0 stored the checksum only in the records.
            with suppress(DamagedGraphError):
                checksum = ActRecord.from_json(context.directory.read_object(removed_entries[0].record_name)).checksum
        manifest.sources[source_path] = replace(
            source,
            checksum=checksum,
            acts=[act for act in source.acts if act.iri not in iris],
            removed_acts=[*source.removed_acts, *([act.iri, act.content_digest] for act in removed_entries)],
        )
    manifest.pairs = [pair for pair in manifest.pairs if iris.isdisjoint(pair)]
    manifest.removed_pairs = [pair for pair in manifest.removed_pairs if iris.isdisjoint(pair)]
