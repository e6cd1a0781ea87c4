"""Removes the entries of an act's table of contents from the candidates for its article headings."""

import re
from dataclasses import replace
from itertools import groupby, pairwise
from operator import itemgetter

from legislation.structure.headings import AMBIGUOUS_WEIGHT, INLINE_WEIGHT
from legislation.structure.numbering import Marker

_MIN_CONTENTS_ENTRY_COUNT = 3
_MIN_TABLE_ENTRY_COUNT = 8
_MAX_MEAN_ENTRY_LENGTH = 350
_MAX_HEADING_ENTRY_LENGTH = 900
_MIN_RECURRING_RATIO = 0.7
_SENTENCE_END = re.compile(r"(?<!\.\.)(?<!\. )[.;:·»”][ \d]{0,5}$", re.MULTILINE)


def remove_contents_entries(text: str, candidates: list[Marker]) -> list[Marker]:
    """Return `candidates` without the headings that only list the articles."""
    return _remove_entry_runs(text, _remove_leading_table(candidates))


def _remove_leading_table(candidates: list[Marker]) -> list[Marker]:
    """Remove a dense first pass through the numbers, if the numbering then restarts and passes more slowly.

    This finds a table as a whole, also if some of its entries look like sentences.
    """
    markers = [marker for marker in candidates if marker.weight >= INLINE_WEIGHT and marker.name.isdigit()]
    restart_index = next((i for i in range(_MIN_TABLE_ENTRY_COUNT, len(markers)) if markers[i].value <= 2), None)
    if restart_index is None:
        return candidates
    entries, headings = markers[:restart_index], markers[restart_index:]
    start, end = entries[0].start, entries[-1].start
    later_names = {marker.name for marker in headings}
    is_table = (
        end - start < _MAX_MEAN_ENTRY_LENGTH * sum(start <= marker.start <= end for marker in candidates)
        and headings[-1].start - headings[0].start > 3 * (end - start)
        and sum(marker.name in later_names for marker in entries) >= _MIN_RECURRING_RATIO * len(entries)
    )
    if not is_table:
        return candidates
    body_start, first = headings[0].start, candidates[0]
    # The table of a law that enacts a code also lists the law's own articles, which are numbered in words.
    word_markers = [m for m in candidates if end < m.start < body_start and not m.name[0].isdigit()]
    if word_markers and not first.name[0].isdigit() and start - first.start < _MAX_HEADING_ENTRY_LENGTH:
        start, body_start = first.start, next((m.start for m in word_markers if m.name == first.name), body_start)
    return [marker for marker in candidates if not start <= marker.start < body_start]


def _remove_entry_runs(text: str, candidates: list[Marker]) -> list[Marker]:
    """Remove the sequences of headings without a sentence, most of which recur later."""
    # A cross-reference inside a sentence does not end an entry.
    markers = [m for m in candidates if m.weight >= INLINE_WEIGHT or text[m.start - 1] == "\n"]
    last_offsets = {marker.name: marker.start for marker in markers}
    entry_spans = list(pairwise([marker.start for marker in markers] + [len(text)]))
    heading_only = [_is_heading_only(text[start:end].rstrip()) for start, end in entry_spans]
    for index in range(1, len(markers) - 1):
        start, end = entry_spans[index]
        # An entry may end in a full stop, and the preamble follows the last entry.
        is_consecutive = markers[index].value == markers[index - 1].value + 1
        is_last = markers[index + 1].value <= 1 and last_offsets[markers[index].name] > start
        if heading_only[index - 1] and is_consecutive and (is_last or (heading_only[index + 1] and end - start < 500)):
            heading_only[index] = True

    retained = list(set(candidates).difference(markers))
    for is_heading_only, group in groupby(zip(heading_only, markers, strict=True), itemgetter(0)):
        sequence = [marker for _, marker in group]
        recurring_count = sum(last_offsets[marker.name] > sequence[-1].start for marker in sequence)
        if not is_heading_only or recurring_count < len(sequence) / 2:
            retained += sequence
        elif len(sequence) < _MIN_CONTENTS_ENTRY_COUNT:
            retained += [replace(marker, weight=min(marker.weight, AMBIGUOUS_WEIGHT)) for marker in sequence]
    return sorted(retained, key=lambda marker: marker.start)


def _is_heading_only(entry: str) -> bool:
    """Return whether `entry` is an article heading without a body, as in a table of contents."""
    if "\n" not in entry and len(entry) < 100:
        return True
    return len(entry) < _MAX_HEADING_ENTRY_LENGTH and not _SENTENCE_END.search(entry)
