"""Generation of Word's automatic paragraph numbers, which are not in the document's text."""

import re
from collections import defaultdict

from legislation.formats.element_tree import Element, get_attribute
from legislation.structure.enumerators import format_numeral

_SERIES_BY_FORMAT = {"Letter": "latin", "Roman": "roman"}
MAX_STYLE_DEPTH = 20


class ParagraphNumbering:
    """The list counters of one document. Call `generate_number` for each paragraph in document order."""

    def __init__(self, numbering: Element | None, styles: Element | None) -> None:
        self._styles = _index_children(styles, "style", "styleId")
        self._lists = _index_children(numbering, "num", "numId")
        self._definitions = _index_children(numbering, "abstractNum", "abstractNumId")
        self._counters: dict[str, dict[int, int]] = defaultdict(dict)
        self._started_levels: set[tuple[str, int]] = set()

    def generate_number(self, paragraph: Element) -> str:
        """Advance the counter of the paragraph's list, and return its number, or "" if it is not in a list."""
        list_id = self.resolve_property(paragraph, "numPr/{*}numId")
        level_id = self.resolve_property(paragraph, "numPr/{*}ilvl")
        if list_id not in self._lists:
            return ""
        definition_id = get_child_value(self._lists[list_id], "abstractNumId")
        levels = _index_children(self._definitions.get(definition_id), "lvl", "ilvl")
        overrides = _index_children(self._lists[list_id], "lvlOverride", "ilvl")
        for key, override in overrides.items():
            if (level_element := override.find("{*}lvl")) is not None:
                levels[key] = level_element
        style = get_child_value(paragraph, "pPr/{*}pStyle")
        style_level_ids = (key for key in levels if style and get_child_value(levels[key], "pStyle") == style)
        level_id = level_id or next(style_level_ids, "0")
        if level_id not in levels or not level_id.isdecimal():
            return ""

        # Lists that share a definition share their counters, unless a list overrides its start value.
        counters, level = self._counters[definition_id], int(level_id)
        start_override = get_child_value(overrides[level_id], "startOverride") if level_id in overrides else ""
        if start_override.isdecimal() and (list_id, level) not in self._started_levels:
            counters[level] = int(start_override) - 1
        self._started_levels.add((list_id, level))
        counters[level] = counters.get(level, _get_start_value(levels[level_id]) - 1) + 1
        for deeper_level in [other_level for other_level in counters if other_level > level]:
            del counters[deeper_level]
        if get_child_value(levels[level_id], "numFmt") == "bullet":
            return "-"

        def format_placeholder(match: re.Match[str]) -> str:
            index = int(match[1]) - 1
            level_element = levels.get(str(index), levels[level_id])
            return _format_counter(level_element, counters.setdefault(index, _get_start_value(level_element)))

        return re.sub(r"%(\d)", format_placeholder, get_child_value(levels[level_id], "lvlText"))

    def resolve_property(self, paragraph: Element, path: str) -> str:
        """Return the property at `path` from `paragraph`, or else from its style or that style's base styles."""
        element: Element | None = paragraph
        for _ in range(MAX_STYLE_DEPTH):
            if element is None or (value := get_child_value(element, f"pPr/{{*}}{path}")):
                return "" if element is None else value
            element = self._styles.get(get_child_value(element, "pPr/{*}pStyle") or get_child_value(element, "basedOn"))
        return ""


def get_child_value(element: Element, path: str) -> str:
    """Return the `val` attribute of the descendant at `path`, or ""."""
    child = element.find(f"{{*}}{path}")
    return "" if child is None else get_attribute(child, "val")


def _index_children(parent: Element | None, name: str, key: str) -> dict[str, Element]:
    children = [] if parent is None else parent.iterfind(f"{{*}}{name}")
    return {get_attribute(child, key): child for child in children}


def _get_start_value(level: Element) -> int:
    start = get_child_value(level, "start")
    return int(start) if start.isdecimal() and len(start) < 7 else 1


def _format_counter(level: Element, count: int) -> str:
    number_format = get_child_value(level, "numFmt")
    if number_format == "none":
        return ""
    custom_format = next((get_attribute(element, "format") for element in level.iter("{*}numFmt")), "")
    if custom_format[:1] in ("α", "Α"):
        return format_numeral("greek", count) if custom_format[0].islower() else format_numeral("greek", count).upper()
    numeral = format_numeral(_SERIES_BY_FORMAT.get(number_format[5:], ""), count)
    return numeral.upper() if number_format.startswith("upper") else numeral
