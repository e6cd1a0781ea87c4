"""Adjusts the boundaries of predicted spans, and splits them at punctuation that the network was not trained on."""

import re
from collections.abc import Iterator

from ner.greek import name_splitter as greek_names
from ner.model_file import ModelMetadata
from ner.tags import Span

_NAME_TYPES = ("person", "gpe", "landmark", "organization")
_LINE = re.compile(r"\S(?:[^\n\r]*\S)?")
_STRONG_SEPARATOR = re.compile(r"[\n\r;·|]|\.{3}|…")
# The separators that split each entity type, for a network trained without commas, brackets or quotation marks.
_SEPARATORS_BY_TYPE = {
    "person": re.compile(rf"{_STRONG_SEPARATOR.pattern}|[,:()«»“”\"]"),
    "gpe": re.compile(rf"{_STRONG_SEPARATOR.pattern}|[,:()«»“”\"]"),
    "landmark": re.compile(rf"{_STRONG_SEPARATOR.pattern}|[:()]|,(?!\d)"),
    "organization": re.compile(rf"{_STRONG_SEPARATOR.pattern}|[:()]"),
}
_WORD_RANGE = re.compile(r"\w(?:.*\w)?[\u0300-\u036f]*[΄’'´]?")
_BRACKET = re.compile("[(«“)»”]")
_CLOSING_BRACKETS = {"(": ")", "«": "»", "“": "”"}
# A period belongs to the word if the sentence continues after it with more than the letter of a list item.
_MID_SENTENCE_PERIOD = re.compile(r"(?<=[^\W\d])\.(?:[,)]| [a-zά-ώ]\w++(?![.)΄’]))")
# It also belongs to an acronym ("Ο.Τ.Α"), an initial, or a Greek word truncated before its accent.
_ABBREVIATION_END = re.compile(r"(?:\w\.[^\W\d]{1,4}|\b[^\W\d]|\b[Α-Ω]?[α-ω]{1,6})\Z")


def adjust_span_boundaries(text: str, span: Span, metadata: ModelMetadata) -> list[Span]:
    """Split `span` into entities that start and end at a word and have balanced brackets.

    If the network was trained with punctuation (`metadata.punctuated`), split only at line breaks.
    """
    if metadata.punctuated:
        return [Span(*line.span(), span.type) for line in _LINE.finditer(text, span.start, span.end)]
    parts = _split_span(_SEPARATORS_BY_TYPE.get(span.type, _STRONG_SEPARATOR), text, span)
    if metadata.language == "el" and span.type in _NAME_TYPES:
        parts = (name for part in parts for name in greek_names.split_names(text, part))
    return [trimmed for part in parts if (trimmed := _trim_span(text, part))]


def _split_span(separators: re.Pattern[str], text: str, span: Span) -> Iterator[Span]:
    start, end, entity_type = span
    for separator in separators.finditer(text, start, end):
        yield Span(start, separator.start(), entity_type)
        start = separator.end()
    yield Span(start, end, entity_type)


def _trim_span(text: str, span: Span) -> Span | None:
    if not (words := _WORD_RANGE.search(text, span.start, span.end)):
        return None
    start, end = words.span()
    if text.startswith(".", end) and (
        _MID_SENTENCE_PERIOD.match(text, end) or _ABBREVIATION_END.search(text, max(start, end - 8), end)
    ):
        end += 1
    if not _BRACKET.search(text, start, end):
        return Span(start, end, span.type)
    open_offsets: list[int] = []
    for bracket in _BRACKET.finditer(text, start, end):
        if bracket[0] in _CLOSING_BRACKETS:
            open_offsets.append(bracket.start())
        elif open_offsets:
            open_offsets.pop()
        elif start and _CLOSING_BRACKETS.get(text[start - 1]) == bracket[0]:
            start -= 1
        else:
            return _trim_span(text, Span(start, bracket.start(), span.type))
    while open_offsets and text.startswith(_CLOSING_BRACKETS[text[open_offsets[-1]]], end):
        open_offsets.pop()
        end += 1
    if open_offsets:
        return _trim_span(text, Span(start, open_offsets[0], span.type))
    return Span(start, end, span.type)
