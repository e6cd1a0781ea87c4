"""Split the two texts of a table row into segments that highlight shared wording and the spans of flags."""

from itertools import groupby
from typing import Literal, NamedTuple

from legislation.language import get_official_language
from similarity.shared_wording import Span, find_shared_wording
from similarity.table import CorrelationRow, CorrelationTable

type Highlight = Literal["", "shared", "differs"]


class TextSegment(NamedTuple):
    text: str
    highlight: Highlight


def highlight_row(table: CorrelationTable, row: CorrelationRow) -> tuple[list[TextSegment], list[TextSegment]]:
    """Return the segments of the directive text and those of the national text."""
    directive_text, national_text = row.directive_text or "", row.national_text or ""
    languages = get_official_language(table.directive.language), get_official_language(table.get_row_language(row))
    is_comparable = directive_text and national_text and languages[0] == languages[1]
    shared = find_shared_wording(directive_text, national_text, languages[0]) if is_comparable else ([], [])
    differing = [flag.directive_span for flag in row.flags], [flag.national_span for flag in row.flags]
    return _split_segments(directive_text, shared[0], differing[0]), _split_segments(
        national_text, shared[1], differing[1]
    )


def _split_segments(text: str, shared: list[Span], differing: list[Span]) -> list[TextSegment]:
    highlights: list[Highlight] = [""] * len(text)
    layers: dict[Highlight, list[Span]] = {"shared": shared, "differs": differing}
    for highlight, spans in layers.items():
        for start, end in spans:
            highlights[start:end] = [highlight] * (end - start)
    segments, start = [], 0
    for highlight, run in groupby(highlights):
        end = start + len(list(run))
        segments.append(TextSegment(text[start:end], highlight))
        start = end
    return segments
