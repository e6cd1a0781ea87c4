"""An article's sidebar: the acts that cite, amend, repeal or transpose it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kg.server.views.act_summary import ActSummary, summarize_act
from kg.server.views.display_names import get_provision_name
from kg.server.views.page_request import PageRequest
from kg.server.views.resource_lookup import get_act_iri
from kg.storage.act_text import ActText, format_provision_path, get_amending_path
from kg.storage.snapshot import Snapshot

# The heading for each value of `nk:relation`, most significant first.
RELATION_HEADINGS = {
    "repeals": "Repealed by",
    "amends": "Amended by",
    "transposes": "Transposed by",
    "based_on": "Legal basis of",
    "": "Cited by",
}
_RELATION_BY_HEADING = {heading: relation for relation, heading in RELATION_HEADINGS.items()}
_TRANSPOSES_HEADING = "Transposes"
# The heading of a suggested match, with the predicates from the match to this provision and to the other one.
_SUGGESTION_PREDICATES = {
    "May be transposed by": ("nk:directive_provision", "nk:national_provision"),
    "May transpose": ("nk:national_provision", "nk:directive_provision"),
}
_HEADING_ORDER = (*RELATION_HEADINGS.values(), _TRANSPOSES_HEADING, *_SUGGESTION_PREDICATES)
_MAX_CITING_ACT_COUNT = 5
_CITATIONS_QUERY = """
SELECT ?relation ?act ?date ?provision {
  ?reference nk:relevant_for ?article . ?provision nk:has_reference ?reference ; nk:in_act ?act .
  LATERAL { OPTIONAL { ?reference nk:relation ?relation } }
  LATERAL { OPTIONAL { ?act eli:date_document ?date } }
}"""


class SidebarEntry(NamedTuple):
    act: ActSummary
    provision_name: str
    iri: str


class SidebarGroup(NamedTuple):
    """`omitted_count` is the number of further acts, which the page at `url` lists."""

    heading: str
    entries: list[SidebarEntry]
    omitted_count: int
    url: str


def build_sidebar(request: PageRequest, snapshot: Snapshot, text: ActText, path: str) -> list[SidebarGroup]:
    """Each group lists an act once, with one of its provisions, and the newest act first."""
    article_iri = text.get_citation_iri(path)
    same_act_iris = (text.iri, snapshot.get_value(article_iri, "nk:in_act"))
    # Maps a heading and an act's IRI to the act's date and the IRI of its provision.
    sources = defaultdict[str, dict[str, tuple[str, str]]](dict)
    for relation, act_iri, date, iri in sorted(snapshot.select_rows(_CITATIONS_QUERY, article=article_iri)):
        if act_iri not in same_act_iris:
            sources[RELATION_HEADINGS.get(relation, RELATION_HEADINGS[""])].setdefault(act_iri, (date, iri))
    # The graph also has the amendments and repeals that only a third act reports.
    reported_changes = [
        (RELATION_HEADINGS[relation], act_iri)
        for relation in ("repeals", "amends")
        for act_iri in snapshot.find_subjects(f"eli:{relation}", article_iri)
        if act_iri not in same_act_iris
    ]
    for heading, iri in (*reported_changes, *_iter_transpositions(snapshot, text, path)):
        act_iri = get_act_iri(snapshot, iri)
        sources[heading].setdefault(act_iri, (snapshot.get_value(act_iri, "eli:date_document"), iri))

    groups = []
    for heading in sorted(sources, key=_HEADING_ORDER.index):
        relation = _RELATION_BY_HEADING.get(heading, "transposes")
        newest_first = sorted(sources[heading].items(), key=lambda item: item[1], reverse=True)
        # There can be thousands of plain citations, and they have their own page.
        limit = _MAX_CITING_ACT_COUNT if relation in ("", "based_on") else None
        entries = [
            SidebarEntry(summarize_act(snapshot, act_iri), get_provision_name(snapshot, iri), iri)
            for act_iri, (_, iri) in newest_first[:limit]
        ]
        url = request.build_url("/citations", iri=article_iri, relation=relation)
        groups.append(SidebarGroup(heading, entries, len(newest_first) - len(entries), url))
    return groups


def _iter_transpositions(snapshot: Snapshot, text: ActText, path: str) -> Iterator[tuple[str, str]]:
    """Yield a heading and the other provision's IRI for each transposition of `path` or of its nested provisions."""
    paths = [format_provision_path(provision.address) for provision in text.get_subtree(path)]
    # The graph has an inserted provision only if it is compared, so most acts need no parsing here.
    part_iris = [
        iri for sub_path in paths for iri in snapshot.get_values(text.get_provision_iri(sub_path), "eli:has_part")
    ]
    insertion_paths = sorted(filter(get_amending_path, (text.find_path(iri) or "" for iri in part_iris)))
    for nested_path in (*paths, *insertion_paths):
        iri = text.get_provision_iri(nested_path)
        for equivalent_iri in dict.fromkeys((iri, text.get_citation_iri(nested_path))):
            for national_iri in snapshot.find_subjects("eli:transposes", equivalent_iri):
                yield RELATION_HEADINGS["transposes"], national_iri
        for directive_iri in snapshot.get_values(iri, "eli:transposes"):
            yield _TRANSPOSES_HEADING, directive_iri
        for heading, (predicate, other_predicate) in _SUGGESTION_PREDICATES.items():
            for match_iri in snapshot.find_subjects(predicate, iri):
                if not snapshot.get_value(match_iri, "nk:verdict"):
                    yield heading, snapshot.get_value(match_iri, other_predicate)
