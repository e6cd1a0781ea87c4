"""An act's citation network: the acts that cite it and the acts that it cites."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from starlette.responses import Response

from kg.server.views.act_summary import ActSummary, resolve_act, summarize_act
from kg.server.views.page_request import PageRequest
from kg.server.views.pagination import select_page
from kg.server.views.resource_lookup import get_act_iri
from kg.storage.snapshot import Snapshot

_NODES_PER_COLUMN = 12
_ROW_HEIGHT = 46
_RELATIONS = ("based_on", "transposes", "amends", "repeals")
_PARTIAL_REPEAL = "deletes_articles"
# Least significant first.
_LABELS = ("based_on", "transposes", _PARTIAL_REPEAL, "amends", "repeals")


class NetworkNode(NamedTuple):
    """`relation` is the most significant relation from the citing act to the cited act, or "cites"."""

    act: ActSummary
    relation: str
    y: int


def render_network(request: PageRequest, snapshot: Snapshot, name: str) -> Response:
    act = resolve_act(request, snapshot, name)
    citing_iris, cited_iris = snapshot.find_subjects("eli:cites", act.iri), snapshot.get_values(act.iri, "eli:cites")
    page = select_page(request, range(max(len(citing_iris), len(cited_iris))), _NODES_PER_COLUMN)
    height = _ROW_HEIGHT * max(len(page.items), 3)
    act_and_provision_iris = [act.iri, *snapshot.find_subjects("nk:in_act", act.iri)]
    incoming_relations = _select_relations(
        (get_act_iri(snapshot, source_iri), relation, target_iri == act.iri)
        for relation in _RELATIONS
        for target_iri in act_and_provision_iris
        for source_iri in snapshot.find_subjects(f"eli:{relation}", target_iri)
    )
    outgoing_relations = _select_relations(
        (get_act_iri(snapshot, target_iri), relation, not snapshot.get_value(target_iri, "nk:in_act"))
        for relation in _RELATIONS
        for target_iri in snapshot.get_values(act.iri, f"eli:{relation}")
    )

    def build_column(iris: Sequence[str], relations: dict[str, str]) -> list[NetworkNode]:
        dates = {iri: snapshot.get_value(iri, "eli:date_document") for iri in iris}
        ranked_iris = sorted(iris, key=lambda iri: (iri in relations, dates[iri], iri), reverse=True)
        page_iris = ranked_iris[(page.number - 1) * _NODES_PER_COLUMN :][:_NODES_PER_COLUMN]
        top = (height - _ROW_HEIGHT * (len(page_iris) - 1)) // 2
        return [
            NetworkNode(summarize_act(snapshot, iri), relations.get(iri, "cites"), top + _ROW_HEIGHT * index)
            for index, iri in enumerate(page_iris)
        ]

    return request.render_html(
        "network",
        act=act,
        page=page,
        height=height,
        citing_nodes=build_column(citing_iris, incoming_relations),
        cited_nodes=build_column(cited_iris, outgoing_relations),
        citing_count=len(citing_iris),
        cited_count=len(cited_iris),
    )


def _select_relations(edges: Iterable[tuple[str, str, bool]]) -> dict[str, str]:
    """Return the most significant label for each act, from (act IRI, relation, whether its object is a whole act)."""
    labels = (
        (iri, _PARTIAL_REPEAL if relation == "repeals" and not is_whole_act else relation)
        for iri, relation, is_whole_act in edges
    )
    return dict(sorted(labels, key=lambda pair: _LABELS.index(pair[1])))
