"""The history of an act's articles: each change, with its instructions and a redline."""

from typing import NamedTuple

from starlette.responses import Response

from kg.server.views.act_summary import ActSummary, resolve_act, summarize_act
from kg.server.views.display_names import format_provision_name
from kg.server.views.page_request import PageRequest
from kg.server.views.pagination import select_page
from kg.storage.amending_acts import load_amendments
from kg.storage.snapshot import Snapshot
from legislation.amendments.history import (
    ArticleChange,
    compute_article_histories,
    consolidate_act,
    index_articles,
)
from legislation.amendments.model import OperationResult
from legislation.amendments.redline import RedlineSegment, compare_lines, format_unit_heading, format_unit_lines

_ARTICLES_PER_PAGE = 10


class ChangeView(NamedTuple):
    """`instructions` has each operation's result with the IRI of the provision that states it."""

    source: ActSummary
    instructions: list[tuple[OperationResult, str]]
    redline: list[RedlineSegment]


def render_history(request: PageRequest, snapshot: Snapshot, name: str) -> Response:
    act = resolve_act(request, snapshot, name)
    if not act.has_text and (version_iris := snapshot.find_subjects("eli:consolidates", act.iri)):
        act = summarize_act(snapshot, version_iris[-1])
    text = snapshot.get_act_text(act.iri, request.get_param("language")) or snapshot.get_act_text(act.iri)
    if not text:
        return request.render_html("history", act=act, version=None)
    amendments = load_amendments(snapshot, text.act)
    version = consolidate_act(text.act, amendments.acts, None, amendments.warnings)
    histories, articles = compute_article_histories(text.act, amendments.acts), index_articles(version.act)
    names = [name for name in dict.fromkeys(("", *articles, *histories)) if name in histories]
    labels = {name: articles[name][0].label if name in articles else name for name in names}
    selected_name = request.get_param("article")
    page = select_page(request, [name for name in names if selected_name in ("", name)], _ARTICLES_PER_PAGE)

    def build_view(change: ArticleChange) -> ChangeView:
        iri_factory = text.iri_factory
        instructions = [
            (result, iri_factory.get_provision_iri(change.source, result.operation.evidence.address))
            for result in change.results
        ]
        before, after = (
            [format_unit_heading(unit), *format_unit_lines(unit)] if unit else []
            for unit in (change.before, change.after)
        )
        redline = compare_lines(before, after) if before != after else []
        return ChangeView(summarize_act(snapshot, iri_factory.rebase_iri(change.source.iri)), instructions, redline)

    def format_title(name: str) -> str:
        if not name:
            return "The act as a whole, and its other parts"
        return format_provision_name(
            "article", labels[name], text.iri_factory.get_provision_iri(text.act, (("article", name),))
        )

    return request.render_html(
        "history",
        act=summarize_act(snapshot, act.iri, text.act.language),
        version=version,
        labels=labels,
        page=page,
        sections=[(name, format_title(name), list(map(build_view, histories[name]))) for name in page.items],
    )
