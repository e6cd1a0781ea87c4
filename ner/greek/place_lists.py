"""Merges a list such as "Δήμων Α, Β και Γ" into one span, because its names share one administrative unit word."""

import re
from collections import deque

from legislation.language_data import read_language_data
from ner.tags import Span

_DICTIONARY = read_language_data("el", "entities")
_NON_NAME_PATTERNS = [_DICTIONARY["unit_words"], _DICTIONARY["plural_units"], rf"(?:{_DICTIONARY['body_words']})\w*"]
_EXCLUDED_WORDS = "|".join(_DICTIONARY["joining_words"].split() + _NON_NAME_PATTERNS)
_WORD = rf"(?=[ΆΈ-Ϋ])(?!(?i:{_EXCLUDED_WORDS})\b)\w\w++(?![.΄’']\w|[΄’'])"
_PLACE = rf"(?:[ΆΈ-Ϋ]\w{{0,3}}\. ?)?{_WORD}(?:(?: | ?[-–−] ?){_WORD}){{0,3}}"
_PLACE_LIST = re.compile(
    rf"(?=[δνπκετΔΝΠΚΕΤ])\b(?i:{_DICTIONARY['plural_units']}):? {_PLACE}"
    rf"(?:(?:, ?{_PLACE}){{0,60}},? (?:και|ΚΑΙ|&) {_PLACE}|(?:, ?{_PLACE}){{1,60}})"
)


def merge_place_lists(text: str, spans: list[Span]) -> list[Span]:
    """Replace the spans within each list of places with one span. Skip a list inside an organization's name."""
    result: list[Span] = []
    pending = deque(spans)
    for match in _PLACE_LIST.finditer(text):
        start, end = match.span()
        while pending and pending[0].start < start:
            result.append(pending.popleft())
        if result and result[-1].end > start:
            if result[-1].type != "gpe":
                continue
            pending.appendleft(result.pop())
            start = pending[0].start
        while pending and pending[0].start < match.end():
            # A gpe span may extend to the parent unit: "… και Γ του Νομού Δ".
            part = pending.popleft()
            end = max(end, part.end) if part.type == "gpe" else end
        result.append(Span(start, end, "gpe"))
    return [*result, *pending]
