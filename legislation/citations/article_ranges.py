"""Expands a range of articles, such as "2 to 5", "4a to 4d" or "13-1 à 13-4"."""

import re
from string import ascii_uppercase

from legislation.article_numbers import ArticleNumber
from legislation.language import Language

_LATIN_SUFFIXES = (
    "BIS TER QUATER QUINQUIES SEXIES SEPTIES OCTIES NONIES DECIES UNDECIES DUODECIES TERDECIES QUATERDECIES "
    "QUINDECIES SEXDECIES SEPTDECIES OCTODECIES NOVODECIES VICIES"
)
_SUFFIX_SEQUENCES = (list(ascii_uppercase), _LATIN_SUFFIXES.split(), [f"-{number}" for number in range(1, 100)])


def list_articles_between(first: ArticleNumber, last: ArticleNumber, language: Language) -> list[ArticleNumber]:
    """Return the articles that a range contains for certain, excluding its ends `first` and `last`.

    "2 to 4b" contains 3, 4 and 4a. Whether it contains an Article 2a is unknown.
    """
    if last.value < first.value:
        return []
    first_suffix, last_suffix = (re.sub(r"^\d+", "", article.name) for article in (first, last))
    values = range(first.value + 1, last.value + bool(last_suffix))
    articles = [ArticleNumber(str(value), value) for value in values]
    start_suffix = first_suffix if first.value == last.value else ""
    language_suffixes = language.fold_text(language.citations.get("suffix_order", "")).split()
    for suffixes in (language_suffixes, *_SUFFIX_SEQUENCES):
        sequence = ["", *suffixes]
        if start_suffix in sequence and last_suffix in sequence:
            inner_suffixes = sequence[sequence.index(start_suffix) + 1 : sequence.index(last_suffix)]
            return articles + [ArticleNumber(f"{last.value}{suffix}", last.value) for suffix in inner_suffixes]
    return articles
