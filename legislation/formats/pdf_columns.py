"""Restoration of the reading order of two columns of prose that a PDF page draws in another order."""

import re
from bisect import bisect_left
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from legislation.formats.pdf_geometry import PageGeometry

# PDFium replaces a hyphen at the end of a line, and the line break, with U+FFFE.
_LINE = re.compile(r"\S[^\r\n\ufffe]*\ufffe?(?<!\s)")
_LINE_END_HYPHEN = re.compile(r"(?<=\w)-$")
# Every third line is located first, because most pages are drawn in reading order.
_SAMPLING_STEP = 3
# The minimum distance in points between the origins of the characters on either side of the gutter.
_MIN_GUTTER_WIDTH = 14
# A larger vertical distance in points separates a page header or footer from the columns.
_MAX_LINE_DISTANCE = 30
_MAX_MARGIN_LINE_COUNT = 2
_MIN_SHARED_ROW_COUNT = 3


class _Row(NamedTuple):
    """A line as PDFium extracts it, with its text on each side of the gutter. `y` is the baseline."""

    text: str
    y: float
    side: Literal["left", "right", "both", "across"]
    left_text: str = ""
    right_text: str = ""


def reorder_columns(page: PageGeometry, text: str, page_width: float) -> str:
    """Return `text`, the text of `page`, with each left column before its right column.

    The columns may be drawn row by row, or the right one first. Tables keep their order, because they are not prose.
    """
    matches, gutter_x = list(_LINE.finditer(text)), page_width / 2
    sample = [_locate_row(page, match, gutter_x) for match in matches[::_SAMPLING_STEP]]
    if not any(row.side == "both" for row in sample) and not _has_reversed_columns(sample):
        return text
    rows = [_locate_row(page, match, gutter_x) for match in matches]
    lines: list[str] = []
    for is_across, group in groupby(rows, lambda row: row.side == "across"):
        run = list(group)
        lines += [row.text for row in run] if is_across else _reorder_run(run)
    return text if lines == [row.text for row in rows] else "\r\n".join(lines).replace("\ufffe\r\n", "\ufffe")


def _locate_row(page: PageGeometry, line: re.Match[str], gutter_x: float) -> _Row:
    start, end = line.span()
    x, y = page.get_origin(start)
    if x >= gutter_x:
        return _Row(line[0], y, "right", right_text=line[0])
    if page.get_origin(end - 1)[0] < gutter_x:
        return _Row(line[0], y, "left", left_text=line[0])
    offset = bisect_left(range(end), gutter_x, start, end, key=lambda index: page.get_origin(index)[0])
    left_text, right_text = line.string[start:offset].rstrip(), line.string[offset:end].lstrip()
    width = page.get_origin(end - len(right_text))[0] - page.get_origin(start + len(left_text) - 1)[0]
    if width < _MIN_GUTTER_WIDTH:
        return _Row(line[0], y, "across")
    return _Row(line[0], y, "both", _LINE_END_HYPHEN.sub("\ufffe", left_text), right_text)


def _has_reversed_columns(rows: list[_Row]) -> bool:
    blocks = _group_by_side(rows)
    return any(_is_reversed(blocks, index) for index in range(len(blocks) - 1))


def _group_by_side(rows: list[_Row]) -> list[list[_Row]]:
    return [list(block) for _, block in groupby(rows, lambda row: row.side)]


def _is_reversed(blocks: list[list[_Row]], index: int) -> bool:
    """Return whether the block at `index` is a right column whose left column is the next block."""
    right, left = blocks[index : index + 2]
    follows_own_left_column = index > 0 and _is_beside(right, blocks[index - 1])
    return (
        (right[0].side, left[0].side) == ("right", "left") and _is_beside(right, left) and not follows_own_left_column
    )


def _reorder_run(rows: list[_Row]) -> list[str]:
    """Return the lines of consecutive `rows`, none of which crosses the gutter, in reading order."""
    if sum(row.side == "both" for row in rows) < _MIN_SHARED_ROW_COUNT:
        return [row.text for row in _swap_columns(rows)]
    breaks = [index for index, pair in enumerate(pairwise(rows), 1) if abs(pair[0].y - pair[1].y) > _MAX_LINE_DISTANCE]
    start = max((index for index in breaks if index <= _MAX_MARGIN_LINE_COUNT), default=0)
    end = min((index for index in breaks if index >= len(rows) - _MAX_MARGIN_LINE_COUNT), default=len(rows))
    left_lines = [row.left_text for row in rows[start:end] if row.left_text]
    right_lines = [row.right_text for row in rows[start:end] if row.right_text]
    if not (_is_prose(left_lines) and _is_prose(right_lines)):
        return [row.text for row in rows]
    return [*(row.text for row in rows[:start]), *left_lines, *right_lines, *(row.text for row in rows[end:])]


def _swap_columns(rows: list[_Row]) -> list[_Row]:
    """Move each right column after the left column beside it, if that is drawn next."""
    blocks = _group_by_side(rows)
    for index in range(len(blocks) - 1):
        right, left = blocks[index : index + 2]
        if _is_reversed(blocks, index) and all(_is_prose([row.text for row in block]) for block in (left, right)):
            blocks[index : index + 2] = left, right
    return [row for block in blocks for row in block]


def _is_beside(block: list[_Row], other_block: list[_Row]) -> bool:
    heights, other_heights = ([row.y for row in rows] for rows in (block, other_block))
    return min(max(heights), max(other_heights)) > max(min(heights), min(other_heights))


def _is_prose(lines: list[str]) -> bool:
    """Return whether `lines` have sentences that continue from one line to the next, as table cells do not."""
    wrapped_count = sum(
        line.count(" ") > 1 and not line.endswith((".", ";", ":")) and next_line[0].islower()
        for line, next_line in pairwise(lines)
    )
    return wrapped_count >= max(2, len(lines) / 6) and any(line.endswith((".", ";")) for line in lines)
