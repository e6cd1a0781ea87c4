"""Separates an act's signature from the footnotes, or the annex without a heading, that follow it."""

import re

from legislation.language import Language
from legislation.structure.lines import Line, split_lines
from legislation.structure.paragraphs import RECITAL_STYLES, find_paragraphs, split_at_markers
from legislation.structure.prose import reflow_text

# An upper bound for the order to publish the act, its date and its signatories together.
_MAX_SIGNATURE_LENGTH = 3000
_TYPICAL_SIGNATURE_LENGTH = 250
_PROSE = re.compile(r"(?m)^(?=[^\n]{120})(?:[^\n]{0,40}?\b[a-zà-ÿά-ώ]{2,} ){12}")


def parse_signature(text: str, language: Language) -> list[Line]:
    """Return the lines of `text`, which extends from the start of the signature to the first annex heading, if any."""
    notes = find_paragraphs(text, RECITAL_STYLES, language)
    starts_line = notes and text[notes[0].start - 1] == "\n"
    if starts_line and notes[0].value == 1 and notes[0].start < _TYPICAL_SIGNATURE_LENGTH * 2:
        signature = split_lines(reflow_text(text[: notes[0].start]), "signature")
        return signature + split_at_markers(text, notes, "note")
    text = reflow_text(text)
    prose = _PROSE.search(text, _TYPICAL_SIGNATURE_LENGTH) if len(text) > _MAX_SIGNATURE_LENGTH else None
    if not prose:
        return split_lines(text, "signature")
    return split_lines(text[: prose.start()], "signature") + split_lines(text[prose.start() :], "annex")
