"""Normalizes Greek names to a form that is independent of letter case, accents and inflection."""

import re
from functools import lru_cache
from typing import Any

from legislation.language_data import read_language_data
from legislation.text.normalization import fold_pattern, fold_text

GREEK_RULES: dict[str, Any] = read_language_data("el", "linking")
WORD = re.compile(r"[^\W_]+(?:/[^\W_]+)?")


def fold_greek_pattern(pattern: str) -> str:
    """Return `pattern` as a non-capturing group that matches folded Greek text."""
    return f"(?:{fold_pattern(pattern, 'el')})"


_CASE_SUFFIX = re.compile(
    rf"(?<=\w\w\w){fold_greek_pattern(GREEK_RULES['case_suffix'])}$|(?<=^\w\w)(?:ΟΣ|ΟΥ|ΩΝ|ΑΣ|Α|Ο)$"
)
_STOP_WORDS = frozenset(fold_text(GREEK_RULES["stop_words"], "el").split())
_ABBREVIATIONS = {fold_text(k, "el"): fold_text(v, "el") for k, v in GREEK_RULES["abbreviations"].items()}


@lru_cache(maxsize=200_000)
def stem_word(folded_word: str) -> str:
    """Expand `folded_word` if it is a known abbreviation, and remove its case suffix."""
    return _CASE_SUFFIX.sub("", _ABBREVIATIONS.get(folded_word, folded_word))


def normalize_name(name: str) -> str:
    """Return a key that is equal for all spellings and inflections of `name`.

    >>> normalize_name("Αγ. Βασιλείου") == normalize_name("ΑΓΙΟΣ ΒΑΣΙΛΕΙΟΣ")
    True
    """
    words = WORD.findall(fold_text(name, "el"))
    return " ".join(stem_word(word) for word in words if word not in _STOP_WORDS)
