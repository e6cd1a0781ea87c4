"""The `build` command, which changes a graph's inputs and publishes a new version."""

import re
import time
from collections.abc import Iterable
from functools import partial
from hashlib import sha256
from pathlib import Path

from pyoxigraph import NamedNode

from kg.core.types import (
    DEFAULT_GRAPH_DIRECTORY,
    PathArgument,
    PathArguments,
    ProgressCallback,
    ignore_progress,
    to_paths,
)
from kg.correlation.outdated_reviews import describe_outdated_reviews
from kg.inputs.ner_models import read_model_files
from kg.pipeline.context import BuildContext, open_build_context
from kg.pipeline.repair import compute_target_name
from kg.pipeline.source_presence import is_source_missing
from kg.pipeline.source_scanner import merge_options, read_sources
from kg.pipeline.summary import BuildSummary
from kg.pipeline.updater import update_graph
from kg.storage.act_lookup import find_act_entries
from kg.storage.graph_directory import GraphDirectory
from kg.storage.snapshot import open_snapshot
from legislation.errors import InputError, UsageError
from legislation.files import read_bytes
from linking.string_matching.measures import parse_matcher
from linking.targets.file_reader import MAX_TARGET_FILE_BYTES
from linking.targets.target_set import TargetSet
from similarity.encoder.coverage import describe_unsupported_language
from similarity.encoder.sentence_encoder import require_local_encoder


def build(
    paths: PathArguments,
    *,
    graph: PathArgument = DEFAULT_GRAPH_DIRECTORY,
    targets: PathArguments = (),
    pairs: Iterable[tuple[PathArgument, PathArgument]] = (),
    base_iri: str | None = None,
    matcher: str | None = None,
    models: PathArguments = (),
    private_persons: bool | None = None,
    language: str | None = None,
    jurisdiction: str | None = None,
    key: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    repair: bool = False,
    progress: ProgressCallback = ignore_progress,
) -> BuildSummary:
    """Add the acts in files, directories and archives to a graph, or replace them if they have changed.

    The graph stores `targets`, `pairs`, `base_iri`, `matcher`, `models` and `private_persons`, and later builds reuse
    them. It stores `language`, `jurisdiction` and `key` for each file; the value "auto" deletes a stored one.

    Args:
        paths: The source files, directories and archives. If empty, the graph is rebuilt from its stored texts.
        graph: The graph directory. It is created if it does not exist.
        targets: Files that list the persons, organizations and places to which mentions are linked.
        pairs: (directive, national act) pairs to match in addition to the declared ones. Each act is given by its
            key, IRI or source path.
        base_iri: The HTTP or HTTPS base of the IRIs that nomokg mints.
        matcher: The string matcher for entity linking, as in the `--matcher` option.
        models: NER model files from `train_ner`, at most one for each language.
        private_persons: Whether an unlinked person who neither signed the act nor is named with an office gets an
            entity and references. If None, the stored setting applies, which is initially false.
        language: The language code of the acts, instead of the detected one.
        jurisdiction: The jurisdiction code of the acts, instead of the detected one.
        key: The key of the act, such as `gr/law/2014/4261`. It requires exactly one file in `paths`.
        jobs: The number of worker processes. The default is one for each core.
        scheduler: The address of a Dask scheduler that runs the tasks instead of local processes.
        repair: Whether to check every stored file, recreate the damaged ones, and load a new store.
        progress: Called with the stage name, the completed count, and the total count or None.

    Returns:
        The build summary. An unreadable file or an invalid pair is listed in its `failures`, and the rest is built.

    Raises:
        UsageError: An argument is invalid.
        InputError: A target file, a model, the graph directory or the cluster cannot be used. The published
            version is unchanged.
        OSError: Writing failed, or a worker process died. The published version is unchanged.
    """
    start_time = time.perf_counter()
    source_paths, arguments = to_paths(paths), {"language": language, "jurisdiction": jurisdiction, "key": key}
    options = {name: value for name, value in arguments.items() if value is not None}
    if "key" in merge_options({}, options) and (len(source_paths) != 1 or source_paths[0].is_dir()):
        raise UsageError(f"key {key!r} identifies one act, so it requires exactly one file")
    if matcher:
        parse_matcher(matcher)
    base_iri = base_iri and _normalize_base_iri(base_iri)
    target_files = {path: read_bytes(path, MAX_TARGET_FILE_BYTES) for path in to_paths(targets)}
    model_files = read_model_files(models)
    directory = GraphDirectory(Path(graph))
    if repair and not source_paths:
        directory.require_graph()
    # Parse the target files now, so that an invalid new one is reported before anything is written.
    if not all(directory.has_object(compute_target_name(*item)) for item in target_files.items()):
        TargetSet(target_files.items())

    with open_build_context(directory, progress, jobs, scheduler, is_repairing=repair) as context:
        manifest = context.manifest
        manifest.base_iri = base_iri or manifest.base_iri
        manifest.matcher = matcher.strip().lower() if matcher else manifest.matcher
        if private_persons is not None:
            manifest.private_persons = private_persons
        _add_targets(context, target_files)
        for language_code, (_, data) in model_files.items():
            manifest.models[language_code] = f"model-{sha256(data).hexdigest()[:20]}.onnx"
            directory.write_object(manifest.models[language_code], data)
        read_sources(context, source_paths, options)
        update_graph(context, partial(_add_pairs, [(str(directive), str(act)) for directive, act in pairs]))
    if directory.decision_log_path.exists() and directory.find_current_version():
        with open_snapshot(graph) as snapshot:
            context.summary.notes += describe_outdated_reviews(snapshot)
    context.summary.seconds = time.perf_counter() - start_time
    return context.summary


def _add_targets(context: BuildContext, target_files: dict[Path, bytes]) -> None:
    """Store `target_files` and list them in `manifest.targets`.

    Replace an entry with the same path, or with the same file name if its path no longer exists.
    """
    targets, file_names = context.manifest.targets, {path.name for path in target_files}
    for old_path in [path for path in targets if Path(path).name in file_names and is_source_missing(path)]:
        del targets[old_path]
    for path, data in target_files.items():
        targets[str(path.resolve())] = name = compute_target_name(path, data)
        if not context.directory.is_object_intact(name):
            context.directory.write_object(name, data)


def _add_pairs(pairs: list[tuple[str, str]], context: BuildContext) -> None:
    for directive_name, act_name in pairs:
        _add_pair(context, directive_name, act_name)


def _add_pair(context: BuildContext, directive_name: str, act_name: str) -> None:
    """Add a pair to `manifest.pairs`, or record in the summary's `failures` why it cannot be matched."""
    manifest = context.manifest
    try:
        directive, act = (find_act_entries(name, manifest) for name in (directive_name, act_name))
        if act[0].is_directive or not (directive[0].is_directive or directive[0].is_local):
            raise InputError("a pair must be a directive followed by a national act")
        if {entry.language for entry in act}.isdisjoint(entry.language for entry in directive):
            if reason := describe_unsupported_language(directive[0].language, *(entry.language for entry in act)):
                raise InputError(reason)
            require_local_encoder()
    except InputError as error:
        context.summary.failures.append(f"pair {directive_name} {act_name}: {error}")
        return
    if (pair := [directive[0].iri, act[0].iri]) not in manifest.pairs:
        manifest.pairs = sorted([*manifest.pairs, pair])
    manifest.removed_pairs = [other for other in manifest.removed_pairs if other != pair]


def _normalize_base_iri(iri: str) -> str:
    """Return `iri` with a trailing slash. Raise `UsageError` unless it is an HTTP(S) IRI without query or fragment."""
    try:
        if not re.match(r"https?://[^/?#]+[^?#]*$", NamedNode(iri).value):
            raise ValueError(iri)
    except ValueError as error:
        raise UsageError(f"{iri!r} is not a base IRI such as https://example.org/law/") from error
    return iri.removesuffix("/") + "/"
