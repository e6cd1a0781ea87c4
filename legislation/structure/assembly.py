"""Builds provisions from lines whose `start_kind` is set."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from legislation.language import Language
from legislation.model import Address, Provision
from legislation.structure import labels
from legislation.structure.labels import ProvisionNumber
from legislation.structure.lines import DIVISION_KINDS, Line, join_lines
from legislation.structure.points import mark_points
from legislation.structure.prose import reflow_text

_NESTED_KINDS = ("paragraph", "point", "deleted")
# Consecutive lines of one of these kinds form a single provision.
_UNNUMBERED_KINDS = ("preface", "title", "contents", "preamble", "body", "signature")
_HEADING_SEPARATORS = " .:-–—−"


@dataclass
class _ProvisionNode:
    """A mutable node of the provision tree. `number` is the number as printed."""

    parsed_number: ProvisionNumber
    number: str = ""
    heading: str = ""
    texts: list[str] = field(default_factory=list)
    children: list[_ProvisionNode] = field(default_factory=list)

    def add_child(self, kind: str, number: str, text: str) -> _ProvisionNode:
        child = _ProvisionNode(labels.parse_item_number(kind, number), number, texts=[text])
        self.children.append(child)
        return child


def assemble_provisions(lines: list[Line], language: Language) -> tuple[Provision, ...]:
    """Return the provisions in reading order. Addresses are unique: a second Article 5 is named `5_2`."""
    nodes = [_build_node(group, language) for group in group_lines(lines)]
    non_empty_nodes = [node for node in nodes if node.number or node.heading or node.children or node.texts]
    return tuple(_flatten_nodes(non_empty_nodes, (), ""))


def group_lines(lines: list[Line]) -> Iterator[list[Line]]:
    """Yield the lines of each top-level provision, such as an article or a chapter heading.

    An annex is not subdivided.
    """
    group: list[Line] = []
    for line in lines:
        kind = group[0].start_kind if group else None
        if kind == "annex" and line.start_kind not in ("", "annex", "signature", "note", "deleted"):
            line = line.to_plain_text()
        repeats_kind = line.start_kind == kind and kind in _UNNUMBERED_KINDS
        if not group or line.start_kind in ("", *_NESTED_KINDS) or repeats_kind:
            group.append(line)
        else:
            yield group
            group = [line]
    if group:
        yield group


def _build_node(group: list[Line], language: Language) -> _ProvisionNode:
    kind, number = group[0].start_kind or "body", group[0].number
    deleted_lines = [line for line in group if line.start_kind == "deleted"]
    lines = [line for line in (group[0]._replace(number=""), *group[1:]) if line.start_kind != "deleted"]
    lines = [line for line in lines if line.text or line.number]
    heading_line_count = next((index for index, line in enumerate(lines) if not line.is_heading), len(lines))
    heading, lines = join_lines(lines[:heading_line_count]).replace("\n", " "), lines[heading_line_count:]

    if kind == "article":
        node = _ProvisionNode(labels.parse_article_number(number, language), number, _strip_heading(heading))
        _add_article_content(node, lines)
    else:
        node = _build_non_article_node(kind, number, heading, language)
        text = join_lines(lines)
        node.texts = [text.replace("\n", " ") if kind == "title" else text] if text else []
    if deleted_lines:
        node.add_child("deleted", "", reflow_text(join_lines(deleted_lines)))
    return node


def _build_non_article_node(kind: str, number: str, heading: str, language: Language) -> _ProvisionNode:
    if kind == "annex":
        parsed = labels.parse_annex_number(heading or number, language)
        return _ProvisionNode(parsed if parsed.label else ProvisionNumber(kind, number, number), "", heading)
    if kind not in DIVISION_KINDS:
        return _ProvisionNode(labels.parse_item_number(kind, number), number, heading)
    if division := labels.parse_division_number(kind, number, language):
        return _ProvisionNode(division, number, _strip_heading(heading))
    return _ProvisionNode(ProvisionNumber(kind, "", ""), "", f"{number} {heading}".strip())


def _strip_heading(heading: str) -> str:
    """Remove the dashes and brackets that separate `heading` from the provision's number."""
    heading = heading.lstrip(_HEADING_SEPARATORS)
    enclosed = re.fullmatch(r"[( ]*\(([^()]*)\)[) .]*", heading)
    return enclosed[1].strip() if enclosed else heading


def _add_article_content(article: _ProvisionNode, lines: list[Line]) -> None:
    starts = [index for index, line in enumerate(lines) if line.start_kind == "paragraph"]
    _add_content(article, lines[: starts[0]] if starts else lines)
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        paragraph = article.add_child("paragraph", lines[start].number, "")
        _add_content(paragraph, [lines[start]._replace(start_kind="", number=""), *lines[start + 1 : end]])


def _add_content(node: _ProvisionNode, lines: list[Line]) -> None:
    """Add `lines` to `node` as text and points. Text after a list becomes a subparagraph, to keep the reading order."""
    lines = [line for line in lines if line.text or line.number]
    if not any(line.start_kind == "point" for line in lines):
        lines = mark_points(lines)
    ancestors = [node]
    for line in lines:
        is_point = line.start_kind == "point"
        del ancestors[max(1, line.depth + 1 - is_point) :]
        parent = ancestors[-1]
        last_child = parent.children[-1] if parent.children else None
        subparagraph = last_child if last_child and last_child.parsed_number.kind == "subparagraph" else None
        if is_point:
            point = (subparagraph or parent).add_child("point", line.number, line.text)
            ancestors.append(point)
        elif last_child is None:
            parent.texts.append(line.printed_text)
        elif subparagraph and not subparagraph.children:
            subparagraph.texts.append(line.printed_text)
        else:
            parent.add_child("subparagraph", "", line.printed_text)


def _flatten_nodes(nodes: list[_ProvisionNode], parent_address: Address, parent_label: str) -> Iterator[Provision]:
    name_counts = Counter[tuple[str, str]]()
    for node in nodes:
        kind, label, name = node.parsed_number
        name_counts[kind, name or "1"] += 1
        if kind == "subparagraph":
            name = str(name_counts[kind, "1"] + 1)
        elif (count := name_counts[kind, name or "1"]) > 1:
            name = f"{name or 1}_{count}"
        if parent_address:
            label_suffix = f".{label}" if kind == "paragraph" else f"({label})" if label else ""
            label = parent_label + label_suffix
        address = (*parent_address, (kind, name or "1"))
        text = "\n".join(filter(None, node.texts))
        yield Provision(address, label, node.heading, text, node.number)
        if node.children:
            yield from _flatten_nodes(node.children, address, label)
