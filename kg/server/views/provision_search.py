"""The provisions that the search page lists."""

import shutil
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from kg.api.find import parse_filters
from kg.api.query_parameters import resolve_resources
from kg.server.views.act_summary import ActSummary, summarize_act
from kg.server.views.display_names import UNLINKED_PERSON, get_entity_kind, get_provision_name
from kg.server.views.page_request import PageRequest
from kg.server.views.search_index import SEARCH_INDEX_FILE, search_names
from kg.server.workers.derived_files import DerivedFile
from kg.storage.search_terms import SearchText
from kg.storage.snapshot import Snapshot
from kg.storage.text_index import ensure_text_index
from kg.storage.text_search import IndexMatch, ProvisionHit, create_hits, query_text_index
from legislation.errors import InputError

MAX_MATCH_COUNT = 1000
_FILTER_PARAMS = ("jurisdiction", "type", "since", "until", "entity")
_MENTIONING_PROVISIONS_QUERY = """
    SELECT DISTINCT ?provision {
        ?reference nk:relevant_for ?person .
        ?passage nk:has_reference ?reference .
        ?passage ^eli:has_part* ?provision .
    }
"""


class ProvisionResult(NamedTuple):
    """`segments` are the pieces of the snippet. Those at odd indexes are the matching words."""

    act: ActSummary
    provision_name: str
    url: str
    language: str
    segments: list[str]


def find_provision_matches(request: PageRequest, snapshot: Snapshot) -> list[IndexMatch]:
    """Return the best matches for the request's `q` and filters, or raise `InputError` if one of them is invalid."""
    text = SearchText.parse(request.get_param("q"))
    index_path = _TEXT_INDEX_FILE.require_path(snapshot, request.derived_directory)
    filters = parse_filters(snapshot, *map(request.get_param, _FILTER_PARAMS))
    matches = query_text_index(index_path, snapshot, text, filters, MAX_MATCH_COUNT)
    if request.settings.private_persons:
        return matches
    _reject_private_entity(snapshot, request.get_param("entity"))
    hidden_iris, rebase_iri = _find_private_provisions(request, snapshot), snapshot.act_index.iri_factory.rebase_iri
    return [match for match in matches if rebase_iri(match.provision_iri) not in hidden_iris]


def _reject_private_entity(snapshot: Snapshot, entity: str) -> None:
    """Raise the same `InputError` as for an unknown name if `entity` identifies only unlinked persons."""
    resources = resolve_resources(snapshot.store, "entity", entity) if entity else []
    if {get_entity_kind(snapshot, node.value) for node in resources} == {UNLINKED_PERSON}:
        raise InputError(f"entity: nothing in the graph has the IRI, key or label {entity!r}")


def _find_private_provisions(request: PageRequest, snapshot: Snapshot) -> set[str]:
    """Return the IRIs of the provisions that mention an unlinked person whose name matches the search text."""
    index_path = SEARCH_INDEX_FILE.require_path(snapshot, request.derived_directory)
    persons = search_names(index_path, request.get_param("q"), [UNLINKED_PERSON])
    return {iri for hit in persons for (iri,) in snapshot.select_rows(_MENTIONING_PROVISIONS_QUERY, person=hit.iri)}


def create_results(request: PageRequest, snapshot: Snapshot, matches: Sequence[IndexMatch]) -> list[ProvisionResult]:
    hits = create_hits(snapshot, SearchText.parse(request.get_param("q")), matches) if matches else []
    return [_create_result(request, snapshot, hit) for hit in hits]


def _create_result(request: PageRequest, snapshot: Snapshot, hit: ProvisionHit) -> ProvisionResult:
    offsets = [0, *(offset for highlight in hit.highlights for offset in highlight), len(hit.snippet)]
    return ProvisionResult(
        summarize_act(snapshot, snapshot.get_value(hit.iri, "nk:in_act"), hit.language),
        get_provision_name(snapshot, hit.iri),
        request.build_url("/resource", iri=hit.iri, language=hit.language),
        hit.language,
        [hit.snippet[start:end] for start, end in pairwise(offsets)],
    )


def _copy_text_index(snapshot: Snapshot, path: Path) -> None:
    """The server uses its own copy, because another process can delete the graph's file after later builds."""
    shutil.copyfile(ensure_text_index(snapshot, path.parent / "find"), path)


_TEXT_INDEX_FILE = DerivedFile("provisions.sqlite", _copy_text_index, includes_decisions=False)
