"""Queries the full-text index of provisions."""

import datetime
import json
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from kg.storage.search_terms import SearchText
from kg.storage.snapshot import Snapshot
from legislation.errors import UsageError

# In `bm25`, a match in the heading has twice the weight of one in the text.
_SEARCH_QUERY = """
    SELECT acts.iri, language, position, provisions.iri, -bm25(terms, 2, 1) AS score
    FROM terms CROSS JOIN provisions ON provisions.id = terms.rowid CROSS JOIN acts ON acts.id = act_id
    WHERE terms MATCH :expression
      AND (:jurisdiction IS NULL OR jurisdiction = :jurisdiction)
      AND (:act_type IS NULL OR type = :act_type)
      AND (:since IS NULL OR date >= :since)
      AND (:until IS NULL OR date <= :until)
      AND (:records IS NULL OR record IN (SELECT value FROM json_each(:records)))
    ORDER BY score DESC, key, acts.iri, language, position
    LIMIT :limit
"""


class ProvisionHit(NamedTuple):
    """A provision in the result of `find`.

    Attributes:
        act: The key of the act.
        provision: The provision's label, such as "4.2", preceded by its kind unless it is in an article.
        language: The language code of the text.
        date: The date of the act as YYYY-MM-DD, or "".
        score: The BM25 score. A higher score is a better match, within one search.
        snippet: An excerpt of the heading and the text, with "…" where it is truncated.
        iri: The IRI of the provision.
        highlights: The (start, end) offsets of the matching words in `snippet`.
    """

    act: str
    provision: str
    language: str
    date: str
    score: float
    snippet: str
    iri: str
    highlights: tuple[tuple[int, int], ...]


class SearchFilters(NamedTuple):
    """Conditions on a provision's act. None matches every act. `act_iris` are IRIs in the graph."""

    jurisdiction: str | None = None
    act_type: str | None = None
    since: datetime.date | None = None
    until: datetime.date | None = None
    act_iris: Collection[str] | None = None


class IndexMatch(NamedTuple):
    """A row of the index. The IRIs are canonical."""

    act_iri: str
    language: str
    position: int
    provision_iri: str
    score: float


def query_text_index(
    index_path: Path, snapshot: Snapshot, text: SearchText, filters: SearchFilters, limit: int = -1
) -> list[IndexMatch]:
    """Return the best `limit` matches, or all if `limit` is -1. Raise `UsageError` if no act has `filters.act_type`."""
    entries_by_iri = snapshot.act_index.entries_by_iri
    records = [entry.record_name for iri in filters.act_iris or () for entry in entries_by_iri.get(iri, {}).values()]
    with closing(sqlite3.connect(f"{index_path.resolve().as_uri()}?immutable=1", uri=True)) as database:
        act_types = [name for (name,) in database.execute("SELECT DISTINCT type FROM acts ORDER BY type") if name]
        if filters.act_type and filters.act_type not in act_types:
            known_types = ", ".join(act_types) or "none"
            raise UsageError(f"no act in the graph has the type {filters.act_type!r}; its types are: {known_types}")
        languages = [code for (code,) in database.execute("SELECT DISTINCT language FROM acts ORDER BY language")]
        params = {
            "expression": " OR ".join(map(text.format_match_expression, languages)),
            "jurisdiction": filters.jurisdiction,
            "act_type": filters.act_type,
            "since": filters.since.isoformat() if filters.since else None,
            "until": filters.until.isoformat() if filters.until else None,
            "records": None if filters.act_iris is None else json.dumps(records),
            "limit": limit,
        }
        return list(map(IndexMatch._make, database.execute(_SEARCH_QUERY, params))) if languages else []


def create_hits(snapshot: Snapshot, text: SearchText, matches: Sequence[IndexMatch]) -> list[ProvisionHit]:
    """Return a hit with a snippet for each of `matches`, in the same order. Each act is loaded once."""
    matches_by_act: dict[tuple[str, str], dict[int, IndexMatch]] = {}
    for match in matches:
        matches_by_act.setdefault((match.act_iri, match.language), {})[match.position] = match
    hits = {
        match: hit
        for (act_iri, language), act_matches in matches_by_act.items()
        for match, hit in _iter_act_hits(snapshot, text, act_iri, language, act_matches)
    }
    return [hits[match] for match in matches]


def _iter_act_hits(
    snapshot: Snapshot, text: SearchText, act_iri: str, language: str, matches_by_position: dict[int, IndexMatch]
) -> Iterator[tuple[IndexMatch, ProvisionHit]]:
    rebase_iri = snapshot.act_index.iri_factory.rebase_iri
    act_text = snapshot.get_act_text(rebase_iri(act_iri), language)
    assert act_text, "the index has exactly the acts of the snapshot"
    act = act_text.act
    date = act.date.isoformat() if act.date else ""
    provisions = list(islice(act.with_points_inline(), max(matches_by_position) + 1))
    for position, match in matches_by_position.items():
        provision = provisions[position]
        top_kind = provision.address[0][0]
        label = provision.label if top_kind == "article" else f"{top_kind} {provision.label}".strip()
        snippet = text.extract_snippet(" — ".join(filter(None, (provision.heading, provision.text))), language)
        score, iri = round(match.score, 3), rebase_iri(match.provision_iri)
        yield match, ProvisionHit(act.key, label, language, date, score, snippet.text, iri, snippet.highlights)
