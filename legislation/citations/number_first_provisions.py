"""Parses references in which the number precedes the keyword: "5. cikk (1) bekezdése", "5 ja 6 artiklan 2 kohta"."""

import re
from collections.abc import Iterator

from legislation.article_numbers import ArticleNumber
from legislation.citations.article_ranges import list_articles_between
from legislation.citations.keywords import get_keywords
from legislation.citations.model import ProvisionPhrase, ProvisionReference
from legislation.language import Language

_MAX_RANGE_LENGTH = 200
_MAX_LIST_LENGTH = 30
_NUMBER = r"\d{1,3}(?:[./ ]?[A-Z](?![^\W\d]))?(?!\d)"


class NumberFirstProvisionParser:
    """The parser of one language. It takes text from `grammar.fold_to_single_line`."""

    def __init__(self, language: Language) -> None:
        self._language, keywords = language, get_keywords(language)
        determiner = rf"(?:{keywords['determiner']} )?"
        conjunction = rf"(?:,? {keywords['and']} |, ){determiner}"
        range_word = rf"(?: ?- ?| {keywords['to']} )"
        number = rf"{_NUMBER}\.?"

        def build_list(item: str) -> str:
            return rf"{item}(?:(?:{conjunction}|{range_word}){item}){{0,{_MAX_LIST_LENGTH}}}"

        labels = build_list(r"\(?(?:\d{1,3}[A-Z]?|[A-Z]{1,2}(?=\))|[A-Z](?= ))\)?\.?")
        subdivision = rf"(?P<labels>{labels}) ?(?:{keywords['paragraph']}|(?P<point>{keywords['point']}))(?!\w)"
        self._subdivision = re.compile(rf"(?:{conjunction}| ){subdivision}")
        keyword = rf"(?:{keywords['article']}|(?P<section>{keywords['national_article']}))(?!\w)"
        self._any_keyword = re.compile(keyword)
        # The lookbehinds exclude the end of an act's number, and the index of an inserted article such as "5^1",
        # which extraction can turn into "5. 1" or "5 1".
        number_start = r"(?<![\w/^*(])(?<!\d[.-])(?!(?:(?<=\d\. )|(?<= \d )|(?<= \d\d ))\d )"
        self._articles = re.compile(rf"{number_start}(?P<numbers>{build_list(number)}) ?{keyword}")
        self._number = re.compile(rf"(?P<range>{range_word})?(?P<number>{_NUMBER})")
        self._label = re.compile(rf"{conjunction}|(?P<range>{range_word})|(?P<label>\w+)")
        self._conjunction = re.compile(conjunction)

    def find_article_phrases(self, text: str) -> Iterator[ProvisionPhrase]:
        """Yield each list of articles with their subdivisions, with its ranges expanded."""
        match = self._articles.search(text) if self._any_keyword.search(text) else None
        while match:
            start, is_section = match.start(), bool(match["section"])
            references: list[ProvisionReference] = []
            while match and bool(match["section"]) == is_section:
                *others, last = self._parse_articles(match["numbers"])
                parts, end = self._parse_subdivisions(text, match.end())
                references += [*map(ProvisionReference, others), ProvisionReference(last, parts, end == match.end())]
                conjunction = self._conjunction.match(text, end)
                match = self._articles.match(text, conjunction.end()) if conjunction else None
            yield ProvisionPhrase(start, end, tuple(references), is_section)
            match = self._articles.search(text, end)

    def _parse_articles(self, numbers: str) -> list[ArticleNumber]:
        articles: list[ArticleNumber] = []
        for match in self._number.finditer(numbers):
            value, letter = int(re.sub(r"\D", "", match["number"])), re.sub(r"[^A-Z]", "", match["number"])
            article = ArticleNumber(f"{value}{letter}", value)
            if match["range"] and articles and value - articles[-1].value < _MAX_RANGE_LENGTH:
                articles += list_articles_between(articles[-1], article, self._language)
            articles.append(article)
        return articles

    def _parse_subdivisions(self, text: str, end: int) -> tuple[tuple[tuple[str, str], ...], int]:
        """Return the (paragraph, point) pairs that are cited from the offset `end` on, and their end offset."""
        paragraphs: list[str] = []
        points: list[str] = []
        for _ in range(_MAX_LIST_LENGTH):
            if not (match := self._subdivision.match(text, end)):
                break
            labels, in_range, end = points if match["point"] else paragraphs, False, match.end()
            for token in self._label.finditer(match["labels"]):
                if label := token["label"]:
                    if in_range and (labels[-1] + label).isdigit():
                        labels += map(str, range(int(labels[-1]) + 1, int(label)))
                    labels.append(label)
                in_range = bool(token["range"])
        if points and len(paragraphs) <= 1:
            return tuple(("".join(paragraphs), point) for point in points), end
        return tuple((paragraph, "") for paragraph in paragraphs), end
