"""Generation of the numbers of automatically numbered lists, which are not in the document's text."""

import re

from legislation.formats.css import is_hidden
from legislation.formats.element_tree import Element, get_attribute, get_local_name
from legislation.structure.enumerators import format_numeral

_NUMBER = re.compile(r"\d{1,6}")
_SERIES_BY_FIRST_NUMERAL = {"a": "latin", "i": "roman", "α": "greek"}


def assign_list_numbers(root: Element) -> None:
    """Set a `number` attribute on each `li` element, from HTML's `type` or Legilux's `symbol` attribute."""
    for parent in root.iter("{*}ol", "{*}ul"):
        template = get_attribute(parent, "symbol") or f"{parent.get('type', '1')}."
        is_unnumbered = re.search(r"list-style(?:-type)?: ?none", parent.get("style", ""))
        first_numeral = re.search(r"\b[1aAiIα]\b|1(?=°)", template) if get_local_name(parent) == "ol" else None
        start = get_attribute(parent, "start")
        value = int(start) - 1 if _NUMBER.fullmatch(start) else 0
        for item in filter(_is_displayed_item, parent):
            value = int(item.get("value", "")) if _NUMBER.fullmatch(item.get("value", "")) else value + 1
            number = "-"
            if first_numeral:
                numeral = format_numeral(_SERIES_BY_FIRST_NUMERAL.get(first_numeral[0].lower(), ""), value)
                numeral = numeral.upper() if first_numeral[0].isupper() else numeral
                number = template[: first_numeral.start()] + numeral + template[first_numeral.end() :]
            item.set("number", get_attribute(item, "symbol").strip() or ("" if is_unnumbered else number))


def _is_displayed_item(element: Element) -> bool:
    return get_local_name(element) == "li" and not is_hidden(element)
