"""Qualifies article numbers by chapter where each chapter restarts at 1: "3 §" in "2 kap." becomes 2:3."""

import re
from bisect import bisect_left
from dataclasses import replace

from legislation.language import Language
from legislation.structure import HEADING_MARK
from legislation.structure.numbering import Marker
from legislation.text.letters import UPPER_CASE
from legislation.text.quotations import QuotationIndex


def qualify_by_chapter(markers: list[Marker], text: str, language: Language, quotes: QuotationIndex) -> list[Marker]:
    """Return `markers` with their chapter's number, if most chapters restart at 1, and otherwise unchanged."""
    pattern = rf"(?m)^(?:{HEADING_MARK})?{language.structure['restarting_chapter']}(?=\.?$|\.? [{UPPER_CASE}])"
    chapters = [chapter for chapter in re.finditer(pattern, text) if chapter.start() not in quotes]
    starts = [chapter.start() for chapter in chapters]
    indexes = [bisect_left(starts, marker.start + 1) - 1 for marker in markers]
    first_values: dict[int, int] = {}
    for index, marker in zip(indexes, markers, strict=True):
        if index >= 0 and marker.weight >= 1:
            first_values.setdefault(index, marker.value)
    restart_count = sum(value == 1 for value in first_values.values())
    if restart_count < 2 or 2 * restart_count <= len(first_values):
        return markers
    return [
        replace(marker, label=name.lower(), name=name)
        for index, marker in zip(indexes, markers, strict=True)
        if index >= 0
        for name in [f"{chapters[index]['label'].replace(' ', '').upper()}:{marker.name}"]
    ]
