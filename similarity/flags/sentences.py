"""Split a provision into sentences, each with its content words, cues and quantities."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from legislation.language import Language
from similarity.cross_references import find_reference_spans
from similarity.flags.cues import Cue, find_cues
from similarity.quantities import Quantity, extract_quantities
from similarity.shared_wording import Span
from similarity.stems import WORD_PATTERN, get_stemmer

# A full stop ends a sentence unless a digit or a bracket follows, as in "No. 5" and "para. (a)".
_BOUNDARY = re.compile(r"\n|(?<=[;·])\s|(?<=[\w)]{2}\.)\s(?=[^\W\d])")
_ENUMERATOR = re.compile(r"\s*(?:\(?\w{1,4}\)|\d{1,3}[.°]|[-–—•])\s")
# Word alignment takes quadratic time in the length of a sentence.
_MAX_WORD_COUNT = 250
_MAX_STEM_LENGTH = 7


class Word(NamedTuple):
    """A word that is not a stop word, nor part of a cue, a quantity or a reference."""

    stem: str
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Sentence:
    """A sentence, a clause that ends with a semicolon, or a point. All offsets refer to the text of the provision."""

    provision_text: str
    language: Language
    start: int
    end: int
    is_point: bool
    words: Sequence[Word]
    cues: Sequence[Cue]
    quantities: Sequence[Quantity]

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def text(self) -> str:
        return self.provision_text[self.start : self.end]

    @property
    def is_lead_in(self) -> bool:
        return self.text.rstrip().endswith((":", "—"))

    def quote_span(self, span: Span, max_length: int = 80) -> str:
        text = " ".join(self.provision_text[span[0] : span[1]].split())
        return f'"{text}"' if len(text) <= max_length else f'"{text[:max_length].rsplit(" ", 1)[0]} …"'


@lru_cache(maxsize=1024)
def split_sentences(text: str, language: Language) -> tuple[Sentence, ...]:
    """Return the sentences of `text`. A part without content words, such as a final "or", joins the previous one."""
    quantities = extract_quantities(text, language)
    is_masked = bytearray(len(text))
    masked_spans = [(quantity.start, quantity.end) for quantity in quantities]
    for start, end in (*masked_spans, *find_reference_spans(language.fold_text(text), language)):
        is_masked[start:end] = b"\1" * (end - start)
    cues = [cue for cue in find_cues(text, language) if not any(is_masked[cue.start : cue.end])]
    for cue in cues:
        # An implicit negation, such as "prohibited", is also a content word.
        if cue.kind != "implicit_negation":
            is_masked[cue.start : cue.end] = b"\1" * (cue.end - cue.start)

    stem_word = get_stemmer(language)
    parts: list[tuple[int, int, bool, list[Word]]] = []
    for start, end in _iter_part_spans(text):
        enumerator = _ENUMERATOR.match(text, start, end)
        words = [
            Word(stem[:_MAX_STEM_LENGTH], *match.span())
            for match in WORD_PATTERN.finditer(text, enumerator.end() if enumerator else start, end)
            if not is_masked[match.start()] and (stem := stem_word(match[0].lower()))
        ]
        if parts and not words and not (enumerator and _select_range(quantities, start, end)):
            parts[-1] = (parts[-1][0], end, *parts[-1][2:])
            continue
        while len(words) > _MAX_WORD_COUNT:
            parts.append((start, words[_MAX_WORD_COUNT - 1].end, bool(enumerator), words[:_MAX_WORD_COUNT]))
            start, words = parts[-1][1], words[_MAX_WORD_COUNT:]
        parts.append((start, end, bool(enumerator), words))
    return tuple(
        Sentence(text, language, *part, _select_range(cues, *part[:2]), _select_range(quantities, *part[:2]))
        for part in parts
    )


def _iter_part_spans(text: str) -> Iterator[Span]:
    start = 0
    for end in (*(match.start() for match in _BOUNDARY.finditer(text)), len(text)):
        if text[start:end].strip():
            yield start, end
        start = end + 1


def _select_range[T: (Cue, Quantity)](items: Sequence[T], start: int, end: int) -> Sequence[T]:
    get_start = attrgetter("start")
    return items[bisect_left(items, start, key=get_start) : bisect_left(items, end, key=get_start)]
