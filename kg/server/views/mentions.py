"""The mentions of a resource, each with the text around it."""

from typing import NamedTuple

from kg.server.views.act_summary import ActSummary, summarize_act
from kg.server.views.display_names import get_provision_name
from kg.server.views.page_request import PageRequest
from kg.server.views.pagination import Page, select_page
from kg.server.views.text_segments import get_reference_span
from kg.storage.snapshot import Snapshot

_CONTEXT_LENGTH = 160
_PAGE_SIZE = 25
_MENTIONS_QUERY = """
SELECT ?act ?provision ?reference {
  ?reference nk:relevant_for ?target . ?provision nk:has_reference ?reference ; nk:in_act ?act .
}"""


class Mention(NamedTuple):
    act_iri: str
    provision_iri: str
    reference_iri: str


class MentionSnippet(NamedTuple):
    act: ActSummary
    provision_name: str
    url: str
    relation: str
    language: str
    left_context: str
    text: str
    right_context: str


def find_mentions(snapshot: Snapshot, iri: str) -> list[Mention]:
    return list(map(Mention._make, snapshot.select_rows(_MENTIONS_QUERY, target=iri)))


def build_snippet_page(request: PageRequest, snapshot: Snapshot, mentions: list[Mention]) -> Page[MentionSnippet]:
    """Order `mentions` by act, newest first, and within an act by position."""
    dates = {iri: snapshot.get_value(iri, "eli:date_document") for iri in {mention.act_iri for mention in mentions}}
    mentions = sorted(mentions, key=lambda mention: (dates[mention.act_iri], mention.act_iri), reverse=True)
    page = select_page(request, mentions, _PAGE_SIZE)
    # Sorting by position takes a lookup per mention, so it is done only for the acts on this page.
    act_ranks = {iri: rank for rank, iri in enumerate(dict.fromkeys(mention.act_iri for mention in page.items))}
    first_index = next((index for index, mention in enumerate(mentions) if mention.act_iri in act_ranks), 0)

    def get_sort_key(mention: Mention) -> tuple[int, int, int, Mention]:
        position = int(snapshot.get_value(mention.provision_iri, "nk:position") or 0)
        offset = int(snapshot.get_value(mention.reference_iri, "nk:begins"))
        return act_ranks[mention.act_iri], position, offset, mention

    mentions = sorted((mention for mention in mentions if mention.act_iri in act_ranks), key=get_sort_key)
    start = (page.number - 1) * _PAGE_SIZE - first_index
    snippets = [_build_snippet(request, snapshot, mention) for mention in mentions[start : start + _PAGE_SIZE]]
    return Page(snippets, page.number, page.page_count, page.total_count)


def _build_snippet(request: PageRequest, snapshot: Snapshot, mention: Mention) -> MentionSnippet:
    act_iri, provision_iri, reference_iri = mention
    language = getattr(snapshot.get_objects(reference_iri, "rdfs:label")[0], "language", "")
    literals = snapshot.get_objects(provision_iri, "nk:has_text")
    text = next((literal.value for literal in literals if getattr(literal, "language", "") == language), "")
    start, end = get_reference_span(snapshot, reference_iri)
    left_context, right_context = text[:start], text[end:]
    if len(left_context) > _CONTEXT_LENGTH:
        left_context = "… " + left_context[-_CONTEXT_LENGTH:].partition(" ")[2]
    if len(right_context) > _CONTEXT_LENGTH:
        right_context = right_context[:_CONTEXT_LENGTH].rpartition(" ")[0] + " …"
    return MentionSnippet(
        summarize_act(snapshot, act_iri, language),
        get_provision_name(snapshot, provision_iri),
        request.build_url("/resource", iri=provision_iri, language=snapshot.get_languages(act_iri)[1:] and language),
        ", ".join(snapshot.get_values(reference_iri, "nk:relation")),
        language,
        left_context,
        text[start:end],
        right_context,
    )
