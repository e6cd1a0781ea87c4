"""Conversion of an element tree to lines. Each format supplies a function that assigns a role to each element."""

import re
from collections.abc import Iterable
from functools import cache

from legislation.formats.document import Document, DocumentMetadata
from legislation.formats.element_tree import Element, extract_text
from legislation.formats.links import LinkMarkers
from legislation.formats.roles import Layout, RoleResolver
from legislation.formats.scripts import ScriptPosition, format_inline_script, lower_note_marks
from legislation.formats.source_text import SourceTextCollector
from legislation.structure import HEADING_MARK
from legislation.structure.enumerators import parse_enumerator
from legislation.structure.lines import DIVISION_KINDS, Line
from legislation.text.messages import format_count
from legislation.text.repair import repair_text


class Flattener:
    """Traverses element trees, and collects their text in `lines` and their footnotes in `notes`."""

    def __init__(
        self, get_role: RoleResolver, *, preserve_line_breaks: bool = False, editorial_mark: str = "(?!)"
    ) -> None:
        self._editorial_mark = re.compile(rf"\s?\(\s{{0,9}}\)|{editorial_mark}")
        self.lines: list[Line] = []
        self.notes: list[Line] = []
        # Both the lines and the source text need each role.
        self._get_role, self._preserve_line_breaks = cache(get_role), preserve_line_breaks
        self._roots: list[Element] = []
        self._image_count = 0
        self._markers = LinkMarkers()
        # The state of the pending line. Each `_level` counts the enclosing elements of one type.
        self._start_kind = self._number = ""
        self._fragments: list[str] = []
        self._deleted_fragments: list[str] = []
        self._point_depth = self._verbatim_level = self._deletion_level = 0
        self._single_line_level = self._label_level = self._script_level = 0
        self._is_heading = self._is_standalone_number = False

    def flatten_trees(self, roots: Iterable[Element]) -> None:
        for root in roots:
            self._roots.append(root)
            self._visit_element(root)
        self._start_provision("")

    def build_document(self, format_name: str, metadata: DocumentMetadata, gaps: Iterable[str] = ()) -> Document:
        """Build the document. If no article or body is marked, return plain text for the structure parser."""
        source = SourceTextCollector(self._get_role)
        for root in self._roots:
            source.visit_element(root)
        image_gaps = [f"{format_count(self._image_count, 'picture')} not read"] if self._image_count else []
        has_structure = any(line.start_kind in ("article", "body") for line in self.lines)
        return Document(
            format_name,
            self._editorial_mark.sub("", repair_text("".join(source.fragments))),
            "" if has_structure else "\n".join(filter(None, map(_format_plain_line, self.lines))),
            self.lines if has_structure else [],
            self.notes,
            metadata,
            self._markers.anchors,
            "".join(source.boilerplate),
            (*gaps, *image_gaps),
        )

    def _visit_element(self, element: Element) -> None:
        layout, start_kind, text = self._get_role(element)
        if layout in ("boilerplate", "note") and self._fragments and (element.tail or " ")[0] in ",.;:":
            # Remove the space that preceded the footnote reference.
            self._fragments[-1] = self._fragments[-1].rstrip()
        if layout in ("metadata", "boilerplate"):
            return
        if start_kind and not (self._verbatim_level or self._single_line_level):
            self._start_provision(start_kind)
        if start_kind:
            self._is_standalone_number = start_kind in ("article", *DIVISION_KINDS)
        if layout in ("inline", "spaced"):
            self._append_text(" " * (layout == "spaced") + text)
            url = element.get("href", "") if isinstance(element.tag, str) else ""
            is_link = "/" in url and not (self._label_level or self._script_level)
            prefix, suffix = self._markers.create_markers(url) if is_link else ("", "")
            self._append_text(prefix)
            self._visit_children(element)
            self._append_text(suffix + " " * (layout == "spaced"))
        elif layout == "superscript" or layout == "subscript":
            self._read_script(element, layout)
        elif layout == "formula":
            self._append_text(text)
        elif layout == "number":
            self._read_number(element)
        elif layout == "item":
            self._read_item(element, text)
        elif layout == "note":
            self._read_note(element, text)
        elif layout == "image":
            self._image_count += 1
        elif layout.startswith("deleted"):
            self._deletion_level += {"deleted_end": -bool(self._deletion_level)}.get(layout, 1)
            if layout == "deleted":
                # A number or heading keeps deleted text only if it has no other text.
                label_level = self._label_level
                self._label_level = 0 if label_level and self._has_undeleted_sibling(element) else label_level
                self._visit_children(element)
                self._label_level = label_level
                self._deletion_level -= 1
        else:
            self._read_block(element, layout, text if start_kind else "")

    def _has_undeleted_sibling(self, element: Element) -> bool:
        """Return whether a word or number that is not deleted is directly before or after `element`."""
        previous, following, parent = element.getprevious(), element.getnext(), element.getparent()
        texts = [element.tail, previous.tail if previous is not None else None if parent is None else parent.text]
        siblings = [sibling for sibling in (previous, following) if sibling is not None]
        texts += [extract_text(sibling) for sibling in siblings if self._get_role(sibling).layout == "inline"]
        return any(map(str.isalnum, "".join(filter(None, texts))))

    def _visit_children(self, element: Element) -> None:
        if isinstance(element.tag, str):
            self._append_text(element.text)
            for child in element:
                self._visit_element(child)
                self._append_text(child.tail)

    def _append_text(self, text: str | None) -> None:
        if text:
            is_deleted = self._deletion_level and not self._label_level
            (self._deleted_fragments if is_deleted else self._fragments).append(text)

    def _read_script(self, element: Element, position: ScriptPosition) -> None:
        outer_fragments = self._fragments, self._deleted_fragments
        self._fragments, self._deleted_fragments = [], []
        self._single_line_level += 1
        self._script_level += 1
        self._visit_children(element)
        self._single_line_level -= 1
        self._script_level -= 1
        for outer, inner in zip(outer_fragments, (self._fragments, self._deleted_fragments), strict=True):
            if inner:
                outer.append(format_inline_script("".join(inner), position))
        self._fragments, self._deleted_fragments = outer_fragments

    def _read_block(self, element: Element, layout: Layout, number: str) -> None:
        if layout == "cell" and self._single_line_level:
            self._append_text(" | ")
        self._end_line()
        self._number = number or self._number
        is_heading = layout == "heading" and not self._single_line_level
        is_verbatim, is_single_line = layout in ("quote", "row"), layout in ("heading", "row")
        self._is_heading |= is_heading
        self._label_level += is_heading
        self._verbatim_level += is_verbatim
        self._single_line_level += is_single_line
        self._visit_children(element)
        self._single_line_level -= is_single_line
        self._end_line()
        self._verbatim_level -= is_verbatim
        self._label_level -= is_heading
        self._is_heading &= not is_heading

    def _read_number(self, element: Element) -> None:
        # A deleted article keeps its number, so that it can be reported as deleted.
        if self._single_line_level or (self._deletion_level and self._start_kind != "article"):
            self._visit_children(element)
            self._append_text(" ")
            return
        self._end_line()
        if self._number:
            self._emit_line("")
        self._single_line_level += 1
        self._label_level += 1
        self._visit_children(element)
        self._single_line_level -= 1
        self._label_level -= 1
        self._number, self._fragments = self._normalize_text("".join(self._fragments)), []
        if self._is_standalone_number:
            self._emit_line("")

    def _read_item(self, element: Element, number: str) -> None:
        """Read a list item. It starts a point only if `number` is an enumerator, not a bullet or a dash."""
        if self._single_line_level or self._deletion_level:
            self._append_text(f" {number} ")
            self._visit_children(element)
            return
        is_point = any(map(str.isalnum, number)) and (len(number) < 12 or bool(parse_enumerator(number)))
        is_point = is_point and not self._verbatim_level
        self._end_line()
        if is_point or self._number:
            self._start_provision("point" if is_point else "")
        self._point_depth += is_point
        self._number = self._normalize_text(number)
        self._visit_children(element)
        self._start_provision("")
        self._point_depth -= is_point

    def _read_note(self, element: Element, number: str) -> None:
        note_flattener = Flattener(self._get_role)
        note_flattener._markers, note_flattener._editorial_mark = self._markers, self._editorial_mark
        note_flattener._visit_children(element)
        note_flattener._end_line()
        if text := " ".join(line.printed_text for line in note_flattener.lines):
            self.notes += [Line(text, "note", number or str(len(self.notes) + 1)), *note_flattener.notes]

    def _start_provision(self, kind: str) -> None:
        """End the pending line, and make the next line start a provision of type `kind`."""
        self._end_line()
        if self._number or self._start_kind not in ("", "point", "paragraph"):
            self._emit_line("")
        self._start_kind = kind

    def _end_line(self) -> None:
        """Emit the buffered text, or add a space if the enclosing element must stay on one line."""
        if self._single_line_level:
            self._append_text(" ")
            return
        if self._fragments:
            text = "".join(self._fragments)
            self._fragments = []
            for block in text.split("\n") if self._preserve_line_breaks else [text]:
                if block := self._normalize_text(block).strip(" |"):
                    self._emit_line(block)
        if self._deleted_fragments and (deleted := self._normalize_text("".join(self._deleted_fragments))):
            if self._start_kind and self._number:
                self._emit_line("")
            self.lines.append(Line(deleted, "deleted"))
        self._deleted_fragments = []

    def _emit_line(self, text: str) -> None:
        start_kind, number = self._start_kind, self._number
        if not start_kind or (start_kind == "paragraph" and not number):
            text, start_kind, number = f"{number} {text}".strip(), "", ""
        is_verbatim = bool(self._verbatim_level) and not start_kind
        is_heading = self._is_heading and not is_verbatim
        self.lines.append(Line(text, start_kind, number, self._point_depth, is_heading, is_verbatim))
        self._start_kind = self._number = ""
        self._is_standalone_number = False

    def _normalize_text(self, text: str) -> str:
        """Repair `text`, and remove editorial marks, link markers and the parentheses left by footnote references."""
        text = self._editorial_mark.sub("", repair_text(text).replace("\n", " "))
        return lower_note_marks(" ".join(self._markers.extract_anchors(text).split()))


def _format_plain_line(line: Line) -> str:
    if line.is_verbatim:
        return f"| {line.printed_text}"
    return HEADING_MARK * (line.is_heading and bool(line.printed_text)) + line.printed_text
