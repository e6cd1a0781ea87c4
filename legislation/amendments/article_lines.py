"""Converts an article between provisions and lines. Edits work on lines, which is how instructions count text."""

from collections.abc import Sequence
from itertools import pairwise

from legislation.amendments.wording import split_item_number
from legislation.language import Language
from legislation.model import Provision
from legislation.structure.assembly import assemble_provisions
from legislation.structure.lines import Line
from legislation.structure.points import mark_points


def to_lines(provisions: Sequence[Provision]) -> list[Line]:
    """Return the lines of the article in `provisions`. The first line holds its number and its heading."""
    lines = [Line(provisions[0].heading, "article", provisions[0].number, is_heading=True)]
    for provision in provisions:
        if provision.kind == "deleted":
            continue
        depth = sum(kind == "point" for kind, _ in provision.address)
        texts = provision.text.split("\n")
        if provision.kind in ("paragraph", "point"):
            lines.append(Line(texts.pop(0), provision.kind, provision.number, depth))
        lines += [Line(text, depth=depth, is_verbatim=True) for text in texts if text]
    starts = [index for index, line in enumerate(lines) if line.start_kind in ("article", "paragraph")]
    groups = (lines[start:end] for start, end in pairwise([*starts, len(lines)]))
    return [line for group in groups for line in _recover_points(group)]


def _recover_points(lines: list[Line]) -> list[Line]:
    """Return the `lines` of a paragraph with its points parsed again, if the markup left one of them as plain text."""
    first, *others = lines
    if not any(not line.start_kind and split_item_number(line.text)[0].endswith(")") for line in others):
        return lines
    marked = mark_points([Line(first.text), *(Line(line.printed_text) for line in others)])
    is_improved = marked[0].text == first.text and _count_points(marked) > _count_points(lines)
    return [first, *marked[1:]] if is_improved else lines


def _count_points(lines: list[Line]) -> int:
    return sum(line.start_kind == "point" for line in lines)


def to_provisions(lines: list[Line], name: str, language: Language, previous: Sequence[Provision]) -> list[Provision]:
    """Return the article `name` that `lines` hold. A provision that equals one of `previous` keeps its hyperlinks."""
    links = {(provision.address, provision.text): provision.links for provision in previous}
    return [
        Provision(address, item.label, item.heading, item.text, item.number, links.get((address, item.text), ()))
        for item in assemble_provisions(lines, language)
        for address in [(("article", name), *item.address[1:])]
    ]
