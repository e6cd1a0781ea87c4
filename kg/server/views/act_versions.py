"""An act's text on a chosen date, and the notes on the amendments and repeals of its articles."""

import datetime
from typing import NamedTuple

from starlette.exceptions import HTTPException

from kg.server.views.act_summary import summarize_act
from kg.server.views.page_request import PageRequest
from kg.storage.act_text import ActText
from kg.storage.amending_acts import load_amendments
from kg.storage.snapshot import Snapshot
from legislation.amendments.history import ConsolidatedAct, consolidate_act, index_articles
from legislation.dates import parse_date
from legislation.errors import InputError

# The value of the parameter `date` that applies every amendment.
_LATEST = "latest"
_MAX_DATE_LENGTH = 40


class ArticleNotes(NamedTuple):
    """`status` is a short label such as "repealed", and `marks` are reasons why the text may be wrong."""

    status: str = ""
    marks: tuple[str, ...] = ()
    has_history: bool = False


def consolidate_for_request(request: PageRequest, snapshot: Snapshot, text: ActText) -> ConsolidatedAct | None:
    """Return the act on the date in the parameter `date`, or None if there is no such parameter."""
    if not (value := request.get_param("date")):
        return None
    try:
        date: datetime.date | None = None if value == _LATEST else parse_date(value[:_MAX_DATE_LENGTH])
        amendments = load_amendments(snapshot, text.act)
        return consolidate_act(text.act, amendments.acts, date, amendments.warnings)
    except InputError as error:
        message = str(error)
        raise HTTPException(400, f"{message[0].upper()}{message[1:]}.") from error


def describe_repeals(snapshot: Snapshot, iri: str) -> str:
    """Return a label for the repeal of an act or article by an operation in the graph, or "" if there is none."""
    labels = []
    for operation in snapshot.find_subjects("nk:repeals", iri):
        name = summarize_act(snapshot, snapshot.get_value(operation, "nk:made_by")).name
        if date := snapshot.get_value(operation, "nk:effective_date"):
            labels.append(f"repealed from {date} by {name}")
        elif snapshot.get_value(operation, "nk:condition"):
            labels.append(f"conditionally repealed by {name}")
        else:
            labels.append(f"repealed by {name}")
    label = "; ".join(sorted(set(labels)))
    return f"{label}; see also its insertion" if label and snapshot.find_subjects("nk:inserts", iri) else label


def get_article_notes(snapshot: Snapshot, text: ActText, path: str, version: ConsolidatedAct | None) -> ArticleNotes:
    """Return the notes on a top-level provision of `text`, which is the text of `version` if that is given."""
    kind, name = text[path].address[0]
    if kind != "article":
        return ArticleNotes()
    iri = text.get_citation_iri(path)
    has_history = bool(snapshot.find_subjects("nk:changes", iri))
    if not version:
        return ArticleNotes(describe_repeals(snapshot, iri), (), has_history)
    status = ""
    if name in version.changed_articles:
        status = "amended" if name in index_articles(version.base) else "inserted"
    status = "repealed" if name in version.repealed_articles else status
    return ArticleNotes(status, tuple(version.marks.get(name, ())), has_history or name in version.changed_articles)
