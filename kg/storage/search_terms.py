"""Converts provisions and search texts to the terms of the full-text index, and locates matches for snippets."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from legislation.errors import UsageError
from legislation.language import get_official_language
from similarity.stems import TOKEN_PATTERN, get_stemmer

_MAX_TEXT_LENGTH = 2000
_MAX_WORD_COUNT = 64
_WORD_CACHE_SIZE = 2**18
_QUOTATION_MARK = re.compile('["“”„«»]')
# Snowball leaves a final vowel on only some forms of a word: δημόσια has the stem δημοσ, and δημόσιος has δημοσι.
_VOWELS = "AEIOUΑΕΗΙΟΥΩ"
_MIN_STEM_LENGTH = 4
_SNIPPET_WORD_COUNT = 30
_LEADING_WORD_COUNT = 8

type Phrase = tuple[str, ...]


class Snippet(NamedTuple):
    """An excerpt of a provision, and the (start, end) offsets of the matches in it."""

    text: str
    highlights: tuple[tuple[int, int], ...]


@cache
def get_term_converter(language_code: str) -> Callable[[str], str]:
    """Return a function that maps a word to its term, which starts with `language_code` to separate the languages."""
    language = get_official_language(language_code)
    stem_word = get_stemmer(language)

    @lru_cache(_WORD_CACHE_SIZE)
    def to_term(word: str) -> str:
        # Accents are removed before stemming, so that a word has the same stem with and without them.
        folded = language.fold_text(word.casefold())
        stem = stem_word(folded.lower()) if folded.isalpha() else ""
        stem = stem[:_MIN_STEM_LENGTH] + stem[_MIN_STEM_LENGTH:].rstrip(_VOWELS)
        return language_code + "".join(TOKEN_PATTERN.findall(stem or folded))

    return to_term


def format_terms(text: str, language_code: str) -> str:
    """Return the term of every word, separated by spaces. Stop words are included, because phrases contain them."""
    return " ".join(map(get_term_converter(language_code), TOKEN_PATTERN.findall(unicodedata.normalize("NFC", text))))


@dataclass(frozen=True)
class SearchText:
    """The phrases that a provision must contain. An unquoted word, such as `tax` or `2013/36`, is its own phrase."""

    words: Phrase
    quoted_phrases: tuple[Phrase, ...]
    unquoted_phrases: tuple[Phrase, ...]

    @classmethod
    def parse(cls, text: str) -> SearchText:
        """Raise `UsageError` if `text` has no word or exceeds a limit. An unclosed quotation extends to the end."""
        if len(text) > _MAX_TEXT_LENGTH:
            raise UsageError(f"the search text must have at most {_MAX_TEXT_LENGTH:,} characters, got {len(text):,}")
        text = unicodedata.normalize("NFC", text)
        if not 1 <= len(words := _split_words(text)) <= _MAX_WORD_COUNT:
            raise UsageError(f"the search text must have 1 to {_MAX_WORD_COUNT} words, got {len(words)}")
        segments = _QUOTATION_MARK.split(text)
        quoted, unquoted = map(_split_words, segments[1::2]), map(_split_words, " ".join(segments[::2]).split())
        return cls(words, tuple(filter(None, quoted)), tuple(filter(None, unquoted)))

    def get_required_phrases(self, language_code: str) -> list[Phrase]:
        """Return the phrases as terms. Unquoted stop words are omitted, unless there are no other words."""
        language, to_term = get_official_language(language_code), get_term_converter(language_code)
        stop_words = language.folded_stop_words
        unquoted = (words for words in self.unquoted_phrases if language.fold_text(" ".join(words)) not in stop_words)
        phrases = (*self.quoted_phrases, *unquoted) or self.unquoted_phrases
        return list(dict.fromkeys(tuple(map(to_term, words)) for words in phrases))

    def format_match_expression(self, language_code: str) -> str:
        """Return an FTS5 expression. Terms are alphanumeric and quoted, so no user input is parsed as FTS5 syntax."""
        required = " AND ".join(f'"{" ".join(terms)}"' for terms in self.get_required_phrases(language_code))
        # The second alternative adds no results. It raises the score of a provision that has the words in sequence.
        return f'({required}) OR "{format_terms(" ".join(self.words), language_code)}"'

    def extract_snippet(self, text: str, language_code: str) -> Snippet:
        """Return the earliest excerpt of `text` that contains the most distinct required phrases."""
        text = " ".join(unicodedata.normalize("NFC", text).split())
        tokens, to_term = list(TOKEN_PATTERN.finditer(text)), get_term_converter(language_code)
        terms, phrases = tuple(to_term(token[0]) for token in tokens), self.get_required_phrases(language_code)
        matches = [(i, phrase) for i in range(len(terms)) for phrase in phrases if terms[i : i + len(phrase)] == phrase]
        window_length = _SNIPPET_WORD_COUNT - _LEADING_WORD_COUNT

        def count_phrases(match_index: int) -> int:
            window_end = matches[match_index][0] + window_length
            return len({phrase for i, phrase in matches[match_index : match_index + window_length] if i < window_end})

        anchor, anchor_phrase = matches[max(range(len(matches)), key=count_phrases)] if matches else (0, ())
        first = max(0, min(anchor - _LEADING_WORD_COUNT, len(tokens) - _SNIPPET_WORD_COUNT))
        stop = max(first + _SNIPPET_WORD_COUNT, anchor + len(anchor_phrase))
        prefix, start = ("…", tokens[first].start()) if first else ("", 0)
        suffix, end = ("…", tokens[stop - 1].end()) if stop < len(tokens) else ("", len(text))
        matched_indexes = {index for i, phrase in matches for index in range(max(i, first), min(i + len(phrase), stop))}
        shift = len(prefix) - start
        highlights = tuple((tokens[i].start() + shift, tokens[i].end() + shift) for i in sorted(matched_indexes))
        return Snippet(prefix + text[start:end] + suffix, highlights)


def _split_words(text: str) -> Phrase:
    return tuple(TOKEN_PATTERN.findall(text))
