"""The page or RDF description of any IRI. Acts and provisions redirect to the act's page."""

from typing import NamedTuple

from pyoxigraph import NamedNode
from starlette.exceptions import HTTPException
from starlette.responses import Response

from kg.server.http.responses import create_redirect
from kg.server.views.act import find_provision_url
from kg.server.views.act_summary import summarize_act
from kg.server.views.display_names import get_entity_kind, get_provision_name, select_label
from kg.server.views.mentions import build_snippet_page, find_mentions
from kg.server.views.page_request import PageRequest
from kg.server.views.pagination import select_page
from kg.server.views.resource_lookup import ResourceNotFoundError, describe_resource, get_act_iri, resolve_iri
from kg.server.views.text_segments import find_reference_targets, group_references_by_span, is_hidden_person
from kg.storage.snapshot import Snapshot


class ResourceLink(NamedTuple):
    name: str
    iri: str


def render_minted_resource(request: PageRequest, snapshot: Snapshot, **_: str) -> Response:
    """Dereference an IRI that the graph minted. Such IRIs lead here if `--base-iri` is this server's URL."""
    try:
        return render_resource(request, snapshot, snapshot.act_index.iri_factory.base_iri + request.path[1:])
    except ResourceNotFoundError as error:
        raise HTTPException(404, f"There is no page at {request.path[:200]!r}.") from error


def render_resource(request: PageRequest, snapshot: Snapshot, requested_iri: str = "") -> Response:
    requested_iri = requested_iri or request.get_param("iri")
    iri = resolve_iri(snapshot, requested_iri)
    if is_hidden_person(request, snapshot, iri):
        raise ResourceNotFoundError(requested_iri)
    if not request.is_html_preferred:
        return request.render_rdf(describe_resource(snapshot, iri))
    if snapshot.get_value(iri, "eli:id_local"):
        return create_redirect(summarize_act(snapshot, iri).build_url(request))
    if act_iri := snapshot.get_value(iri, "nk:in_act"):
        url = find_provision_url(request, snapshot, summarize_act(snapshot, act_iri), iri)
        return create_redirect(url or request.build_url("/citations", iri=iri))
    if get_entity_kind(snapshot, iri):
        return _render_entity(request, snapshot, iri)
    for linked_iri in snapshot.find_subjects("owl:sameAs", iri):
        if get_entity_kind(snapshot, linked_iri):
            return create_redirect(request.build_resource_url(linked_iri))
    if snapshot.get_value(iri, "nk:mention_type"):
        return _render_reference(request, snapshot, iri)
    quads = list(snapshot.store.quads_for_pattern(NamedNode(iri), None, None))
    quads.sort(key=lambda quad: (quad.predicate.value, str(quad.object)))
    children = sorted(_create_link(snapshot, child) for child in snapshot.find_subjects("nk:belongs_to", iri))
    name, page = _create_link(snapshot, iri).name, select_page(request, children)
    return request.render_html("resource", iri=iri, name=name, quads=quads, page=page)


def _render_entity(request: PageRequest, snapshot: Snapshot, iri: str) -> Response:
    target_iris = snapshot.get_values(iri, "owl:sameAs")
    mentions = find_mentions(snapshot, iri)

    def find_links(predicate: str) -> list[ResourceLink]:
        terms = (term for subject in (iri, *target_iris) for term in snapshot.get_objects(subject, predicate))
        return sorted({_create_link(snapshot, term.value) for term in terms if isinstance(term, NamedNode)})

    unit_types = (snapshot.get_value(target_iri, "nk:unit_type") for target_iri in target_iris)
    return request.render_html(
        "entity",
        iri=iri,
        name=_create_link(snapshot, iri).name,
        kind=next(filter(None, unit_types), get_entity_kind(snapshot, iri)),
        labels=snapshot.get_values(iri, "rdfs:label"),
        target_iris=target_iris,
        links_by_heading={"Lies in": find_links("nk:belongs_to"), "Born in": find_links("dbo:birthPlace")},
        act_count=len({mention.act_iri for mention in mentions}),
        page=build_snippet_page(request, snapshot, mentions),
    )


def _render_reference(request: PageRequest, snapshot: Snapshot, iri: str) -> Response:
    """List the targets of one mention, which can be several, as in a list of articles."""
    label = snapshot.get_objects(iri, "rdfs:label")[0]
    provision_iri = snapshot.find_subjects("nk:has_reference", iri)[0]
    references_by_span = group_references_by_span(snapshot, provision_iri, getattr(label, "language", ""))
    references = next(group for group in references_by_span.values() if iri in group)
    links = [_create_link(snapshot, target_iri) for target_iri in find_reference_targets(snapshot, references)]
    links.sort(key=lambda link: (len(link.name), link.name))
    source = _create_link(snapshot, provision_iri)
    return request.render_html("reference", iri=iri, label=label, source=source, page=select_page(request, links))


def _create_link(snapshot: Snapshot, iri: str) -> ResourceLink:
    act_iri = get_act_iri(snapshot, iri)
    if snapshot.get_value(act_iri, "eli:id_local"):
        names = summarize_act(snapshot, act_iri).name, get_provision_name(snapshot, iri)
        return ResourceLink(", ".join(filter(None, names)), iri)
    return ResourceLink(select_label(snapshot.get_objects(iri, "rdfs:label")) or iri, iri)
