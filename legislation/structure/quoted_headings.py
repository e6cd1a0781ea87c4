"""Decides which article headings are quoted, in a text whose quotation marks may be unbalanced.

If a closing mark is lost, its opening mark pairs with a stray closing mark much later, and the pair encloses the act's
own articles. The numbering reveals this: the first heading after the loss continues the act's numbering, and not that
of the quotation.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from legislation.language import Language
from legislation.structure.labels import build_division_pattern
from legislation.structure.numbering import GAP_FILLER_WEIGHT, MAX_GAP_LENGTH, Marker
from legislation.text.quotations import QuotationIndex

# An opening mark and a space.
_MAX_OPENING_MARK_LENGTH = 2


@dataclass
class _Quotation:
    start: int
    # The value of the last heading that was quoted, and whether a heading of the act has ended the quotation.
    last_value: int | None = None
    is_unclosed: bool = False


def demote_quoted_headings(
    markers: Iterable[Marker], quotes: QuotationIndex, text: str, language: Language
) -> Iterator[Marker]:
    """Yield `markers`. Those in a quotation get a weight with which they can only fill a gap."""
    quotations: dict[int, _Quotation] = {}
    last_heading: Marker | None = None
    for marker in markers:
        is_strong = marker.weight >= 1
        enclosing = (quotations.setdefault(s, _Quotation(s)) for s in quotes.iter_enclosing_starts(marker.start))
        quotation = next((quotation for quotation in enclosing if not quotation.is_unclosed), None)
        if quotation and is_strong and last_heading and _continues_numbering(marker, last_heading):
            # If both numberings fit, a closing mark before the heading shows that an extra opening mark was printed.
            has_ended = quotes.follows_quotation(marker.start) and quotation.last_value != last_heading.value
            if has_ended or not _continues_quotation(marker, quotation, text, language):
                quotation.is_unclosed, quotation = True, None
        if quotation and (is_strong or marker.start - quotation.start <= _MAX_OPENING_MARK_LENGTH):
            quotation.last_value = marker.value
        if is_strong and not quotation:
            last_heading = marker
        if marker.weight:
            yield replace(marker, weight=GAP_FILLER_WEIGHT) if quotation else marker


def _continues_numbering(marker: Marker, last_heading: Marker) -> bool:
    has_same_style = marker.name[0].isdigit() == last_heading.name[0].isdigit()
    return has_same_style and 0 < marker.value - last_heading.value <= MAX_GAP_LENGTH + 1


def _continues_quotation(marker: Marker, quotation: _Quotation, text: str, language: Language) -> bool:
    """Return whether `marker` can be part of `quotation`, which must have started with a heading."""
    if quotation.last_value is not None:
        return 0 <= marker.value - quotation.last_value <= MAX_GAP_LENGTH
    return bool(re.compile(rf"\W{{1,4}}(?:{build_division_pattern(language)})").match(text, quotation.start))
