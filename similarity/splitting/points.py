"""Split a provision into its points or definitions, and an annex into its items."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from legislation.amendments.wording import parse_content
from legislation.language import Language
from legislation.model import Provision
from legislation.structure.assembly import assemble_provisions
from legislation.structure.labels import NUMERAL, build_division_pattern
from legislation.structure.lines import Line

_DEFINITION = re.compile(r"""(?m)^(?:[-–—] ?)?["'«‘“] ?([^\W\d][^"«»“”‘\n]{0,80}?) ?["'»’”](?!\w)""")
_QUOTATION_EDGE = re.compile(r"\A[“«]|[”»]\.?\Z")
# An annex item with more characters than this is divided into its own points.
_MAX_ANNEX_ITEM_LENGTH = 1000
_MAX_INTRODUCTION_LENGTH = 600


class Point(NamedTuple):
    """A part of a provision, with its introductory and closing words in `text`.

    `number` is such as "(a)", and `term` is the term of an unnumbered definition. Both are empty for the text that
    belongs to no list.
    """

    text: str
    number: str = ""
    term: str = ""


def join_provision_texts(provisions: Sequence[Provision]) -> str:
    """Return the text of a provision, followed by the numbers and texts of its descendants."""
    root, *descendants = provisions
    lines = (f"{part.number} {part.text}".strip() for part in descendants if part.kind != "deleted")
    return _join_lines(root.text, *lines)


def parse_points(text: str, language: Language) -> Sequence[Provision]:
    """Return `text` as a provision, followed by its points."""
    return assemble_provisions([Line("", "article", "1", is_heading=True), *parse_content(text)], language)


def split_points(provisions: Sequence[Provision]) -> list[Point]:
    """Return the definitions or the outermost points of `provisions`, which are a provision and its descendants."""
    text = join_provision_texts(provisions)
    # Readers cannot nest the points of unnumbered definitions correctly, so those are found in the printed text.
    definitions = list(_DEFINITION.finditer(text))
    if len(definitions) < 2:
        return _merge_unlisted_text(list(_iter_points(provisions)))
    own_text, introduction = _split_introduction(text[: definitions[0].start()].strip())
    ends = [*(definition.start() for definition in definitions[1:]), len(text)]
    points = [
        Point(_join_lines(introduction, text[definition.start() : end].strip()), term=definition[1])
        for definition, end in zip(definitions, ends, strict=True)
    ]
    return [Point(own_text), *points] if own_text else points


def split_annex(text: str, language: Language) -> Iterator[tuple[str, Point]]:
    """Yield each item of an annex, with the label of the division that contains it, such as "Part I", or ""."""
    text = _QUOTATION_EDGE.sub("", text) if text.startswith(("“", "«")) else text
    header = rf"(?<!\S)(?:{build_division_pattern(language)}) (?:{NUMERAL})(?![\w(])"
    # A header starts a line, or follows a title in upper case.
    headers = [
        match
        for match in re.finditer(header, language.fold_text(text))
        if not any(map(str.islower, text[text.rfind("\n", 0, match.start()) + 1 : match.start()]))
    ]
    starts = [0, *(match.end() for match in headers)]
    ends = [*(match.start() for match in headers), len(text)]
    divisions = ["", *(text[match.start() : match.end()] for match in headers)]
    for division, start, end in zip(divisions, starts, ends, strict=True):
        if any(map(str.islower, content := text[start:end].lstrip(" \n.:-–—").rstrip())) or not headers:
            provisions = parse_points(content, language)
            points = _merge_unlisted_text(list(_iter_points(provisions, _MAX_ANNEX_ITEM_LENGTH)))
            yield from ((division, point) for point in points)


def _iter_points(provisions: Sequence[Provision], max_length: int | None = None) -> Iterator[Point]:
    """Yield the points of `provisions[0]` and its other text. A point above `max_length` yields its own points."""
    own_text, points = provisions[0].text, list[Sequence[Provision]]()
    for child in (*_group_children(provisions), None):
        if child and child[0].kind == "point":
            points.append(child)
            continue
        following_text = child[0].text if child else ""
        # Text after a list completes the sentence of each point if it starts in lower case.
        closing = following_text.partition("\n")[0] if points and following_text[:1].islower() else ""
        own_text, introduction = _split_introduction(own_text) if points else (own_text, "")
        if own_text:
            yield Point(own_text)
        for point in points:
            number = point[0].label.removeprefix(provisions[0].label)
            is_divided = max_length and len(join_provision_texts(point)) > max_length
            for part in _iter_points(point, max_length) if is_divided else [Point(join_provision_texts(point))]:
                yield Point(_join_lines(introduction, f"{point[0].number} {part.text}", closing), number + part.number)
        own_text = following_text.removeprefix(closing).strip()
        points = _group_children(child) if child else []
        if points and closing and not own_text:
            own_text = closing


def _group_children(provisions: Sequence[Provision]) -> list[Sequence[Provision]]:
    """Return each child of `provisions[0]` with its descendants."""
    depth, groups = len(provisions[0].address) + 1, list[list[Provision]]()
    for provision in provisions[1:]:
        if len(provision.address) == depth or not groups:
            groups.append([])
        groups[-1].append(provision)
    return [group for group in groups if group[0].kind != "deleted"]


def _split_introduction(text: str) -> tuple[str, str]:
    """Return the text before a list without the introductory words, and those words: the last line or sentence."""
    own_text, _, introduction = text.rpartition("\n")
    if len(introduction) > _MAX_INTRODUCTION_LENGTH and (match := re.match(r".*\w{4}\. (?=\w)", introduction)):
        return _join_lines(own_text, match[0].strip()), introduction[match.end() :]
    return own_text, introduction


def _merge_unlisted_text(points: list[Point]) -> list[Point]:
    """Join the parts that belong to no list, at the index of the first, because they have the same label."""
    indices = [index for index, point in enumerate(points) if not point.number]
    if not indices:
        return points
    merged = Point(_join_lines(*(points[index].text for index in indices)))
    return [*points[: indices[0]], merged, *(point for point in points[indices[0] :] if point.number)]


def _join_lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))
