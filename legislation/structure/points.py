"""Finds the points of a paragraph, and their nesting depth, where no markup identifies them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from legislation.structure.enumerators import ENUMERATOR, EnumeratorValue, parse_enumerator
from legislation.structure.lines import Line
from legislation.text.quotations import QuotationIndex

MAX_POINT_DEPTH = 6
# Italian lists skip from i) to l), and a consolidated text omits repealed points.
_MAX_STEP = 3
_LEADING_ENUMERATOR = re.compile(rf"({ENUMERATOR})(?:\s+|(?<=[)°])(?=[^\W\d]|[«“‘])|$)")
# Text from a PDF can have several list items on one line; "points (a), (b) and (c)" is not a list.
_INLINE_ENUMERATOR = re.compile(
    rf"(?:[:;,.·—]|(?<= )(?:και|ή|and|or|et|ou|e|o)) (?=({ENUMERATOR}) "
    r"(?!(?:και|ή|έως|της|του|των|and|or|to|of|et|ou|à|du|de|e|del) \(?\w{1,3}\)|[(,]))"
)
# The text before an enumerator that is only cited: "περ. α) του άρθρου", "point (a), (b)".
_CITATION_PREFIX = re.compile(r"(?:\b[^\W\d]{1,6}\.|(?:^|[ (])\w{1,3}[)΄’'](?:,| \w{1,3}))$")
_LIST_INTRODUCERS = (":", "—", "–", "-")


class _Segment(NamedTuple):
    """A line, or the part of a line that starts at an enumerator. `rest` is the text after `number`."""

    line: Line
    number: str = ""
    rest: str = ""
    is_inline: bool = False


@dataclass
class _OpenList:
    last_item: EnumeratorValue
    # Whether an earlier item had several sentences, in which case the last item may have several too.
    has_long_items: bool = False


def mark_points(lines: list[Line]) -> list[Line]:
    """Return `lines` split at points, with `start_kind` and `depth` set."""
    segments = list(_split_segments(lines))
    if not any(segment.number for segment in segments):
        return lines
    next_values_by_index = _compute_next_values(segments)
    result: list[Line] = []
    open_lists: list[_OpenList] = []
    for index, segment in enumerate(segments):
        previous_text = result[-1].text if result else ""
        if segment.number and _try_add_to_list(segment, next_values_by_index[index], open_lists, previous_text):
            result.append(Line(segment.rest, "point", segment.number, len(open_lists)))
        elif segment.is_inline:
            result[-1] = result[-1]._replace(text=f"{previous_text} {segment.line.text}".strip())
        else:
            _close_lists(open_lists, segment.line, previous_text, next_values_by_index[index])
            result.append(segment.line._replace(depth=len(open_lists)))
    return result


def _split_segments(lines: list[Line]) -> Iterator[_Segment]:
    texts = [line.text for line in lines]
    full_text = "\n".join(texts)
    quotes: QuotationIndex | None = None
    offset = 0
    for line, text in zip(lines, texts, strict=True):
        split_offsets = [0] if _LEADING_ENUMERATOR.match(text) else []
        split_offsets += [match.end() for match in _INLINE_ENUMERATOR.finditer(text) if _may_start_point(text, match)]
        if split_offsets:
            quotes = quotes or QuotationIndex(full_text)
            split_offsets = [start for start in split_offsets if not line.is_verbatim and offset + start not in quotes]
        if split_offsets[:1] != [0]:
            yield _Segment(line._replace(text=text[: split_offsets[0]].rstrip()) if split_offsets else line)
        for start, end in zip(split_offsets, [*split_offsets[1:], len(text)], strict=False):
            yield from _split_enumerators(text[start:end].rstrip(), is_inline=start > 0)
        offset += len(text) + 1


def _may_start_point(text: str, match: re.Match[str]) -> bool:
    if match[1][0].isupper() or (match[1].endswith(".") and match[0][0] not in ":;."):
        return False
    return not _CITATION_PREFIX.search(text[max(0, match.start() - 9) : match.end() - 1])


def _split_enumerators(text: str, *, is_inline: bool) -> Iterator[_Segment]:
    """Yield a segment for each enumerator at the start of `text`: two for "(a) (i) text"."""
    while match := _LEADING_ENUMERATOR.match(text):
        rest = text[match.end() :]
        if not ((nested := _LEADING_ENUMERATOR.match(rest)) and nested[1].endswith(")") and nested.end() < 9):
            yield _Segment(Line(text), match[1], rest, is_inline)
            return
        yield _Segment(Line(match[1]), match[1], "", is_inline)
        text, is_inline = rest, True


def _compute_next_values(segments: list[_Segment]) -> list[dict[str, int]]:
    """Return, for each segment, the next value of each enumerator style after it."""
    next_values: dict[str, int] = {}
    result = []
    for segment in reversed(segments):
        result.append(next_values)
        interpretations = parse_enumerator(segment.number)
        if interpretations and not any(interpretation.is_inserted for interpretation in interpretations):
            # In "(a) (i) (ii) (b)", the letter after "(a)" is "(b)", although "(i)" can be a letter too.
            next_values = next_values | {
                style: value
                for style, value, _ in interpretations
                if len(interpretations) == 1 or value == 1 or value <= next_values.get(style, value)
            }
    return result[::-1]


def _try_add_to_list(
    segment: _Segment, next_values: dict[str, int], open_lists: list[_OpenList], previous_text: str
) -> bool:
    """Add `segment` to one of `open_lists` or to a new list, and return whether either was possible."""
    interpretations = parse_enumerator(segment.number)
    first_item = next((item for item in interpretations if item.value == 1 and next_values.get(item.style) == 2), None)
    if first_item and segment.is_inline and not _may_start_inline(previous_text):
        first_item = None
    # After "(h) the following:", an "(i)" that is followed by "(ii)" starts a new list.
    starts_list = first_item and (not previous_text or previous_text.endswith(_LIST_INTRODUCERS))
    if not starts_list and _try_continue_list(interpretations, open_lists, 1):
        return True
    if first_item:
        depths = [depth for depth, open_list in enumerate(open_lists) if open_list.last_item.style == first_item.style]
        if depths and not (starts_list and len(open_lists) < MAX_POINT_DEPTH):
            del open_lists[depths[-1] :]
        if len(open_lists) < MAX_POINT_DEPTH:
            open_lists.append(_OpenList(first_item))
            return True
    return not segment.is_inline and _try_continue_list(interpretations, open_lists, _MAX_STEP)


def _may_start_inline(previous_text: str) -> bool:
    return not previous_text or previous_text.endswith((*_LIST_INTRODUCERS, "."))


def _try_continue_list(
    interpretations: tuple[EnumeratorValue, ...], open_lists: list[_OpenList], max_step: int
) -> bool:
    """Advance the innermost list that one of `interpretations` continues, and return whether there is one."""
    for depth in reversed(range(len(open_lists))):
        last_item = open_lists[depth].last_item
        for interpretation in interpretations:
            step = interpretation.value - last_item.value
            if interpretation.style == last_item.style and (not interpretation.is_inserted) <= step <= max_step:
                del open_lists[depth + 1 :]
                open_lists[depth].last_item = interpretation
                return True
    return False


def _close_lists(open_lists: list[_OpenList], line: Line, previous_text: str, next_values: dict[str, int]) -> None:
    """Remove from `open_lists` the lists that end before `line`, which has no enumerator."""
    is_new_sentence = previous_text.endswith((".", ";", "·")) and not line.text[:1].islower()
    is_continuation = line.is_verbatim or line.text[:1] in '«“‘"—–-•|' or previous_text.endswith(_LIST_INTRODUCERS)
    while open_lists and not is_continuation:
        innermost = open_lists[-1]
        if 0 < next_values.get(innermost.last_item.style, 0) - innermost.last_item.value <= _MAX_STEP:
            innermost.has_long_items |= is_new_sentence and len(line.text) > 20
            return
        if innermost.has_long_items or not (is_new_sentence or previous_text.endswith((",", ";"))):
            return
        open_lists.pop()
