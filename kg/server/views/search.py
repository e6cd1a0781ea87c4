"""The home page, and the search for acts, entities and provisions."""

from collections import Counter

from starlette.exceptions import HTTPException
from starlette.responses import Response

from kg.server.views.act_summary import find_acts_by_name, summarize_act
from kg.server.views.display_names import ENTITY_KINDS, UNLINKED_PERSON, select_label
from kg.server.views.page_request import PageRequest
from kg.server.views.pagination import select_page
from kg.server.views.provision_search import MAX_MATCH_COUNT, create_results, find_provision_matches
from kg.server.views.search_index import SEARCH_INDEX_FILE, SearchHit, search_names
from kg.storage.errors import DamagedGraphError
from kg.storage.snapshot import Snapshot
from legislation.errors import InputError
from legislation.text.messages import format_count
from queries import named_queries

_MAX_SEARCH_LENGTH = 2000
_HOME_LIST_LENGTH = 8
_PAGE_SIZE = 25
_PROVISION_PREVIEW_LENGTH = 10
_PROVISION_KIND = "provision"


def render_home(request: PageRequest, snapshot: Snapshot) -> Response:
    most_cited_rows = snapshot.select_rows(named_queries()["most-cited"].text)[:_HOME_LIST_LENGTH]
    dated_acts = sorted(((date, iri) for iri, date in snapshot.iter_subject_objects("eli:date_document")), reverse=True)
    most_cited_acts = [(summarize_act(snapshot, iri), int(count)) for _, count, iri in most_cited_rows]
    newest_acts = [summarize_act(snapshot, iri) for _, iri in dated_acts[:_HOME_LIST_LENGTH]]
    act_count = len(snapshot.act_index.entries_by_iri)
    return request.render_html("home", act_count=act_count, most_cited_acts=most_cited_acts, newest_acts=newest_acts)


def render_search(request: PageRequest, snapshot: Snapshot) -> Response:
    text, kind = request.get_param("q"), request.get_param("kind")
    if len(text) > _MAX_SEARCH_LENGTH:
        raise HTTPException(413, f"A search has at most {_MAX_SEARCH_LENGTH:,} characters, got {len(text):,}.")
    kinds = ["act", *ENTITY_KINDS, *([UNLINKED_PERSON] if request.settings.private_persons else [])]
    hits = search_names(SEARCH_INDEX_FILE.require_path(snapshot, request.derived_directory), text, kinds)
    # An act whose key or citation equals the search text comes first.
    exact_iris = find_acts_by_name(snapshot, text) if text else []
    exact_hits = [SearchHit(iri, "act", "", len(snapshot.find_subjects("eli:cites", iri))) for iri in exact_iris]
    hits = [*exact_hits, *(hit for hit in hits if hit.iri not in exact_iris)]
    page = select_page(request, [hit for hit in hits if kind in ("", hit.kind)], _PAGE_SIZE)
    try:
        matches, provision_error = find_provision_matches(request, snapshot) if text else [], ""
    except DamagedGraphError:
        raise
    except InputError as error:
        matches, provision_error = [], str(error)
    provision_page = select_page(request, matches, _PAGE_SIZE) if kind == _PROVISION_KIND else None
    preview_matches = matches[:_PROVISION_PREVIEW_LENGTH] if not kind and page.number == 1 else []
    return request.render_html(
        "search",
        page=page,
        provision_page=provision_page,
        provisions=create_results(request, snapshot, provision_page.items if provision_page else preview_matches),
        provision_error=provision_error,
        max_match_count=MAX_MATCH_COUNT,
        kind_counts=Counter(hit.kind for hit in hits) + Counter({_PROVISION_KIND: len(matches)}),
        kinds=[*kinds, _PROVISION_KIND],
        acts={hit.iri: summarize_act(snapshot, hit.iri) for hit in page.items if hit.kind == "act"},
        entity_details={hit.iri: _describe_entity(snapshot, hit) for hit in page.items if hit.kind != "act"},
    )


def _describe_entity(snapshot: Snapshot, hit: SearchHit) -> list[str]:
    """Return what distinguishes entities with the same name: the parent unit, and the acts that mention the entity."""
    parent_iri = snapshot.get_value(snapshot.get_value(hit.iri, "owl:sameAs") or hit.iri, "nk:belongs_to")
    act_iris = snapshot.find_subjects("eli:refers_to", hit.iri) if hit.act_count == 1 else []
    acts = summarize_act(snapshot, act_iris[0]).name if act_iris else format_count(hit.act_count, "act")
    return [parent_iri and select_label(snapshot.get_objects(parent_iri, "rdfs:label")), f"in {acts}"]
