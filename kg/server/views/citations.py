"""The page that lists the citations of an act or an article in other acts."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from kg.server.views.act_summary import summarize_act
from kg.server.views.display_names import get_provision_name
from kg.server.views.mentions import build_snippet_page, find_mentions
from kg.server.views.page_request import PageRequest
from kg.server.views.resource_lookup import get_act_iri, resolve_iri
from kg.server.views.sidebar import RELATION_HEADINGS
from kg.storage.snapshot import Snapshot

_RELATIONS_QUERY = "SELECT ?reference ?relation { ?reference nk:relevant_for ?target ; nk:relation ?relation }"


def render_citations(request: PageRequest, snapshot: Snapshot) -> Response:
    iri = resolve_iri(snapshot, request.get_param("iri"))
    act = summarize_act(snapshot, get_act_iri(snapshot, iri))
    if not act.key:
        raise HTTPException(404, "iri must identify an act or one of its articles.")
    mentions = [mention for mention in find_mentions(snapshot, iri) if mention.act_iri != act.iri]
    reference_relations = set(snapshot.select_rows(_RELATIONS_QUERY, target=iri))
    references = {mention.reference_iri for mention in mentions}
    relations = {relation for reference, relation in reference_relations if reference in references}
    if relation := request.get_param("relation"):
        mentions = [mention for mention in mentions if (mention.reference_iri, relation) in reference_relations]
    return request.render_html(
        "citations",
        act=act,
        iri=iri,
        provision_name=iri != act.iri and get_provision_name(snapshot, iri),
        has_text=bool(snapshot.get_value(iri, "nk:kind")),
        relation_headings={name: heading for name, heading in RELATION_HEADINGS.items() if name in relations},
        act_count=len({mention.act_iri for mention in mentions}),
        page=build_snippet_page(request, snapshot, mentions),
    )
