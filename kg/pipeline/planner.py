"""Derives from the manifest alone the cited acts, the pairs to match, and the warnings for the build summary."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from kg.storage.act_lookup import group_act_copies, select_directive_language, select_longest_copy
from kg.storage.manifest import ActEntry, Manifest
from legislation.text.messages import format_count, format_truncated_list
from linking.citations.catalog import ActCatalog, ActLookupKey, CatalogEntry


def collect_source_notes(manifest: Manifest, changed_paths: Collection[str]) -> Iterator[str]:
    """Yield the warnings about the acts in `changed_paths`: duplicates, local IRIs, gaps and mistyped headings."""
    for copies in group_act_copies(manifest):
        longest, used_path = select_longest_copy(copies)
        unused_paths = [path for entry, path in copies if entry.record_name != longest.record_name]
        if unused_paths and any(path in changed_paths for _, path in copies):
            unused = format_truncated_list(unused_paths)
            yield f"{longest.key} has several texts; the longest is used, from {used_path}, and not from {unused}"
    entries = [(entry, path) for path in sorted(changed_paths) for entry in manifest.sources[path].acts]
    if file_names := [Path(path).name for entry, path in entries if entry.as_read.is_local]:
        listing = format_truncated_list(list(dict.fromkeys(file_names)))
        hint = "" if all(entry.jurisdiction for entry, _ in entries) else "; if a state is unknown, set --jurisdiction"
        yield f"{format_count(len(file_names), 'act')} without a readable number got a local IRI: {listing}{hint}"
    if incomplete_acts := [f"{entry.key} ({'; '.join(entry.gaps)})" for entry, _ in entries if entry.gaps]:
        count, listing = format_count(len(incomplete_acts), "act"), format_truncated_list(incomplete_acts)
        yield f"{count} may be incomplete: {listing}. `nomokg query incomplete-acts` lists them"
    if headings := [f"{entry.key} ({warning})" for entry, _ in entries for warning in entry.heading_warnings]:
        count, listing = format_count(len(headings), "heading"), format_truncated_list(headings)
        yield f"{count} declared nothing: {listing}. `nomokg query doubtful-headings` lists them"


def resolve_cited_acts(acts: list[ActEntry]) -> Iterator[tuple[ActEntry, dict[ActLookupKey, CatalogEntry]]]:
    """Yield each of `acts` with those among them that it cites by title or date."""
    catalog = ActCatalog(map(_to_catalog_entry, acts))
    for entry in acts:
        lookup_keys = (ActLookupKey(name, title_stems) for name, title_stems in entry.lookup_keys)
        yield entry, {key: cited_act for key in lookup_keys if (cited_act := catalog.find_act(key))}


def _to_catalog_entry(act: ActEntry) -> CatalogEntry:
    # A citation refers to the original act, not to one of its consolidated texts.
    key, iri = act.consolidates or act.key, act.consolidates_iri or act.iri
    return CatalogEntry(key, iri, act.jurisdiction, tuple(act.citation_names), act.title_words)


def plan_pairs(acts: list[ActEntry], manifest: Manifest) -> list[tuple[ActEntry, ActEntry]]:
    """Return (directive, act) for each pair that an act declares or implies, or that `manifest.pairs` lists.

    The pairs in `manifest.removed_pairs` are omitted. Each language version of the act is paired with the directive
    text that `select_directive_language` selects.
    """
    entries_by_iri: dict[str, dict[str, ActEntry]] = defaultdict(dict)
    for entry in acts:
        entries_by_iri[entry.iri][entry.language] = entry
    # Later entries overwrite earlier ones: the original directive has priority, then its latest consolidated text.
    ranked_acts = sorted(acts, key=lambda entry: (entry.consolidates is None, entry.key))
    directive_iris = {(e.consolidates or e.key, e.language): e.iri for e in ranked_acts if e.is_directive}
    fallback_iris = {key: iri for (key, _), iri in directive_iris.items()}
    iri_pairs = {(directive_iri, act_iri) for directive_iri, act_iri in manifest.pairs} | {
        (directive_iris.get((key, entry.language), fallback_iris[key]), entry.iri)
        for entry in acts
        for key in (*entry.transposes, *entry.adopts)
        if key in fallback_iris
    }
    iri_pairs -= {(directive_iri, act_iri) for directive_iri, act_iri in manifest.removed_pairs}
    return [
        (directive_entries[select_directive_language(directive_entries, language)], entry)
        for directive_iri, act_iri in sorted(iri_pairs)
        if (directive_entries := entries_by_iri[directive_iri])
        for language, entry in entries_by_iri[act_iri].items()
    ]
