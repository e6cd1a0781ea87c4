"""Parses the new wording of an amendment into lines and provisions."""

import re
from functools import cache
from typing import NamedTuple

from legislation.amendments.model import Path, Step
from legislation.amendments.paths import NUMBERED_KINDS, create_step
from legislation.article_numbers import LATIN_SUFFIX, get_article_number_parser
from legislation.jurisdiction import Jurisdiction
from legislation.language import Language
from legislation.model import Provision
from legislation.structure.assembly import assemble_provisions
from legislation.structure.enumerators import ENUMERATOR, parse_enumerator
from legislation.structure.labels import NUMERAL, build_division_pattern, parse_division_number
from legislation.structure.lines import Line, split_lines
from legislation.structure.paragraphs import find_paragraphs, is_list_introduction
from legislation.structure.points import mark_points
from legislation.structure.prose import split_heading

_SUFFIXED_NUMBER = (
    rf"\(?(?:\d{{1,3}}|[a-z]{{1,3}})(?:(?:[ -]?{LATIN_SUFFIX}){{1,2}}|-\d\d?|(?<=\d)[^\W\d]{{1,2}}|(?<=[a-z])\d)"
)
_ITEM_NUMBER = re.compile(rf"({_SUFFIXED_NUMBER}[.)°]|{ENUMERATOR})\.?(?:\s+|$|(?<=[)°])(?=[^\W\d]))")


class WordingItem(NamedTuple):
    """One unit of new wording. `step` is None for text before the first number."""

    step: Step | None
    text: str


def split_item_number(text: str) -> tuple[str, str]:
    """Return the number of a paragraph or point at the start of `text`, or "", and the rest of `text`."""
    match = _ITEM_NUMBER.match(text)
    return (match[0].strip(), text[match.end() :]) if match else ("", text)


class WordingParser:
    """Parses wording in one language and jurisdiction. Use `get_wording_parser`, which caches it."""

    def __init__(self, language: Language, jurisdiction: Jurisdiction) -> None:
        self.language, self.jurisdiction = language, jurisdiction
        keyword = language.fold_pattern(language.structure["article"])
        number = get_article_number_parser(language).pattern
        self._article_header = re.compile(
            rf"{keyword} ?(?:[LRD]\. ?)?{number}(?: {language.fold_pattern(LATIN_SUFFIX)})?(?:-\d+)*\.?"
        )
        self._section_header = re.compile(r"\d{1,4}[A-Z]{0,3}\.(?!\d)")
        self._division_header = re.compile(rf"(?:{build_division_pattern(language)}) (?:{NUMERAL})(?!\w)")

    def split_article_number(self, line: str) -> tuple[str, str]:
        """Return the header such as "Article 4a" at the start of `line`, or "", and the rest of `line`."""
        pattern = self._section_header if self.jurisdiction.heading_above else self._article_header
        match = pattern.match(self.language.fold_text(line[:60]))
        rest = line[match.end() :].lstrip(" .-–—") if match else line
        # "Article 5 shall apply" and "Article 5(1)" start a sentence.
        if (
            not match
            or rest[:1].islower()
            or (line[match.end() : match.end() + 1] in (",", "(") and match[0][-1] != ".")
        ):
            return "", line
        return line[: match.end()], rest

    def format_paragraph_number(self, label: str) -> str:
        """Return the number `label` in the first of the jurisdiction's styles: "1." or "(1)"."""
        is_dotted = re.fullmatch(self.jurisdiction.paragraph_patterns[0].replace("{latin}", LATIN_SUFFIX), "1.")
        return f"{label}." if is_dotted else f"({label})"

    def parse_division_kind(self, label: str) -> str:
        """Return the kind of provision that a label such as "Chapter II" denotes, or ""."""
        number = parse_division_number("", label, self.language)
        return number.kind if number else ""

    def split_items(self, wording: str, kind: str) -> list[WordingItem]:
        """Split `wording` into its units of `kind`. Division headings between articles are omitted."""
        lines = wording.split("\n")
        numbers = self._find_article_numbers(lines) if kind == "article" else _find_item_numbers(lines)
        starts = sorted(numbers)
        if kind == "article" and self.jurisdiction.heading_above:
            starts = [start - (start > 0 and _is_heading_line(lines[start - 1])) for start in starts]
        items = [WordingItem(None, "\n".join(lines[: starts[0] if starts else None]))]
        for number, start, end in zip(numbers.values(), starts, [*starts[1:], len(lines)], strict=False):
            if kind == "article":
                end = next((index for index in range(start + 1, end) if self._is_division(lines[index])), end)
            items.append(WordingItem(create_step(kind, number, self.language), "\n".join(lines[start:end])))
        return [item for item in items if item.text]

    def _is_division(self, line: str) -> bool:
        return bool(self._division_header.match(line)) and not line.endswith((".", ";", ":"))

    def _find_article_numbers(self, lines: list[str]) -> dict[int, str]:
        return {index: number for index, line in enumerate(lines) if (number := self.split_article_number(line)[0])}

    def parse_article(self, wording: str) -> tuple[str, str, list[Line]]:
        """Return the printed number, the heading and the lines of the article in `wording`."""
        first_line, _, remainder = wording.partition("\n")
        heading = ""
        if self.jurisdiction.heading_above and self.split_article_number(remainder)[0]:
            heading, (first_line, _, remainder) = first_line, remainder.partition("\n")
        number, rest = self.split_article_number(first_line)
        text = f"{rest}\n{remainder}".strip()
        markers = find_paragraphs(text, self.jurisdiction.paragraph_patterns, self.language)
        introduction = text[: markers[0].start].strip() if markers else text
        if markers and is_list_introduction(introduction, self.jurisdiction):
            markers, introduction = [], text
        if number and not self.jurisdiction.heading_above:
            heading, introduction = split_heading(introduction, self.language, has_paragraphs=bool(markers))
        lines = parse_content(introduction) if introduction else []
        for marker, end in zip(markers, [*(marker.start for marker in markers[1:]), len(text)], strict=False):
            paragraph_number = text[marker.start : marker.end].strip()
            lines += _parse_item("paragraph", paragraph_number, text[marker.end : end].strip(), 0)
        return number, heading, lines

    def build_provisions(self, path: Path, wording: str) -> tuple[Provision, ...]:
        """Return `wording` as the provisions at `path`, or () if a step of `path` has no number."""
        if not path or path[0].kind != "article" or not all(s.name and s.kind in NUMBERED_KINDS for s in path):
            return ()
        heading, last = "", path[-1]
        depth = sum(step.kind == "point" for step in path)
        if last.kind == "article":
            number, heading, lines = self.parse_article(wording)
        else:
            number, lines = "", parse_item(last.kind, wording, last.label, depth)
        outer_lines = [Line(heading, "article", number or path[0].label, is_heading=True)]
        for index, step in enumerate(path[1:-1], 2):
            outer_lines.append(Line("", step.kind, step.label, sum(s.kind == "point" for s in path[:index])))
        return assemble_provisions(outer_lines + lines, self.language)[len(path) - 1 :]


def parse_content(text: str, depth: int = 0) -> list[Line]:
    """Return the lines of `text`, with its points marked, for a unit that `depth` points contain."""
    return [line._replace(depth=line.depth + depth) for line in mark_points(split_lines(text))]


def parse_item(kind: str, wording: str, default_number: str, depth: int) -> list[Line]:
    """Return the lines of the paragraph or point in `wording`. It gets `default_number` if it has no number."""
    number, text = split_item_number(wording)
    return _parse_item(kind, number or default_number, text, depth)


def _parse_item(kind: str, number: str, text: str, depth: int) -> list[Line]:
    lines = parse_content(text, depth)
    if lines[0].start_kind:
        return [Line("", kind, number, depth), *lines]
    return [Line(lines[0].text, kind, number, depth), *lines[1:]]


def _is_heading_line(line: str) -> bool:
    return line[:1].isupper() and not line.endswith((".", ";", ",", ":", "—"))


def _find_item_numbers(lines: list[str]) -> dict[int, str]:
    """Return the numbers that continue the list of the first number in `lines`, by line index."""
    numbers: dict[int, str] = {}
    values: dict[str, int] = {}
    nested_values: dict[str, int] = {}
    for index, line in enumerate(lines):
        if not (number := split_item_number(line)[0]):
            continue
        candidates = _interpret_number(number)
        is_nested = any(nested_values.get(style) == value - 1 for style, value in candidates.items()) or (
            bool(numbers) and lines[index - 1].endswith((":", "—")) and 1 in candidates.values()
        )
        following = {style: value for style, value in candidates.items() if 0 <= value - values.get(style, -9) <= 3}
        if not numbers or (following and not is_nested):
            numbers[index], values, nested_values = number, following or candidates, {}
        else:
            nested_values |= candidates
    return numbers


def _interpret_number(number: str) -> dict[str, int]:
    """Return the possible values of `number`, without its suffix, by style."""
    stem = re.sub(rf"(?<=\d)[ -]?[^\W\d]+|(?<=\w)[ -]{LATIN_SUFFIX}|-\d+|(?<=\))\.", "", number)
    return {f"{item.style}{stem[0] == '('}": item.value for item in parse_enumerator(stem)}


get_wording_parser = cache(WordingParser)
