"""Decides whether two texts with the same printed number are copies of one act."""

from collections.abc import Set
from itertools import pairwise

from legislation.model import Act
from legislation.text.normalization import split_folded_words

# Each overlap is a fraction of the smaller set, so that a shortened copy overlaps the complete one entirely.
_MIN_TITLE_OVERLAP = 0.9
_MIN_TEXT_OVERLAP = 0.5
_MIN_TITLE_WORD_LENGTH = 4
# Different acts share the formulas in these provisions.
_FORMULAIC_KINDS = ("preamble", "signature")


def is_same_act(first: Act, second: Act) -> bool:
    """Return False if at least two of the title, the date and the text differ. A missing value does not differ."""
    differences = (
        _compute_overlap(*map(_extract_title_words, (first, second))) < _MIN_TITLE_OVERLAP,
        bool(first.date and second.date and first.date != second.date),
        _compute_overlap(*map(_extract_word_pairs, (first, second))) < _MIN_TEXT_OVERLAP,
    )
    return sum(differences) < 2


def _extract_title_words(act: Act) -> set[str]:
    return {word for word in split_folded_words(act.title, act.language) if len(word) >= _MIN_TITLE_WORD_LENGTH}


def _extract_word_pairs(act: Act) -> set[tuple[str, str]]:
    texts = (passage.text for passage in act.passages() if passage.address[0][0] not in _FORMULAIC_KINDS)
    return set(pairwise(split_folded_words(" ".join(texts), act.language)))


def _compute_overlap(first: Set[object], second: Set[object]) -> float:
    return len(first & second) / min(len(first), len(second)) if first and second else 1.0
