"""Finds the numbered paragraphs of an article, and the recitals of a preamble."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from legislation.article_numbers import LATIN_SUFFIX
from legislation.jurisdiction import Jurisdiction
from legislation.language import Language
from legislation.structure import HEADING_MARK
from legislation.structure.lines import Line, split_lines
from legislation.structure.numbering import GAP_FILLER_WEIGHT, Marker, find_best_sequence
from legislation.structure.prose import reflow_text
from legislation.text.letters import UPPER_CASE
from legislation.text.quotations import QuotationIndex

RECITAL_STYLES = [r"\((?P<label>\d{1,3})\)"]

# In a style with this placeholder, the first paragraph has no printed number.
_UNNUMBERED_FIRST = "{from_second}"
_SENTENCE_START = re.compile(rf"\s?(?:[{UPPER_CASE}«“„\"]|\(?[aα][.)])")
# In "παρ. 2. Η" and "Art. 3. The", the number ends a sentence; it does not start a paragraph.
_SENTENCE_END = re.compile(r"(?:[^\W\d]{5}\.|[»)]\.?|/\d{2,4}\.) ?$")


def find_paragraphs(text: str, styles: Sequence[str], language: Language) -> list[Marker]:
    """Return the markers of the paragraphs, in whichever of the numbering `styles` starts first."""
    quotes = QuotationIndex(text)
    sequences = [find_best_sequence(list(_find_candidates(text, style, quotes, language))) for style in styles]
    for style, sequence in zip(styles, sequences, strict=True):
        if _UNNUMBERED_FIRST in style and sequence and sequence[0].value == 2 and sequence[0].start:
            sequence.insert(0, Marker(0, 0, "1", "1", 1, 1.0))
    valid_sequences = [sequence for sequence in sequences if sequence and (len(sequence) > 1 or sequence[0].value == 1)]
    return min(valid_sequences, key=lambda sequence: sequence[0].start, default=[])


def split_at_markers(text: str, markers: list[Marker], kind: str) -> list[Line]:
    """Return the lines of `text` from the first of `markers` on. Each marker starts a provision of `kind`."""
    ends = [marker.start for marker in markers[1:]] + [len(text)]
    return [
        line
        for marker, end in zip(markers, ends, strict=False)
        for number in [text[marker.start : marker.end].removeprefix(HEADING_MARK) or marker.label]
        for line in split_lines(reflow_text(text[marker.end : end]), kind, number)
    ]


def is_list_introduction(text: str, jurisdiction: Jurisdiction) -> bool:
    """Return whether the numbered items after `text` are points, as after "For the purposes of this Directive:"."""
    return not jurisdiction.lists_are_paragraphs and text.rstrip().endswith((":", "—"))


def mark_numbered_lines(lines: list[Line], styles: Sequence[str], kind: str, language: Language) -> list[Line]:
    """Return `lines` from markup, with `start_kind` set to `kind` on those that start with a number in sequence."""
    is_eligible = [not (line.depth or line.is_verbatim or line.is_heading) for line in lines]
    # The prefix keeps the numbers of ineligible lines from matching, and preserves their quotation marks.
    texts = [("" if eligible else "| ") + line.printed_text for line, eligible in zip(lines, is_eligible, strict=True)]
    texts = [text if text.endswith((".", ":", ";", ",")) else f"{text}." for text in texts]
    ends = {marker.start: marker.end for marker in find_paragraphs("\n".join(texts), styles, language)}
    result, start = [], 0
    for line, text in zip(lines, texts, strict=True):
        if start in ends and not line.start_kind:
            length = ends[start] - start
            line = Line(line.text[length:].strip(), kind, line.text[:length])
        result.append(line)
        start += len(text) + 1
    return result


@cache
def _compile_style_pattern(style: str) -> re.Pattern[str]:
    style = style.replace("{latin}", LATIN_SUFFIX).replace(_UNNUMBERED_FIRST, "")
    return re.compile(rf"(?<![^\s.])(?:{HEADING_MARK})?{style}(?![\d,;)])")


def _find_candidates(text: str, style: str, quotes: QuotationIndex, language: Language) -> Iterator[Marker]:
    for match in _compile_style_pattern(style).finditer(text):
        start, end = match.span()
        starts_sentence = _SENTENCE_START.match(text, end)
        if start == 0 or text[start - 1] == "\n":
            # If the previous line ends in mid-sentence, the number may be the end of that sentence.
            follows_unfinished_line = start > 1 and text[start - 2].islower()
            weight = 0.5 if follows_unfinished_line or not starts_sentence else 1.0
        elif starts_sentence and (match[0][0].isupper() or _SENTENCE_END.search(text[max(0, start - 8) : start])):
            weight = 0.3
        elif starts_sentence and _may_end_sentence(text[max(0, start - 8) : start], language):
            weight = 0.1
        elif starts_sentence and match["label"] == "1" and text[start - 1] == " ":
            weight = GAP_FILLER_WEIGHT
        else:
            continue
        label = match["label"]
        value = int(re.split(r"\D", label)[0])
        yield Marker(start, end, label, label.upper(), value, GAP_FILLER_WEIGHT if start in quotes else weight)


def _may_end_sentence(text: str, language: Language) -> bool:
    return text.endswith(". ") and not _compile_abbreviation(language).search(text)


@cache
def _compile_abbreviation(language: Language) -> re.Pattern[str]:
    """Return the pattern for a final abbreviation. Any word of up to three letters is one, except `short_words`."""
    abbreviations, words = (language.structure.get(name, "(?!)") for name in ("abbreviations", "short_words"))
    return re.compile(rf"(?i)\b(?!(?:{words})\. $)(?:\w{{1,3}}|{abbreviations})\. $")
