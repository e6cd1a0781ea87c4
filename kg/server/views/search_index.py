"""A SQLite full-text index of the names of acts and entities."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from kg.server.views.display_names import UNLINKED_PERSON, format_act_name, load_kinds_by_class, select_label
from kg.server.workers.derived_files import DerivedFile
from kg.storage.snapshot import Snapshot
from legislation.text.normalization import to_search_key
from linking.greek_names.normalization import normalize_name

_MAX_WORD_COUNT = 24
# A hit is ranked by the number of acts that refer to it, multiplied by these factors: the first for an act whose text
# is in the graph or a linked entity, and the second for a name that equals the search text.
_CONTENT_BOOST = 10
_EXACT_MATCH_BOOST = 20


class SearchHit(NamedTuple):
    """`act_count` is the number of acts that cite or mention the resource."""

    iri: str
    kind: str
    name: str
    act_count: int


# A hit, its ranking weight and its normalized names.
type _IndexEntry = tuple[SearchHit, int, list[str]]


def search_names(index_path: Path, text: str, kinds: Sequence[str]) -> list[SearchHit]:
    """Find the names that contain every word of `text` as a word prefix, ignoring case, accents and inflection."""
    conditions = [
        f'("{word}"{"" if word.isdigit() else "*"} OR "{normalize_name(word) or word}")'
        for word in to_search_key(text).split()[:_MAX_WORD_COUNT]
    ]
    if text.strip() and not conditions:
        return []
    query = f"""
        SELECT iri, kind, name, act_count FROM entries
        WHERE kind IN ({",".join("?" * len(kinds))})
        {"AND rowid IN (SELECT rowid FROM words WHERE words MATCH ?)" if conditions else ""}
        ORDER BY weight * iif(instr(search_keys, ?), {_EXACT_MATCH_BOOST}, 1) DESC, name, iri"""
    text_params = [" AND ".join(conditions), f"\t{normalize_name(text)}\t"] if conditions else [None]
    with closing(sqlite3.connect(f"{index_path.as_uri()}?immutable=1", uri=True)) as database:
        return list(map(SearchHit._make, database.execute(query, [*kinds, *text_params])))


def _write_index(snapshot: Snapshot, path: Path) -> None:
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE entries (iri, kind, name, act_count, weight, search_keys)")
        database.execute("CREATE VIRTUAL TABLE words USING fts5(search_keys, content='')")
        rows = (
            (*hit, weight, "".join(f"\t{key}\t" for key in search_keys))
            for hit, weight, search_keys in (*_iter_act_entries(snapshot), *_iter_entity_entries(snapshot))
        )
        database.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", rows)
        database.execute("INSERT INTO words (rowid, search_keys) SELECT rowid, search_keys FROM entries")


def _iter_act_entries(snapshot: Snapshot) -> Iterator[_IndexEntry]:
    act_counts = _count_referring_acts(snapshot, "eli:cites")
    for iri, key in snapshot.iter_subject_objects("eli:id_local"):
        hit = SearchHit(iri, "act", format_act_name(key), act_counts.get(iri, 0))
        search_keys, weight = [to_search_key(f"{key} {hit.name}")], hit.act_count + 1
        if iri in snapshot.act_index.entries_by_iri:
            titles = snapshot.get_values(iri, "rdfs:label")
            search_keys += [*map(to_search_key, titles), *map(normalize_name, titles)]
            weight *= _CONTENT_BOOST
        yield hit, weight, search_keys


def _iter_entity_entries(snapshot: Snapshot) -> Iterator[_IndexEntry]:
    """The build stores normalized names as `skos:hiddenLabel`; those of a linked entity are on its target."""
    targets = dict(snapshot.iter_subject_objects("owl:sameAs"))
    search_keys = defaultdict(list)
    for iri, key in snapshot.iter_subject_objects("skos:hiddenLabel"):
        search_keys[iri].append(key)
    act_counts = _count_referring_acts(snapshot, "eli:refers_to|eli:relevant_for")
    for class_iri, class_kind in load_kinds_by_class().items():
        for iri in filter(act_counts.__contains__, snapshot.find_subjects("rdf:type", class_iri)):
            kind = UNLINKED_PERSON if class_kind == "person" and iri not in targets else class_kind
            hit = SearchHit(iri, kind, select_label(snapshot.get_objects(iri, "rdfs:label")), act_counts.pop(iri))
            yield hit, hit.act_count * (_CONTENT_BOOST if iri in targets else 1), search_keys[targets.get(iri, iri)]


def _count_referring_acts(snapshot: Snapshot, property_path: str) -> dict[str, int]:
    rows = snapshot.select_rows(f"SELECT ?iri (COUNT(*) AS ?n) {{ ?act {property_path} ?iri }} GROUP BY ?iri")
    return {iri: int(count) for iri, count in rows}


SEARCH_INDEX_FILE = DerivedFile("search.sqlite", _write_index, includes_decisions=False)
