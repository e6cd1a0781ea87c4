"""Finds the lines and words of an article that a path denotes."""

import re
from typing import NamedTuple

from legislation.amendments.model import Path, Step, Target
from legislation.amendments.paths import create_step, normalize_name
from legislation.amendments.wording import split_item_number
from legislation.language import Language
from legislation.structure.lines import Line

_INDENT = re.compile(r"[-–—−•]")
_DEFINED_TERM = re.compile(r"""[«“‘"'] ?([^«»“”‘"]{1,100}?) ?(?:[»”"]|['’](?!\w))""")
_SENTENCE_END = re.compile(r"[.!?][»”’)]? (?=[«“‘]?[^\W\d_])")
_ABBREVIATION = re.compile(
    r"(?i)(?<![\w/])(?:[^\W\d]|no|nos|art|arts|para|παρ|περ|αρ|αριθ|αριθμ|υποπερ|εδ|lgs|cf|mr|mme)\Z"
)
_EQUIVALENT_CHARACTERS = dict.fromkeys("«»“”‘’\"'΄", "[«»“”‘’\"'΄]") | dict.fromkeys("-‐‑–—−", "[-‐‑–—−]")


class NotApplicableError(Exception):
    """An operation does not apply exactly. The message is the reason."""


class Region(NamedTuple):
    """The lines from `start` to `end`, whose own text is at `depth`. `span` limits it to part of a single line."""

    start: int
    end: int
    depth: int = 0
    span: tuple[int, int] | None = None
    # Whether the first line has the number of the unit, or of a unit that contains it.
    has_number: bool = False


class Locator:
    """Locates units in the `lines` of one article, as returned by `article_lines.to_lines`."""

    def __init__(self, lines: list[Line], language: Language) -> None:
        self._lines, self._language = lines, language

    def locate_path(self, path: Path) -> Region:
        """Return the region of `path`, which starts below the article. Raise `NotApplicableError` if it has none."""
        region = Region(1, len(self._lines))
        for step in path:
            region = self._locate_step(region, step)
        return region

    def _locate_step(self, parent: Region, step: Step) -> Region:
        description = Target((step,)).format_path()
        if step.kind == "heading" and parent.start == 1 and not parent.has_number:
            return Region(0, 1, has_number=True)
        units = self.list_units(parent, step.kind)
        if step.kind == "introduction":
            matches = units
        elif step.ordinal:
            first = step.ordinal - 1 if step.ordinal > 0 else len(units) + step.ordinal
            last = int(step.last_name) - 1 if step.last_name else first
            matches = [_merge_regions(units[first], units[last])] if 0 <= first <= last < len(units) else []
        else:
            matches = self._find_named(parent, units, step)
        if len(matches) != 1:
            raise NotApplicableError(f"{description} {'is ambiguous' if matches else 'was not found'}")
        return matches[0]

    def _find_named(self, parent: Region, units: list[Region], step: Step) -> list[Region]:
        if not step.name:
            return units
        if not units and step.kind == "point" and not parent.has_number:
            units = self.list_units(parent, "paragraph")
        names = [self.get_name(unit, step.kind) for unit in units]
        first_name, last_name = normalize_name(step.name), normalize_name(step.last_name or step.name)
        if last_name not in names:
            return []
        indexes = [index for index, name in enumerate(names) if name == first_name]
        last = names.index(last_name)
        if step.includes_suffixed:
            while last + 1 < len(names) and is_suffixed(names[last + 1], first_name):
                last += 1
        return [_merge_regions(units[index], units[max(index, last)]) for index in indexes]

    def get_name(self, unit: Region, kind: str) -> str:
        """Return the normalized number, or the defined term, of `unit`."""
        line = self._lines[unit.start]
        if kind == "definition":
            term = _DEFINED_TERM.match(line.text)
            return normalize_name(term[1]) if term else ""
        number = line.number or split_item_number(line.text)[0]
        return normalize_name(create_step("point", number, self._language).name)

    def list_units(self, parent: Region, kind: str) -> list[Region]:
        """Return the units of `kind` directly within `parent`, in order."""
        lines = self._lines
        inner = range(parent.start + parent.has_number, parent.end)
        if parent.span or parent.start == parent.end:
            return []
        if kind == "paragraph":
            starts = [index for index in inner if lines[index].start_kind == "paragraph"]
            units = [Region(start, end, 0, None, True) for start, end in _pair_with_ends(starts, parent.end)]
            return units or self._list_points(parent, inner)
        if kind == "point":
            return self._list_points(parent, inner)
        if kind == "indent":
            return [self._extend_indent(index, parent) for index in inner if _INDENT.match(lines[index].text)]
        if kind == "definition":
            starts = [index for index in range(parent.start, parent.end) if _DEFINED_TERM.match(lines[index].text)]
            return [
                Region(start, end, lines[start].depth, None, True) for start, end in _pair_with_ends(starts, parent.end)
            ]
        if kind == "subparagraph":
            starts = [
                parent.start,
                *(index for index in range(parent.start + 1, parent.end) if self._starts_subparagraph(index, parent)),
            ]
            pairs = _pair_with_ends(starts, parent.end)
            return [
                Region(start, end, parent.depth, None, start == parent.start and parent.has_number)
                for start, end in pairs
            ]
        if kind == "introduction":
            lists = [index for index in range(parent.start + 1, parent.end) if self._starts_list(index)]
            start = lists[0] - 1 if lists else parent.start
            return [Region(start, start + 1, parent.depth, None, start == parent.start and parent.has_number)] * bool(
                lists
            )
        return self._list_sentences(parent) if kind == "sentence" else []

    def _starts_list(self, index: int) -> bool:
        return self._lines[index].start_kind == "point" or self._lines[index - 1].text.endswith((":", "—"))

    def _list_points(self, parent: Region, inner: range) -> list[Region]:
        lines = self._lines
        indexes = [index for index in inner if lines[index].start_kind == "point"]
        depth = min((lines[index].depth for index in indexes), default=0)
        starts = [index for index in indexes if lines[index].depth == depth]
        return [
            Region(start, next((i for i in range(start + 1, end) if lines[i].depth < depth), end), depth, None, True)
            for start, end in _pair_with_ends(starts, parent.end)
        ]

    def _extend_indent(self, start: int, parent: Region) -> Region:
        depth, end = self._lines[start].depth, start + 1
        while end < parent.end and self._lines[end].depth > depth:
            end += 1
        return Region(start, end, depth)

    def _starts_subparagraph(self, index: int, parent: Region) -> bool:
        line, previous = self._lines[index], self._lines[index - 1]
        if line.start_kind == "paragraph":
            return True
        if line.start_kind or line.depth > parent.depth or _INDENT.match(line.text) or " | " in line.text:
            return False
        return not line.text[:1].islower() and (
            previous.depth > line.depth or not previous.text.endswith((":", ";", "—"))
        )

    def _list_sentences(self, parent: Region) -> list[Region]:
        """Return the sentences of `parent`. One that introduces a list extends to the end of its subparagraph."""
        sentences = []
        for unit in self.list_units(parent, "subparagraph"):
            text = self._lines[unit.start].text
            ends = [
                match.end()
                for match in _SENTENCE_END.finditer(text)
                if text[match.end() :][:2].lstrip("«“‘")[:1].isupper()
                and not _ABBREVIATION.search(text, max(0, match.start() - 8), match.start())
            ]
            for start, end in zip([0, *ends], [*(end - 1 for end in ends), len(text)], strict=True):
                last_line = unit.end if end == len(text) else unit.start + 1
                sentences.append(unit._replace(end=last_line, span=(start, end)))
        return sentences

    def find_words(self, region: Region, words: str, next_words: str = "") -> list[tuple[int, int, int]]:
        """Return (line index, start offset, end offset) for each `words` in `region` that `next_words` follow."""
        pattern = re.compile(
            r"{}(?=\s*{})".format(*(compile_words_pattern(text).pattern for text in (words, next_words)))
        )
        return [
            (index, *match.span())
            for index in range(region.start, region.end)
            for text in [self._lines[index].text]
            for match in pattern.finditer(
                text, *(region.span if region.span and index == region.start else (0, len(text)))
            )
        ]


def compile_words_pattern(words: str) -> re.Pattern[str]:
    """Return a pattern for `words` as whole words, with any spacing and any kind of quotation mark or dash."""
    tokens = re.findall(r"\w+|\S", words)
    pattern = r"\s*".join(_EQUIVALENT_CHARACTERS.get(token, re.escape(token)) for token in tokens)
    return re.compile(r"(?<!\w)" * words[:1].isalnum() + pattern + r"(?!\w)" * words[-1:].isalnum())


def is_suffixed(name: str, base_name: str) -> bool:
    """Return whether `name` is `base_name` with a suffix, as "5A" is for "5"."""
    return name.startswith(base_name) and name != base_name and not name[len(base_name)].isdigit()


def _pair_with_ends(starts: list[int], end: int) -> list[tuple[int, int]]:
    return list(zip(starts, [*starts[1:], end], strict=False))


def _merge_regions(first: Region, last: Region) -> Region:
    if first.span and last.span:
        if first.start != last.start:
            raise NotApplicableError("the sentences are in different subparagraphs")
        return first._replace(end=last.end, span=(first.span[0], last.span[1]))
    return first._replace(end=last.end)
