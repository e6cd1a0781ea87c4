"""`search`: rank the national acts of a graph that may transpose a directive."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kg.core.atomic_write import open_atomic_writer
from kg.core.code_fingerprints import get_matching_fingerprint
from kg.core.types import DEFAULT_GRAPH_DIRECTORY, PathArgument, ProgressCallback, ignore_progress
from kg.inputs.directive_pairs import read_directive
from kg.storage.act_lookup import find_act_entries, select_act_entries
from kg.storage.graph_directory import GraphDirectory
from kg.storage.manifest import ActEntry, Manifest
from kg.storage.records import ActRecord
from legislation.cache_directory import get_cache_directory
from legislation.errors import InputError, UsageError
from legislation.language import get_official_language
from legislation.model import Act
from legislation.text.messages import format_count
from ontology.identifiers import ActId, compute_digest

if TYPE_CHECKING:
    from similarity.search import SearchIndex

logger = logging.getLogger(__name__)


class Hit(NamedTuple):
    """A national act in the result of `search`.

    Attributes:
        act: The key of the act.
        language: The code of the act's language.
        score: The similarity to the directive. Only scores of the same language are comparable.
        declared: True if the act declares that it transposes the directive.
        date: The date of the act in ISO 8601, or None if it is unknown.
        title: The title of the act.
    """

    act: str
    language: str
    score: float
    declared: bool
    date: str | None
    title: str


def search(
    directive: PathArgument,
    *,
    graph: PathArgument = DEFAULT_GRAPH_DIRECTORY,
    limit: int = 10,
    progress: ProgressCallback = ignore_progress,
    report: Callable[[str], None] = print,
) -> list[Hit]:
    """Rank the national acts of a graph that may transpose a directive.

    Args:
        directive: The path of the directive's file, or its key or IRI in the graph.
        graph: The graph directory.
        limit: The maximum number of acts for each language.
        progress: Called with the stage, the completed count, and the total count or None.
        report: Called with each warning, such as a language that is skipped because the encoder is unavailable.

    Returns:
        The highest-scoring acts, ordered by language and then by descending score.

    Raises:
        UsageError: `limit` is less than 1.
        InputError: `directive` is not an EU directive, or the graph has no national act that can be ranked.
    """
    if limit < 1:
        raise UsageError(f"limit must be at least 1, got {limit}")
    from similarity.encoder.coverage import describe_unsupported_language
    from similarity.encoder.sentence_encoder import load_or_download_encoder

    directory = GraphDirectory(Path(graph))
    with directory.lease_current_version() as version:
        manifest = directory.read_manifest(version)
        entries = select_act_entries(manifest)
        versions = _load_directive_versions(directive, directory, manifest, entries)
        first_version = next(iter(versions.values()))
        hits, failures = [], []
        for language, acts in sorted(_group_national_acts(entries).items()):
            name = get_official_language(language).name
            if language not in versions and (reason := describe_unsupported_language(language, first_version.language)):
                failures.append(f"{format_count(len(acts), 'act')} in {name} skipped: {reason}")
                continue
            try:
                encoder = None if language in versions else load_or_download_encoder(progress)
            except InputError as error:
                failures.append(f"{format_count(len(acts), 'act')} in {name} skipped: {error}")
                continue
            if encoder:
                report(f"acts in {name} are ranked much better with the directive's text in {name}")
            index = _load_or_build_index(directory, language, acts, progress)
            scores = index.score_acts(index.build_queries(versions.get(language, first_version), encoder))
            for score, entry in sorted(zip(scores, acts, strict=True), key=lambda item: -item[0])[:limit]:
                act = _load_act(directory, entry)
                is_declared = (first_version.consolidates or first_version.key) in entry.transposes
                date = act.date.isoformat() if act.date else None
                hits.append(Hit(act.key, language, round(float(score), 3), is_declared, date, act.title))
    if not hits:
        raise InputError(failures[0] if failures else f"{directory.path}: has no national acts")
    for failure in failures:
        report(failure)
    return hits


def _group_national_acts(entries: list[ActEntry]) -> dict[str, list[ActEntry]]:
    """Group the entries that are not EU acts by language."""
    national_entries = defaultdict(list)
    for entry in entries:
        act_id = ActId.parse(entry.consolidates or entry.key)
        if not entry.is_directive and not (act_id and act_id.jurisdiction == "EU"):
            national_entries[entry.language].append(entry)
    return national_entries


def _load_directive_versions(
    name: PathArgument, directory: GraphDirectory, manifest: Manifest, entries: list[ActEntry]
) -> dict[str, Act]:
    """Return the directive in each language that the file or the graph provides, by language code."""
    if Path(name).is_file():
        act = read_directive(name)
        versions, iri = {act.language: act}, act.iri
    else:
        entry = find_act_entries(str(name), manifest)[0]
        if not entry.is_directive:
            raise InputError(f"{name}: is not an EU directive")
        versions, iri = {}, entry.iri
    return {entry.language: _load_act(directory, entry) for entry in entries if entry.iri == iri} | versions


def _load_act(directory: GraphDirectory, entry: ActEntry) -> Act:
    return ActRecord.from_json(directory.read_object(entry.record_name)).act


def _load_or_build_index(
    directory: GraphDirectory, language: str, acts: list[ActEntry], progress: ProgressCallback
) -> SearchIndex:
    """Return the index for one graph and language, from the cache unless the acts or the code have changed."""
    from similarity.model_file import ModelFile
    from similarity.search import SearchIndex

    path = get_cache_directory() / f"search-{compute_digest(str(directory.path.resolve()), language)}.npz"
    fingerprint = compute_digest(get_matching_fingerprint(), *(entry.record_name for entry in acts))
    with suppress(InputError):
        if (file := ModelFile.from_path(path)).method == fingerprint:
            return SearchIndex.from_model_file(file)

    def iter_acts() -> Iterator[Act]:
        for done_count, entry in enumerate(acts):
            progress("Indexing acts", done_count, len(acts))
            yield _load_act(directory, entry)

    logger.info("Indexing %d acts in %s", len(acts), path)
    index = SearchIndex.from_acts(iter_acts())
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with open_atomic_writer(path, durable=False) as output_file:
            output_file.write(index.to_model_file(fingerprint).to_bytes())
    return index
