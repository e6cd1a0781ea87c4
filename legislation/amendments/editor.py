"""Applies operations inside one article."""

import re
from collections import defaultdict
from dataclasses import replace

from legislation.amendments.list_punctuation import list_item_ends, restore_punctuation
from legislation.amendments.locator import Locator, NotApplicableError, Region
from legislation.amendments.model import Operation, Path, Step, Target
from legislation.amendments.number_order import compute_sort_key
from legislation.amendments.paths import NUMBERED_KINDS, normalize_name
from legislation.amendments.wording import WordingParser, parse_content, parse_item, split_item_number
from legislation.structure.lines import Line

_DEFINITION_START = re.compile(r"(?<=[;.])\n(?=[‘“«])")
_ATTACHED_PUNCTUATION = ",.;:)·"


class ArticleEditor:
    """Edits the `lines` of an article. A method that raises `NotApplicableError` leaves them unchanged."""

    def __init__(self, lines: list[Line], parser: WordingParser) -> None:
        self.lines, self._parser = lines, parser
        self._locator = Locator(lines, parser.language)
        # An amending act counts unnumbered units as they were before it. For each list of such units, this has the
        # (ordinal, number removed, number added) of each change that the current amending act has made.
        self._shifts: dict[tuple[Path, str], list[tuple[int, int, int]]] = defaultdict(list)
        self._source_key = ""

    def apply_operation(self, operation: Operation) -> None:
        if operation.source_key != self._source_key:
            self._shifts.clear()
            self._source_key = operation.source_key
        path = operation.target.path[1:]
        if operation.type == "renumber":
            self._renumber_unit(path, operation.new_number or Step(""))
        elif operation.target.words:
            self._edit_words(self._locate_path(path), operation)
        elif operation.is_inline:
            self._add_words(self._locate_path(path), operation.wording, is_at_start=operation.position == "start")
        else:
            previous_ends = list_item_ends(self.lines, self._list_items(path))
            if operation.type == "insert" and path[-1].kind == "definition" and not operation.anchor:
                # Each new definition takes its own position in the alphabetical list.
                for wording in _DEFINITION_START.split(operation.wording):
                    self._insert_unit(path, replace(operation, wording=wording))
            elif operation.type == "insert":
                self._insert_unit(path, operation)
            else:
                self._replace_unit(path, operation.wording)
            separators = self._parser.jurisdiction.consolidation.get("list_separators", "")
            restore_punctuation(self.lines, self._list_items(path), previous_ends, separators)

    def _list_items(self, path: Path) -> list[Region]:
        """Return the items of the list that the point or indent at `path` belongs to."""
        if path[-1].kind not in ("point", "indent"):
            return []
        return self._locator.list_units(self._locate_path(path[:-1]), path[-1].kind)

    def _locate_path(self, path: Path) -> Region:
        return self._locator.locate_path(tuple(self._shift_step(path[:index], step) for index, step in enumerate(path)))

    def _shift_step(self, parent: Path, step: Step) -> Step:
        if step.ordinal <= 0:
            return step
        ordinal = step.ordinal
        for start, removed_count, added_count in self._shifts[parent, step.kind]:
            if ordinal >= start + removed_count:
                ordinal += added_count - removed_count
            elif ordinal >= start + added_count:
                raise NotApplicableError(f"{Target((step,)).format_path()} was already deleted")
        last_name = step.last_name and str(int(step.last_name) + ordinal - step.ordinal)
        return step._replace(ordinal=ordinal, last_name=last_name)

    def _count_units(self, path: Path) -> int:
        return len(self._locator.list_units(self._locate_path(path[:-1]), path[-1].kind))

    def _replace_unit(self, path: Path, wording: str) -> None:
        """Replace the unit at `path` with `wording`, or delete it if `wording` is empty."""
        region, step = self._locate_path(path), path[-1]
        if region.start == region.end:
            raise NotApplicableError("the provision has no text")
        count_before, ordinal = self._count_units(path), self._shift_step(path[:-1], step).ordinal
        first, last_character = self.lines[region.start], self.lines[region.end - 1].text[-1:]
        if (
            step.kind == "point"
            and wording.endswith(",")
            and last_character.isalpha()
            and self._is_last_item(region, path)
        ):
            raise NotApplicableError("the point cannot be separated from the words that follow its list")
        # A drafter can put the final punctuation mark after the closing quotation mark.
        if step.kind != "heading" and last_character in (".", ";") and _lacks_punctuation(wording):
            wording += last_character
        if step.kind == "heading":
            number, heading, lines = self._parser.parse_article(wording)
            text = " ".join([heading, *(line.text for line in lines)]).strip() if number else wording
            self.lines[0] = first._replace(text=text.replace("\n", " "))
        elif region.span:
            self._replace_sentence(region, self._remove_own_number(wording, first))
        elif step.kind in NUMBERED_KINDS and first.start_kind:
            new_lines = parse_item(first.start_kind, wording, first.number, region.depth) if wording else []
            self.lines[region.start : region.end] = new_lines
        else:
            self._replace_lines(region, self._remove_own_number(wording, first))
        if ordinal > 0:
            removed_count = int(step.last_name or step.ordinal) - step.ordinal + 1
            added_count = self._count_units(path) - count_before + removed_count
            self._shifts[path[:-1], step.kind].append((ordinal, removed_count, added_count))

    def _is_last_item(self, region: Region, path: Path) -> bool:
        return [item.end for item in self._list_items(path)[-1:]] == [region.end]

    def _remove_own_number(self, wording: str, first: Line) -> str:
        """Return `wording` without the number of the enclosing unit, which drafters often repeat."""
        article_number, rest = self._parser.split_article_number(wording)
        wording = rest.lstrip() if article_number else wording
        number, rest = split_item_number(wording)
        return rest if number and normalize_name(number) == normalize_name(first.number) else wording

    def _replace_lines(self, region: Region, wording: str) -> None:
        first, end = self.lines[region.start], region.end
        new_lines = parse_content(wording, region.depth) if wording else []
        if first.start_kind and first.start_kind != "article":
            # The number of the enclosing unit moves to the first line that remains.
            if not new_lines and end < len(self.lines) and not self.lines[end].start_kind:
                new_lines, end = [self.lines[end]], end + 1
            has_text = bool(new_lines) and not new_lines[0].start_kind
            new_lines[:has_text] = [first._replace(text=new_lines[0].text if has_text else "")]
        self.lines[region.start : end] = new_lines

    def _replace_sentence(self, region: Region, wording: str) -> None:
        first_text, _, other_lines = wording.partition("\n")
        start, end = region.span or (0, 0)
        text = self.lines[region.start].text
        if region.end > region.start + 1 and not other_lines:
            if not wording.endswith((":", "—")):
                raise NotApplicableError("it is unclear whether the sentence includes the list that follows it")
            region = region._replace(end=region.start + 1)
        new_text = (
            _join_texts(text[:start], wording, text[end:]) if first_text else _join_texts(text[:start], text[end:])
        )
        self._replace_lines(region, new_text)

    def _edit_words(self, region: Region, operation: Operation) -> None:
        words, position = operation.target.words, operation.position
        matches = self._locator.find_words(region, words, operation.target.next_words)
        if position in ("start", "end"):
            matches = matches[:1] if position == "start" else matches[-1:]
        if not matches:
            quoted = f"{words} {operation.target.next_words}".strip()
            raise NotApplicableError(f"the words “{quoted}” were not found")
        if len(matches) > 1 and not operation.target.every_occurrence:
            raise NotApplicableError(f"the words “{words}” occur {len(matches)} times")
        for index, start, end in reversed(matches):
            if operation.type == "insert":
                start = end = start if position == "before" else end
            self._splice_text(index, start, end, operation.wording)

    def _splice_text(self, index: int, start: int, end: int, wording: str) -> None:
        line = self.lines[index]
        first_text, *other_texts = _join_texts(line.text[:start], wording, line.text[end:]).split("\n")
        self.lines[index : index + 1] = [
            line._replace(text=first_text),
            *(Line(text, depth=line.depth) for text in other_texts),
        ]

    def _add_words(self, region: Region, wording: str, *, is_at_start: bool) -> None:
        if region.start == region.end:
            raise NotApplicableError("the provision has no text")
        index = region.start if is_at_start else region.end - 1
        text = self.lines[index].text
        start, end = region.span if region.span and index == region.start else (0, len(text))
        if is_at_start:
            self._splice_text(index, start, start, wording)
        elif wording[0].isupper() and text[end - 1 : end] == ".":
            self._splice_text(index, end, end, wording)
        else:
            # The words go before the final punctuation mark, or replace it with their own.
            offset = end - (text[end - 1 : end] in tuple(_ATTACHED_PUNCTUATION.replace(")", "")))
            self._splice_text(index, offset, end if wording[-1] in ".;" else offset, wording)

    def _insert_unit(self, path: Path, operation: Operation) -> None:
        step, parent = path[-1], self._locate_path(path[:-1])
        if step.kind == "paragraph" and not step.name and path[1:] and path[-2].kind == "point":
            raise NotApplicableError("it is unclear whether the new paragraph belongs to the point")
        if step.kind not in (*NUMBERED_KINDS, "subparagraph", "indent", "definition", "sentence", "heading"):
            raise NotApplicableError("the kind of the new provision is not supported")
        if step.kind == "heading":
            self._replace_unit(path, operation.wording)
            return
        kind = "subparagraph" if step.kind == "paragraph" and not step.name else step.kind
        if kind == "subparagraph" and parent.start == 1 and not path[:-1] and split_item_number(operation.wording)[0]:
            raise NotApplicableError("the new subparagraph has a number")
        units = self._locator.list_units(parent, kind)
        if kind == "point" and not units and step.name[:1].isdigit() and not path[:-1]:
            units = self._locator.list_units(parent, "paragraph")
        if step.name and normalize_name(step.name) in [self._locator.get_name(unit, kind) for unit in units]:
            raise NotApplicableError(f"{Target((step,)).format_path()} already exists")
        neighbor, is_before = self._find_neighbor(parent, units, step._replace(kind=kind), operation)
        index = neighbor.start if is_before else neighbor.end
        if kind == "sentence":
            self._insert_sentence(neighbor, operation.wording, is_before=is_before)
        elif kind in NUMBERED_KINDS and step.name:
            sibling = self.lines[units[0].start] if units else Line("", kind, depth=parent.depth + (kind == "point"))
            if kind == "paragraph" and not self._locator.get_name(units[0] if units else neighbor, kind)[:1].isdigit():
                sibling = Line("", kind)
            self.lines[index:index] = parse_item(sibling.start_kind, operation.wording, step.label, sibling.depth)
        else:
            self._insert_lines(index, neighbor, parent, operation.wording, is_before=is_before)
        if not step.name:
            ordinal = (
                sum((unit.start, unit.span or ()) < (neighbor.start, neighbor.span or ()) for unit in units)
                + 2
                - is_before
            )
            added_count = len(self._locator.list_units(self._locate_path(path[:-1]), kind)) - len(units)
            self._shifts[path[:-1], kind].append((ordinal, 0, added_count))

    def _find_neighbor(
        self, parent: Region, units: list[Region], step: Step, operation: Operation
    ) -> tuple[Region, bool]:
        """Return the unit beside which `step` is inserted, and whether it goes before that unit."""
        if operation.anchor[1:]:
            return self._locate_path(operation.anchor[1:]), operation.position == "before"
        if not units:
            return parent, operation.position == "start"
        if operation.position in ("start", "end"):
            return (units[0], True) if operation.position == "start" else (units[-1], False)
        if step.ordinal > len(units) + 1:
            raise NotApplicableError(f"there are only {len(units)} units before {Target((step,)).format_path()}")
        if step.ordinal > 0:
            return (units[step.ordinal - 2], False) if step.ordinal > 1 else (units[0], True)
        if step.kind == "definition":
            term = self._get_defined_term(operation.wording)
            later = [unit for unit in units if self._get_defined_term(self.lines[unit.start].text) > term]
            return (later[0], True) if later else (units[-1], False)
        if not step.name:
            return units[-1], False
        names = [self._locator.get_name(unit, step.kind) for unit in units]
        if len(set(names)) < len(names):
            raise NotApplicableError(f"several lists could contain {Target((step,)).format_path()}")
        key = compute_sort_key(normalize_name(step.name), names[0])
        earlier = [unit for unit, name in zip(units, names, strict=True) if compute_sort_key(name, names[0]) < key]
        return (earlier[-1], False) if earlier else (units[0], True)

    @staticmethod
    def _get_defined_term(text: str) -> list[str]:
        return re.findall(r"\w+", text[:80].lower())

    def _insert_sentence(self, neighbor: Region, wording: str, *, is_before: bool) -> None:
        index = neighbor.start if is_before else neighbor.end - 1
        start, end = neighbor.span if neighbor.span and index == neighbor.start else (0, len(self.lines[index].text))
        offset = start if is_before else end
        self._splice_text(index, offset, offset, wording)

    def _insert_lines(self, index: int, neighbor: Region, parent: Region, wording: str, *, is_before: bool) -> None:
        if is_before and index == parent.start and index < len(self.lines):
            # The new text takes the number of the enclosing unit from the text that was first.
            first = self.lines[index]
            wording = self._remove_own_number(wording, first)
            self._replace_lines(parent._replace(end=index + 1), f"{wording}\n{first.text}")
        else:
            self.lines[index:index] = parse_content(
                wording, min(neighbor.depth, parent.depth) if neighbor.has_number else neighbor.depth
            )

    def _renumber_unit(self, path: Path, new_step: Step) -> None:
        region = self._locate_path(path)
        if region.start == region.end or new_step.kind not in ("paragraph", "point") or not new_step.name:
            # Unnumbered units need no change: "the third subparagraph becomes the second".
            if path and path[-1].ordinal and new_step.ordinal:
                return
            raise NotApplicableError("the new number is not that of a paragraph or a point")
        first, siblings = (
            self.lines[region.start],
            self._locator.list_units(self._locate_path(path[:-1]), new_step.kind),
        )
        is_numbered = bool(path and path[-1].name)
        names = [
            self._locator.get_name(unit, new_step.kind)
            for unit in siblings
            if is_numbered or self.lines[unit.start].start_kind == "paragraph"
        ]
        if normalize_name(new_step.name) in names:
            raise NotApplicableError(f"{Target((new_step,)).format_path()} already exists")
        if is_numbered:
            self.lines[region.start] = first._replace(
                number=re.sub(r"\w(?:.*\w)?", new_step.label, first.number, count=1)
            )
        elif new_step.kind == "paragraph" and not first.start_kind:
            self.lines[region.start] = Line(
                first.text, "paragraph", self._parser.format_paragraph_number(new_step.label)
            )
        else:
            raise NotApplicableError("the text to be numbered already has a number")


def _lacks_punctuation(wording: str) -> bool:
    """Return whether `wording` ends with a word that is not a conjunction after a list item, as in "; and"."""
    return wording[-1:].isalnum() and not re.search(r"[;,] \w{1,4}\Z", wording[-7:])


def _join_texts(*texts: str) -> str:
    """Join `texts` with a space, except beside punctuation that is attached to a word."""
    result = ""
    for text in texts:
        if stripped := text.strip(" "):
            is_attached = stripped[0] in _ATTACHED_PUNCTUATION and not text.startswith(" ")
            is_attached |= result.endswith(("(", "‘", "“", "/")) or bool(re.search(r"\b\w{1,2}['’]\Z", result[-4:]))
            result += stripped if is_attached or not result else f" {stripped}"
    return result
