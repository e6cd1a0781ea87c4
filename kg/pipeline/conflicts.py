"""Resolves the conflicts between source files: corrected numbers, shared numbers, and copies in missing files."""

from collections import defaultdict
from copy import replace
from typing import NamedTuple

from kg.pipeline.act_comparison import is_same_act
from kg.pipeline.context import BuildContext
from kg.pipeline.read_tasks import create_act_entry, serialize_record
from kg.pipeline.source_presence import SourcePresence
from kg.storage.act_lookup import group_act_copies
from kg.storage.manifest import ActEntry, Manifest
from kg.storage.records import ActRecord
from legislation.model import Act
from ontology.identifiers import DEFAULT_BASE_IRI, LOCAL_KEY_PREFIX, compute_digest


class _Copy(NamedTuple):
    """An act as it was read, with its position in the manifest."""

    source_path: str
    act_index: int
    entry: ActEntry


def resolve_conflicts(context: BuildContext) -> None:
    """Update `context.manifest.sources`. Only the acts that have several copies cause file system access."""
    presence = SourcePresence(context.scanned_paths)
    _drop_corrected_acts(context, presence)
    for copies in _group_modified_copies(context):
        _assign_keys(context, copies, presence)
    _drop_missing_copies(context, presence)


def _drop_corrected_acts(context: BuildContext, presence: SourcePresence) -> None:
    """Drop each act of a missing file that a newly read file has under another number."""
    sources = context.manifest.sources
    new_entries = {act.content_digest: act for path in sorted(context.changed_paths) for act in sources[path].acts}
    for path, source in list(sources.items()) if new_entries else ():
        for act in source.acts:
            new_entry = new_entries.get(act.content_digest)
            if new_entry and new_entry.as_read.iri != act.as_read.iri and presence.is_missing(path):
                _drop_entry(context.manifest, path, act)
                context.summary.notes.append(f"{new_entry.key} replaces {act.key}, the same text in the missing {path}")


def _group_modified_copies(context: BuildContext) -> list[list[_Copy]]:
    """Group the copies by printed IRI and language. Omit the groups in which no source file has changed."""
    sources, previous_sources = context.manifest.sources, context.previous_manifest.sources
    groups: dict[tuple[str, str], list[_Copy]] = {
        (act.as_read.iri, act.language): []
        for path in sources.keys() | previous_sources.keys()
        if path in context.changed_paths or sources.get(path) != previous_sources.get(path)
        for source in (sources.get(path), previous_sources.get(path))
        for act in (source.acts if source else ())
    }
    for path, source in sources.items() if groups else ():
        for index, act in enumerate(source.acts):
            if (copies := groups.get((act.as_read.iri, act.language))) is not None:
                copies.append(_Copy(path, index, act.as_read))
    return list(groups.values())


def _assign_keys(context: BuildContext, copies: list[_Copy], presence: SourcePresence) -> None:
    """Give the printed key to the copies of the highest-ranked act, and a local key to those of each other act."""
    sources, entries = context.manifest.sources, [copy.entry for copy in copies]
    if len({entry.content_digest for entry in entries}) > 1:

        def rank_copy(copy: _Copy) -> tuple[object, ...]:
            has_key_option = "key" in sources[copy.source_path].options
            is_present = not presence.is_missing(copy.source_path)
            return is_present, has_key_option, copy.entry.text_length, copy.entry.record_name

        copies = sorted(copies, key=rank_copy, reverse=True)
        entries = _separate_acts(context, copies)
    for copy, entry in zip(copies, entries, strict=True):
        source = sources[copy.source_path]
        if source.acts[copy.act_index] != entry:
            acts = [entry if index == copy.act_index else act for index, act in enumerate(source.acts)]
            sources[copy.source_path] = replace(source, acts=acts)


def _separate_acts(context: BuildContext, ranked_copies: list[_Copy]) -> list[ActEntry]:
    """Return the entry for each copy. A copy of any act but the first gets a new record with a local key."""
    entries, act_by_key = [], dict[str, Act]()
    for source_path, _, entry in ranked_copies:
        record = ActRecord.from_json(context.directory.read_object(entry.record_name))
        local_key = LOCAL_KEY_PREFIX + compute_digest(entry.key, entry.content_digest)
        matching_keys = (key for key, act in act_by_key.items() if is_same_act(act, record.act))
        key = next(matching_keys, local_key if act_by_key else entry.key)
        act_by_key.setdefault(key, record.act)
        if key == entry.key:
            entries.append(entry)
            continue
        iri = f"{DEFAULT_BASE_IRI}act/{key}"
        act = replace(record.act, key=key, iri=iri, same_as=None, consolidates=None, consolidates_iri=None)
        record_name, content = serialize_record(replace(record, act=act))
        context.directory.write_compressed_object(record_name, content)
        entries.append(replace(create_act_entry(act, record_name), gaps=entry.gaps, printed_entry=entry))
        context.summary.notes.append(
            f"different acts have the number of {entry.key}: the one in {ranked_copies[0].source_path} keeps that key, "
            f"and the one in {source_path} is {key}. If a number is misprinted, build its file with --key"
        )
    return entries


def _drop_missing_copies(context: BuildContext, presence: SourcePresence) -> None:
    """Drop the copies in missing files of each act that an existing file also has."""
    for copies in group_act_copies(context.manifest):
        missing_copies = [copy for copy in copies if len(copies) > 1 and presence.is_missing(copy[1])]
        if len(missing_copies) < len(copies):
            present_digests = {copy[0].content_digest for copy in copies if copy not in missing_copies}
            for entry, path in missing_copies:
                _drop_entry(context.manifest, path, entry)
                if entry.content_digest not in present_digests:
                    context.summary.notes.append(f"the text of {entry.key} from the missing {path} was replaced")


def _drop_entry(manifest: Manifest, source_path: str, entry: ActEntry) -> None:
    if source := manifest.sources.get(source_path):
        # An empty `read_digest` makes a build read the file again if it reappears.
        source = replace(source, read_digest="", acts=[act for act in source.acts if act != entry])
        if source.acts or source.removed_acts:
            manifest.sources[source_path] = source
        else:
            del manifest.sources[source_path]


def update_pair_iris(context: BuildContext) -> None:
    """Make the pairs that the user added or removed follow an act whose IRI has changed."""
    manifest = context.manifest
    if not (paired_iris := {iri for pair in (*manifest.pairs, *manifest.removed_pairs) for iri in pair}):
        return
    old_iris, current_iris = _index_iris_by_digest(context.previous_manifest), _index_iris_by_digest(manifest)
    new_iris = {
        old_iri: min(added_iris)
        for digest, iris in old_iris.items()
        for old_iri in (iris & paired_iris) - current_iris[digest]
        if len(added_iris := current_iris[digest] - iris) == 1
    }
    for pairs in (manifest.pairs, manifest.removed_pairs):
        pairs[:] = map(list, sorted({tuple(new_iris.get(iri, iri) for iri in pair) for pair in pairs}))


def _index_iris_by_digest(manifest: Manifest) -> dict[str, set[str]]:
    iris_by_digest = defaultdict(set)
    for source in manifest.sources.values():
        for act in source.acts:
            iris_by_digest[act.content_digest].add(act.iri)
    return iris_by_digest
