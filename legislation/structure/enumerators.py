"""Parses and formats the enumerators of points: (a), α), στ΄, ii., 3°, (aa), a-bis)."""

import re
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from legislation.article_numbers import LATIN_SUFFIX

_NUMERAL = rf"(?:\d{{1,3}}[A-Za-z]{{0,2}}|[ivx]{{1,6}}|[IVX]{{1,6}}|[a-z]{{1,2}}|[A-Z]|[α-ω]{{1,4}}|[Α-Ω]|ΣΤ|[а-я]{{1,2}})(?:[ -]?{LATIN_SUFFIX})?"  # noqa: E501
# Normattiva wraps amended wording in double brackets.
ENUMERATOR = rf"(?:\(\( ?)?(?:\({_NUMERAL}[΄’']?\)|{_NUMERAL}(?:[΄’']?\)|°|[΄’']?\.(?![\w.])))"

_GREEK_UNITS = ["", "α", "β", "γ", "δ", "ε", "στ", "ζ", "η", "θ"]
_GREEK = [tens + unit for tens in ("", *"ικλμνξοπ") for unit in _GREEK_UNITS][1:]
_ROMAN_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_SERIES = {
    "latin": [*ascii_lowercase, *(letter * 2 for letter in ascii_lowercase)],
    "roman": ["x" * tens + unit for tens in range(4) for unit in _ROMAN_UNITS][1:],
    "cyrillic": [*"абвгдежзиклмнопрстуфхцчшщюя"],
    "cyrillic twice": [letter * 2 for letter in "абвгдежзиклмн"],
    "greek": _GREEK,
    "greek twice": [numeral * 2 for numeral in _GREEK],
    **{f"under {first}": [first + numeral for numeral in _GREEK] for first in _GREEK[:9]},
}
_SERIES_VALUES = {name: {item: value for value, item in enumerate(items, 1)} for name, items in _SERIES.items()}
_ENUMERATOR_PARTS = re.compile(rf"(?:\(\( ?)?(\(?)(\d+|[^\W\d]+?)([ -]?{LATIN_SUFFIX}|(?<=\d)[^\W\d]+|)\W*?(.)")


class EnumeratorValue(NamedTuple):
    """One interpretation of an enumerator. All items of one list have the same `style`."""

    style: str
    value: int
    is_inserted: bool = False


@lru_cache(maxsize=4096)
def parse_enumerator(enumerator: str) -> tuple[EnumeratorValue, ...]:
    """Return every possible interpretation of `enumerator`.

    >>> [(style, value) for style, value, _ in parse_enumerator("(i)")]
    [('latin )', 9), ('roman )', 1)]
    """
    if not (match := _ENUMERATOR_PARTS.fullmatch(enumerator)):
        return ()
    _, numeral, suffix, delimiter = match.groups()
    if numeral.isdigit():
        return (EnumeratorValue(f"digits {delimiter}", int(numeral), bool(suffix)),)
    case = " capitals" if numeral.isupper() else ""
    interpretations = [
        EnumeratorValue(f"{name}{case} {delimiter}", values[numeral.lower()], bool(suffix))
        for name, values in _SERIES_VALUES.items()
        if numeral.lower() in values
    ]
    if len(numeral) == 2 and numeral.isascii() and numeral.islower() and numeral not in _SERIES_VALUES["roman"]:
        value = _SERIES_VALUES["latin"][numeral[0]]
        interpretations.append(EnumeratorValue(f"latin {delimiter}", value, is_inserted=True))
    return tuple(interpretations)


def format_numeral(series: str, value: int) -> str:
    """Return `value` as a numeral of `series`, which is "latin", "roman" or "greek".

    Return decimal digits if `series` is unknown or has no numeral for `value`.
    """
    items = _SERIES.get(series, [])
    return items[value - 1] if 0 < value <= len(items) else str(value)
