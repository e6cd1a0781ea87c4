"""`find`: search the text of a graph's provisions."""

import datetime
import re
import sys

from kg.api.query_parameters import resolve_resources
from kg.core.types import DEFAULT_GRAPH_DIRECTORY, PathArgument, ProgressCallback, ignore_progress
from kg.storage.search_terms import SearchText
from kg.storage.snapshot import Snapshot, open_snapshot
from kg.storage.text_index import ensure_text_index
from kg.storage.text_search import ProvisionHit, SearchFilters, create_hits, query_text_index
from legislation.cache_directory import get_cache_directory
from legislation.dates import parse_date
from legislation.errors import UsageError
from legislation.jurisdiction import get_jurisdiction
from ontology.identifiers import compute_digest

# A label resolves to an unlinked entity, or to the target of a linked one.
_MENTIONING_ACTS_QUERY = """
    SELECT DISTINCT ?act {
        ?resource ^owl:sameAs? ?entity .
        ?reference nk:relevant_for ?entity .
        ?provision nk:has_reference ?reference ; nk:in_act ?act .
    }
"""


def find(
    text: str,
    *,
    graph: PathArgument = DEFAULT_GRAPH_DIRECTORY,
    jurisdiction: str | None = None,
    type: str | None = None,
    since: datetime.date | str | None = None,
    until: datetime.date | str | None = None,
    entity: str | None = None,
    limit: int = 20,
    progress: ProgressCallback = ignore_progress,
) -> list[ProvisionHit]:
    """Find the provisions that contain every word of a text, ignoring inflection, letter case and accents.

    Args:
        text: The words to find. Words in quotation marks must occur in sequence. There are no other operators.
        graph: The graph directory.
        jurisdiction: Search only the acts of this jurisdiction, such as "GR" or "EU".
        type: Search only the acts of this type, such as "law" or "dir".
        since: Search only the acts of this date or year, or later.
        until: Search only the acts of this date or year, or earlier.
        entity: Search only the acts that mention the person, organisation or place with this name or IRI.
        limit: The maximum number of provisions.
        progress: Called with the stage, the completed count and the total count while acts are indexed.

    Returns:
        The matching provisions, best first.

    Raises:
        UsageError: `text` has no word or is too long, `limit` is less than 1, `jurisdiction` or `type` is unknown, or
            `since` is after `until`.
        InputError: There is no graph, a date is invalid, or nothing in the graph matches `entity`.
    """
    search_text = SearchText.parse(text)
    if limit < 1:
        raise UsageError(f"limit must be at least 1, got {limit}")
    with open_snapshot(graph) as snapshot:
        filters = parse_filters(snapshot, jurisdiction, type, since, until, entity)
        graph_digest = compute_digest(ascii(snapshot.directory.path.resolve()))
        index_path = ensure_text_index(snapshot, get_cache_directory() / "find" / graph_digest, progress)
        matches = query_text_index(index_path, snapshot, search_text, filters, min(limit, sys.maxsize))
        return create_hits(snapshot, search_text, matches)


def parse_filters(
    snapshot: Snapshot,
    jurisdiction: str | None,
    act_type: str | None,
    since: datetime.date | str | None,
    until: datetime.date | str | None,
    entity: str | None,
) -> SearchFilters:
    """Validate and convert the filter arguments of `find`. An empty value matches every act."""
    first_date, last_date = _parse_date_bound(since, "01-01"), _parse_date_bound(until, "12-31")
    if first_date and last_date and first_date > last_date:
        raise UsageError(f"since ({first_date}) must not be after until ({last_date})")
    return SearchFilters(
        get_jurisdiction(jurisdiction or None).code,
        act_type.strip().lower() if act_type else None,
        first_date,
        last_date,
        _find_mentioning_acts(snapshot, entity) if entity else None,
    )


def _parse_date_bound(value: datetime.date | str | None, month_and_day: str) -> datetime.date | None:
    """Parse a date, or a year that `month_and_day` completes."""
    text = str(value or "").strip()
    return parse_date(f"{text}-{month_and_day}" if re.fullmatch(r"\d{4}", text) else text) if text else None


def _find_mentioning_acts(snapshot: Snapshot, entity: str) -> set[str]:
    resources = resolve_resources(snapshot.store, "entity", entity)
    return {iri for node in resources for (iri,) in snapshot.select_rows(_MENTIONING_ACTS_QUERY, resource=node.value)}
