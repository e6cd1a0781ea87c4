"""An act's page: its metadata, its table of contents and one page of its text."""

from itertools import groupby
from typing import NamedTuple

from starlette.responses import Response

from kg.reports.consolidation_writer import collect_general_notes
from kg.server.views.act_summary import ActSummary, get_country_name, resolve_act, summarize_act
from kg.server.views.act_versions import ArticleNotes, consolidate_for_request, describe_repeals, get_article_notes
from kg.server.views.page_request import PageRequest
from kg.server.views.pagination import Page, parse_page_number
from kg.server.views.resource_lookup import describe_resource, get_act_iri
from kg.server.views.sidebar import RELATION_HEADINGS, SidebarGroup, build_sidebar
from kg.server.views.text_segments import TextSegment, split_at_mentions
from kg.storage.act_text import ActText, format_provision_path
from kg.storage.amending_acts import find_amending_iris, get_original_iri
from kg.storage.snapshot import Snapshot
from legislation.amendments.history import ConsolidatedAct
from legislation.model import Provision
from similarity.units import INSERTION_KIND

_PAGE_CHARACTER_COUNT = 40_000
_OUTGOING_RELATIONS = ("consolidates", "transposes", "repeals", "amends", "based_on")
_INCOMING_HEADINGS = {"consolidates": "Consolidated as"} | {
    relation: RELATION_HEADINGS[relation] for relation in ("repeals", "amends", "transposes")
}


class TextBlock(NamedTuple):
    path: str
    provision: Provision
    heading: list[TextSegment]
    text: list[TextSegment]


class Section(NamedTuple):
    """An article or another top-level provision, with a block for itself and for each nested provision."""

    blocks: list[TextBlock]
    sidebar: list[SidebarGroup]
    notes: ArticleNotes


def render_act(request: PageRequest, snapshot: Snapshot, name: str) -> Response:
    act = resolve_act(request, snapshot, name)
    if not request.is_html_preferred:
        return request.render_rdf(describe_resource(snapshot, act.iri))
    text = snapshot.get_act_text(act.iri, request.get_param("language")) or snapshot.get_act_text(act.iri)
    base = text
    if base and (version := consolidate_for_request(request, snapshot, base)):
        text = ActText(version.act, base.iri_factory)
    else:
        version = None
    page_numbers = _assign_page_numbers(text) if text else {}
    page_count = max(page_numbers.values(), default=1)
    current_page = min(parse_page_number(request), page_count)
    if not request.get_param("page"):
        current_page = page_numbers.get(f"article/{request.get_param('article')}", current_page)
    paths = [path for path, number in page_numbers.items() if number == current_page]
    sections = [_build_section(request, snapshot, text, path, base, version) for path in paths] if text and base else []
    return request.render_html(
        "act",
        act=summarize_act(snapshot, act.iri, text.act.language) if text else act,
        text=text,
        version=version,
        version_notes=collect_general_notes(version) if version else [],
        amending_act_count=len(find_amending_iris(snapshot, base.act)) if base else 0,
        in_force_date=snapshot.get_value(act.iri, "eli:first_date_entry_in_force"),
        repeal=describe_repeals(snapshot, get_original_iri(snapshot, base.act) if base else act.iri),
        page_numbers=page_numbers,
        page=Page(sections, current_page, page_count, len(page_numbers)),
        languages=snapshot.get_languages(act.iri),
        country=get_country_name(snapshot, act.iri),
        related_acts=_find_related_acts(snapshot, act.iri),
        identifiers=[act.iri, *snapshot.get_values(act.iri, "owl:sameAs")],
        citing_act_count=len(snapshot.find_subjects("eli:cites", act.iri)),
    )


def find_provision_url(request: PageRequest, snapshot: Snapshot, act: ActSummary, iri: str) -> str | None:
    """Return the URL that shows the provision or heading `iri`, or None if its text is not in the graph."""
    is_shown_in_parent = snapshot.get_value(iri, "nk:kind") in ("heading", INSERTION_KIND)
    iris = [iri, *snapshot.find_subjects("eli:has_part", iri)] if is_shown_in_parent else [iri]
    languages = snapshot.get_languages(act.iri)
    for language in sorted(languages, key=lambda code: code != request.get_param("language")):
        text = snapshot.get_act_text(act.iri, language)
        if text and (path := next(filter(None, map(text.path_by_iri.get, iris)), None)):
            number = _assign_page_numbers(text)[format_provision_path(text[path].address[:1])]
            return act.build_url(request, "act", path, language=languages[1:] and language, page=number > 1 and number)
    return None


def _assign_page_numbers(text: ActText) -> dict[str, int]:
    """Map the path of each top-level provision to its page number."""
    page_numbers: dict[str, int] = {}
    page_number, page_length = 1, 0
    for address, provisions in groupby(text.act.provisions, lambda provision: provision.address[:1]):
        length = sum(len(provision.text) for provision in provisions)
        if page_length and page_length + length > _PAGE_CHARACTER_COUNT:
            page_number, page_length = page_number + 1, 0
        page_numbers[format_provision_path(address)] = page_number
        page_length += length
    return page_numbers


def _build_section(
    request: PageRequest, snapshot: Snapshot, text: ActText, path: str, base: ActText, version: ConsolidatedAct | None
) -> Section:
    """`text` is either `base` or the text of `version`."""

    def split_text(provision: Provision, content: str, *address_suffix: tuple[str, str]) -> list[TextSegment]:
        if not content:
            return []
        # The offsets of the graph's references are valid only for unchanged text.
        provision_path = format_provision_path(provision.address)
        if provision_path not in base.index_by_path or content not in (
            base[provision_path].text,
            base[provision_path].heading,
        ):
            return [TextSegment(content)]
        iri = text.iri_factory.get_provision_iri(text.act, (*provision.address, *address_suffix))
        return list(split_at_mentions(request, snapshot, iri, content, text.act.language))

    blocks = []
    for provision in text.get_subtree(path):
        heading = split_text(provision, provision.heading, ("heading", "1"))
        body = split_text(provision, provision.text)
        blocks.append(TextBlock(format_provision_path(provision.address), provision, heading, body))
    has_sidebar = text[path].kind in ("article", "body", "annex")
    sidebar = build_sidebar(request, snapshot, text, path) if has_sidebar else []
    return Section(blocks, sidebar, get_article_notes(snapshot, text, path, version))


def _find_related_acts(snapshot: Snapshot, act_iri: str) -> dict[str, list[ActSummary]]:
    """Group by heading the acts that this act affects wholly or partly, and those that affect it as a whole."""
    related_iris = {
        name.replace("_", " ").capitalize(): snapshot.get_values(act_iri, f"eli:{name}") for name in _OUTGOING_RELATIONS
    }
    for name, heading in _INCOMING_HEADINGS.items():
        related_iris[heading] = snapshot.find_subjects(f"eli:{name}", act_iri)
    related_acts = {}
    for heading, iris in related_iris.items():
        if act_iris := {get_act_iri(snapshot, iri) for iri in iris} - {act_iri}:
            is_partial_repeal = heading == "Repeals" and not act_iris <= set(iris)
            acts = sorted((summarize_act(snapshot, iri) for iri in act_iris), key=lambda act: act.key, reverse=True)
            related_acts["Repeals all or part of" if is_partial_repeal else heading] = acts
    return related_acts
