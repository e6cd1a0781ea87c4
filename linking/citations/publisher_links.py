"""Parses the hyperlinks that a publisher embeds in an act."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from legislation.article_numbers import ArticleNumber
from legislation.citations.model import Citation
from legislation.jurisdiction import get_jurisdiction
from legislation.model import Passage
from legislation.reader.identity import parse_identity
from linking.citations.cited_act import CitedAct
from ontology.identifiers import CELEX_SUFFIX, ActId

_ARTICLE = re.compile(
    r"(?:[#/~]art(?:_|icle/)?|[#/]sec(?:tion/)?)0*(\d{1,4})[-_]?(?!com|par)([a-z]{0,14}?)(?:er)?(?=[-/#._(]|$)",
    re.IGNORECASE,
)
_QUERY_ARTICLE = re.compile(r"&artikel=((\d{1,4})[\w.:]{0,12})(?=&|$)")
_PRINTED_IDENTIFIER = re.compile(r"(?:\bhttps?://|\bwww\.|\burn:)[^\s<>\"«»“”‘’]{1,300}(?<![.,;:)\]])")
_CELEX = re.compile(rf"(?:\b|(?<=%3[Aa]))[03]\d{{4}}[LRDF]\d{{4}}{CELEX_SUFFIX}(?:-\d{{8}})?(?![\w(])")
_IDENTIFIER_HINT = re.compile(r"://|www\.|urn:|[LRDF]\d{4}")


class LinkDestination(NamedTuple):
    """The act, and optionally the article, that a hyperlink points to."""

    act: ActId
    iri: str | None
    article: ArticleNumber | None

    def to_cited_act(self) -> CitedAct:
        return CitedAct.from_act_id(self.act, self.iri).replace_method("publisher")


@lru_cache(maxsize=10_000)
def parse_link_destination(url: str) -> LinkDestination | None:
    """Return the destination of `url`, or None if it does not identify an act.

    >>> destination = parse_link_destination("/1997/en/act/pub/0039/sec1095.html#sec1095")
    >>> destination.act.key, destination.article.name
    ('ie/act/1997/39', '1095')
    """
    if not (identity := parse_identity(url)):
        return None
    iri = get_jurisdiction(identity.id.jurisdiction).build_act_iri(identity.id, **identity.eli_parts)
    match = _ARTICLE.search(url)
    article = ArticleNumber(match[1] + match[2].upper(), int(match[1])) if match else None
    if match := _QUERY_ARTICLE.search(url):
        article = ArticleNumber(match[1].upper(), int(match[2]))
    return LinkDestination(identity.id, iri, article)


def find_link_destination(passage: Passage, start: int, end: int) -> LinkDestination | None:
    """Return the destination of the first link to an act that overlaps the span from `start` to `end`."""
    destinations = (parse_link_destination(url) for first, last, url in passage.links if first < end and start < last)
    return next(filter(None, destinations), None)


def find_printed_identifiers(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield the start offset, end offset and value of each URL, URN and CELEX number in `text`."""
    for pattern in (_PRINTED_IDENTIFIER, _CELEX) if _IDENTIFIER_HINT.search(text) else ():
        for match in pattern.finditer(text):
            yield *match.span(), match[0]


def find_link_citations(passage: Passage) -> Iterator[Citation]:
    """Yield a citation for each hyperlink in `passage` that points to a whole act."""
    for start, end, url in passage.links:
        if (destination := parse_link_destination(url)) and not destination.article:
            yield Citation(start, end, "link", kind=destination.act.type)
