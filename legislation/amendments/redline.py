"""Compares two versions of a provision word by word."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel

from legislation.model import Provision

_TOKEN = re.compile(r"\s*(?:\w+|[^\w\s])|\s+")
# Fewer unchanged tokens than this between two changes are shown as part of one change.
_MIN_UNCHANGED_TOKEN_COUNT = 3


class RedlineSegment(NamedTuple):
    kind: Literal["equal", "delete", "insert"]
    text: str


def format_unit_heading(unit: Sequence[Provision]) -> str:
    """Return the printed number and the heading of a top-level provision."""
    first = unit[0]
    number = first.number or (first.label if first.kind == "article" else "")
    return f"{number} {first.heading}".strip() if first.heading or first.kind not in ("recital", "note") else ""


def format_unit_lines(unit: Sequence[Provision]) -> list[str]:
    """Return the text of a top-level provision and its descendants, one line for each, without its heading."""
    lines, prefix = [], "" if not unit or format_unit_heading(unit) else unit[0].number
    for index, provision in enumerate(unit):
        if provision.kind == "deleted":
            continue
        if index:
            prefix = " ".join(filter(None, (prefix, provision.number, provision.heading)))
        is_followed_by_child = any(p.address[:-1] == provision.address for p in unit[index + 1 : index + 2])
        if provision.text or (prefix and not is_followed_by_child):
            lines.append(f"{prefix} {provision.text}".strip())
            prefix = ""
    return lines


def compare_lines(before: Sequence[str], after: Sequence[str]) -> list[RedlineSegment]:
    """Return segments that give `before` without the insertions, and `after` without the deletions."""
    segments: list[RedlineSegment] = []
    for is_equal, old_lines, new_lines in _align(list(before), list(after), 1):
        old_text, new_text = ("".join(f"{line}\n" for line in lines) for lines in (old_lines, new_lines))
        if is_equal:
            segments.append(RedlineSegment("equal", old_text))
            continue
        old_tokens, new_tokens = _TOKEN.findall(old_text), _TOKEN.findall(new_text)
        for is_same, deleted, inserted in _align(old_tokens, new_tokens, _MIN_UNCHANGED_TOKEN_COUNT):
            if is_same:
                segments.append(RedlineSegment("equal", "".join(deleted)))
            else:
                segments += [RedlineSegment("delete", "".join(deleted)), RedlineSegment("insert", "".join(inserted))]
    return [segment for segment in segments if segment.text]


def _align(old: list[str], new: list[str], min_equal_length: int) -> Iterator[tuple[bool, list[str], list[str]]]:
    """Yield (is equal, items of `old`, items of `new`) for each run. Short inner equal runs count as changed."""
    old_offset = new_offset = 0
    for old_start, new_start, length in Indel.opcodes(old, new).as_matching_blocks():
        is_at_edge = old_start == new_start == 0 or (old_start + length, new_start + length) == (len(old), len(new))
        if length < min_equal_length and not is_at_edge:
            continue
        if (old_offset, new_offset) != (old_start, new_start):
            yield False, old[old_offset:old_start], new[new_offset:new_start]
        old_offset, new_offset = old_start + length, new_start + length
        if length:
            yield True, old[old_start:old_offset], new[new_start:new_offset]
