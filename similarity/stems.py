"""Convert texts to stems and lemmas. This module imports neither NumPy nor SciPy, which load slowly."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

import Stemmer

from legislation.language import Language

WORD_PATTERN = re.compile(r"[^\W\d_]{2,}")
TOKEN_PATTERN = re.compile(r"[^\W_]+")
_WORD_CACHE_SIZE = 2**18
# In a language without a Snowball stemmer, the first letters of a word serve as its stem.
_TRUNCATED_STEM_LENGTH = 5
# simplemma's code, where it differs from ISO 639-1. It has no dictionary of Maltese.
_LEMMATIZER_CODES = {"hr": "hbs", "mt": ""}


def extract_stems(text: str, language: Language) -> list[str]:
    """Return the folded stem of each word that is not a stop word."""
    return list(filter(None, map(get_stemmer(language), WORD_PATTERN.findall(text.lower()))))


def extract_lemmas(text: str, language: Language) -> list[str]:
    """Preprocess as Nanda et al. do: convert to lower case, remove stop words and punctuation, and lemmatize."""
    return list(filter(None, map(_get_lemmatizer(language), TOKEN_PATTERN.findall(text.lower()))))


@cache
def get_stemmer(language: Language) -> Callable[[str], str]:
    """Return a function that maps a lower-case word to its folded stem, and a stop word to ""."""
    stem_word = Stemmer.Stemmer(language.stemmer, 0).stemWord if language.stemmer else _truncate_word
    return _add_stop_word_filter(lambda word: language.fold_text(stem_word(word)), language)


def _truncate_word(word: str) -> str:
    return word[:_TRUNCATED_STEM_LENGTH]


@cache
def _get_lemmatizer(language: Language) -> Callable[[str], str]:
    from simplemma import lemmatize

    code = _LEMMATIZER_CODES.get(language.code, language.code)

    def lemmatize_word(word: str) -> str:
        return lemmatize(word, code).lower() if code else word

    return _add_stop_word_filter(lemmatize_word, language)


def _add_stop_word_filter(normalize_word: Callable[[str], str], language: Language) -> Callable[[str], str]:
    @lru_cache(_WORD_CACHE_SIZE)
    def to_term(word: str) -> str:
        return "" if language.fold_text(word) in language.folded_stop_words else normalize_word(word)

    return to_term
