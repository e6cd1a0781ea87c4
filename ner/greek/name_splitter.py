"""Splits adjacent Greek names, which the labelled gazette data merges into one span."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from legislation.language_data import read_language_data
from legislation.text.normalization import fold_text
from ner.tags import Span

_DICTIONARY = read_language_data("el", "entities")

_CAPITAL = "[ΆΈ-ΏΑ-ΫA-ZÀ-Þ]"
_HAS_CAPITAL = re.compile(_CAPITAL)
_GREEK_WORD = re.compile("[Ά-ώ]{3}")
_CONTEXT_LENGTH = 60
_FUNCTION_WORD_PATTERN = "|".join(_DICTIONARY["joining_words"].split())
_FUNCTION_WORDS = frozenset([*_DICTIONARY["joining_words"].split(), *fold_text(_DICTIONARY["joining_words"]).split()])

_ACRONYM = rf"{_CAPITAL}(?:\w{{0,3}}\.\w[\w.]*|{_CAPITAL}{{1,5}}\b(?! {_CAPITAL}{{2}}))"
# "Εσωτερικών, Δημόσιας Διοίκησης και Αποκέντρωσης" is one organization; "ΙΚΑ, ΟΓΑ" are two.
_LIST_SEPARATOR = re.compile(rf", ?(?={_ACRONYM}|(?:{_FUNCTION_WORD_PATTERN})\b|(?i:{_DICTIONARY['body_words']}))")

_NAME_WORD = re.compile(r"\w+(?:/\w+)?(?:\.| ?[-–−] ?\w+)?")
_PARENT_NAME = re.compile(rf" τ(?:ου|ης) \w+(?! {_CAPITAL})\b")
_CASE_SUFFIX = re.compile(r"(?:ΟΥ|[ΟΗΑ]Σ?)$")
_GIVEN_NAME_STEMS = frozenset(_CASE_SUFFIX.sub("", name) for name in fold_text(_DICTIONARY["given_names"]).split())
# The cost of each sequence of word classes as one name: g is a given name, i an initial, w any other word.
_NAME_COSTS = [
    (re.compile("[gi]i*w"), 1.0),
    (re.compile("[gi]i*g|wi+[gw]|gg+i*w|igw"), 1.6),
    (re.compile("wg|ww"), 1.8),
    (re.compile("ggww"), 3.0),
    (re.compile("[gi]i*ww|gwg|wgg|w[gw]i|wi+"), 2.6),
]
_UNMATCHED_WORD_COST = 3.0
_MAX_NAME_WORD_COUNT = 5


def split_names(text: str, span: Span) -> Iterator[Span]:
    """Yield the separate names in `span`, without leading or trailing function words."""
    if _has_non_greek_context(text, span) and not text[span.start : span.end].istitle():
        return
    split_offsets = []
    if span.type == "person":
        split_offsets = _find_person_offsets(text, span)
    elif span.type == "organization":
        split_offsets = [comma.end() for comma in _LIST_SEPARATOR.finditer(text, span.start, span.end)]
    for start, end in pairwise([span.start, *split_offsets, span.end]):
        words = text[start:end].split()
        while words and words[0] in _FUNCTION_WORDS:
            start = text.index(words[0], start) + len(words.pop(0))
        while words and words[-1] in _FUNCTION_WORDS:
            end = text.rindex(words.pop(), start, end)
        if _HAS_CAPITAL.search(text, start, end):
            yield Span(start, end, span.type)


def _has_non_greek_context(text: str, span: Span) -> bool:
    """Detect English text that a wrong font encoding turned into Latin capitals, which resemble signatories."""
    context = text[max(0, span.start - _CONTEXT_LENGTH) : span.end + _CONTEXT_LENGTH]
    return len(context) > _CONTEXT_LENGTH and not _GREEK_WORD.search(context)


def _find_person_offsets(text: str, span: Span) -> list[int]:
    """Return the offsets that split a list of signatories. "Νίκος Παπάς του Ιωάννη" is one person."""
    starts: list[int] = []
    name_words: list[re.Match[str]] = []
    for word in [*_NAME_WORD.finditer(text, span.start, span.end), None]:
        if word and word[0] not in _FUNCTION_WORDS:
            name_words.append(word)
            continue
        word_classes = "".join(_classify_word(name[0]) for name in name_words)
        starts += [name_words[index].start() for index in _segment_names(word_classes)]
        if word and fold_text(word[0]) == "ΚΑΙ" and not _PARENT_NAME.match(text, word.end()):
            starts.append(word.start())
        name_words = []
    return starts


@lru_cache(10_000)
def _classify_word(word: str) -> str:
    if word.endswith(".") or len(word) == 1:
        return "i"
    # A given name is contracted with a slash, as in "Κων/νος".
    if "/" in word:
        return "g"
    first = re.split(r"\W", fold_text(word, "el"))[0]
    return "g" if _CASE_SUFFIX.sub("", first) in _GIVEN_NAME_STEMS else "w"


@lru_cache(10_000)
def _segment_names(word_classes: str) -> tuple[int, ...]:
    """Return the word index of each name after the first, at minimum cost. Fewer than four words are one name."""
    if len(word_classes) < 4:
        return ()
    # For each prefix of the words: the minimum cost, and the start index of its last name.
    best = [(0.0, 0)]
    for end in range(1, len(word_classes) + 1):
        # An unmatched word is appended to the preceding name.
        candidates = [(best[-1][0] + _UNMATCHED_WORD_COST, best[-1][1])]
        for start in range(max(0, end - _MAX_NAME_WORD_COUNT), end - 1):
            costs = (cost for pattern, cost in _NAME_COSTS if pattern.fullmatch(word_classes, start, end))
            candidates += [(best[start][0] + cost, start) for cost in costs]
        best.append(min(candidates))
    starts = [len(word_classes)]
    while starts[-1]:
        starts.append(best[starts[-1]][1])
    return tuple(start for start in reversed(starts[1:]) if start > 1)
