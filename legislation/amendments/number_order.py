"""The order of the numbers of provisions: 4 < 4a < 4aa < 4b, 4 bis < 4 ter, (i) < (ii) < (iv), α < στ < ι."""

import re

from legislation.amendments.paths import normalize_name
from legislation.structure.enumerators import format_numeral

_LATIN_UNITS = ["", "un", "duo", "ter", "quater", "quin", "sex", "sept", "octo", "novo"]
_LATIN_SUFFIXES = [
    *["bis", "ter", "quater", "quinquies", "sexies", "septies", "octies", "novies"],
    *(unit + tens for tens in ("decies", "vicies", "tricies") for unit in _LATIN_UNITS),
]
_LATIN_VALUES = {normalize_name(suffix): value for value, suffix in enumerate(_LATIN_SUFFIXES, 2)}
_LATIN_VALUES[normalize_name("nonies")] = 9


def _list_values(series: str, count: int) -> dict[str, int]:
    return {normalize_name(format_numeral(series, value)): value for value in range(1, count + 1)}


_GREEK_VALUES, _ROMAN_VALUES = _list_values("greek", 89), _list_values("roman", 39)
_LETTER_VALUES = _list_values("latin", 26)


def compute_sort_key(name: str, first_name: str = "1") -> tuple[int, ...]:
    """Return a key that orders the normalized `name` within a list that starts with `first_name`."""
    values = _LETTER_VALUES
    if _ROMAN_VALUES.get(first_name) == 1:
        values = _ROMAN_VALUES
    key: list[int] = []
    for part in re.findall(r"\d{1,9}|[^\W\d]+", name):
        while part:
            length, value = _read_numeral(part, values)
            key.append(value)
            part, values = part[length:], _LETTER_VALUES
    return tuple(key)


def _read_numeral(text: str, letter_values: dict[str, int]) -> tuple[int, int]:
    """Return the length and the value of the longest numeral at the start of `text`."""
    if text.isdecimal():
        return len(text), int(text)
    for length in range(min(len(text), 16), 0, -1):
        if value := _LATIN_VALUES.get(text[:length]) or letter_values.get(text[:length]):
            return length, value
        if value := _GREEK_VALUES.get(text[:length]):
            return length, value
    return 1, ord(text[0])
