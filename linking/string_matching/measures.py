"""The two string similarity measures of the paper, and the matchers that use them."""

from difflib import SequenceMatcher
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from legislation.errors import UsageError

DEFAULT_MATCHER = "default"
LEVENSHTEIN, SUBSTRING = "levenshtein", "substring"
_MIN_SUBSTRING_LENGTH = 3
_HAMACHER_PARAMETER = 0.6
MIN_THRESHOLD = 0.5


class Measure(NamedTuple):
    """The `name` of a similarity measure, and the minimum score that counts as a match."""

    name: str
    threshold: float


# The default matcher compares stems. A later measure is tried only if the earlier one finds no match.
DEFAULT_MEASURES = (Measure(LEVENSHTEIN, 0.85), Measure(SUBSTRING, 0.95))
# The paper's matchers compare whole labels. Each has a threshold for persons and one for other mention types.
_TUNED_THRESHOLDS = {LEVENSHTEIN: (0.81, 0.6), SUBSTRING: (0.88, 0.8)}
MATCHERS = (DEFAULT_MATCHER, *_TUNED_THRESHOLDS)


def parse_matcher(matcher: str, mention_type: str = "") -> Measure | None:
    """Return the measure that `matcher` uses for `mention_type`, or None for the default matcher.

    >>> parse_matcher("Levenshtein:0.7")
    Measure(name='levenshtein', threshold=0.7)
    """
    name, colon, threshold_text = matcher.strip().lower().partition(":")
    if name not in (_TUNED_THRESHOLDS if colon else MATCHERS):
        raise UsageError(f"unknown matcher {matcher!r}; use one of {', '.join(MATCHERS)}")
    if name == DEFAULT_MATCHER:
        return None
    try:
        threshold = (
            float(threshold_text.replace(",", ".")) if colon else _TUNED_THRESHOLDS[name][mention_type != "person"]
        )
    except ValueError:
        threshold = 0
    if not MIN_THRESHOLD <= threshold <= 1:
        raise UsageError(f"matcher threshold must be a number from {MIN_THRESHOLD} to 1, got {threshold_text!r}")
    return Measure(name, threshold)


def compute_substring_similarity(first: str, second: str) -> float:
    """Return the similarity of Stoilos, Stamou and Kollias (2005), scaled to the range from 0 to 1.

    It rewards common substrings and a common prefix, and penalizes the unmatched remainder.
    """
    if not first or not second:
        return float(first == second)
    left, right = first, second
    while True:
        left_start, right_start, size = SequenceMatcher(None, left, right, autojunk=False).find_longest_match()
        if size < min(_MIN_SUBSTRING_LENGTH, len(first), len(second)):
            break
        left, right = left[:left_start] + left[left_start + size :], right[:right_start] + right[right_start + size :]
    commonality = 2 * (len(first) - len(left)) / (len(first) + len(second))
    unmatched_left, unmatched_right = len(left) / len(first), len(right) / len(second)
    unmatched_union = unmatched_left + unmatched_right - unmatched_left * unmatched_right
    difference = unmatched_left * unmatched_right / (_HAMACHER_PARAMETER + (1 - _HAMACHER_PARAMETER) * unmatched_union)
    prefix_bonus = min(4, Prefix.similarity(first, second)) * 0.1 * (1 - commonality)
    return (1 + commonality - difference + prefix_bonus) / 2
