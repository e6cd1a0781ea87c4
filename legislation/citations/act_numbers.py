"""Determines which part is the year and which the number in "3601/2007", "95/46" and "No 575/2013"."""

from dataclasses import replace

from legislation.jurisdiction import get_jurisdiction
from ontology.identifiers import ActId

_MAX_YEAR = 2049
_MIN_EU_YEAR = 1952
_YEAR_FIRST_SINCE = 2015
MAX_TWO_DIGIT_YEAR = 29
# Before 2015, no decision of the year-first series had a higher number.
_MAX_YEAR_FIRST_DECISION_NUMBER = 1030


def parse_national_act_id(jurisdiction: str, kind: str, number: str, year: str) -> ActId | None:
    """Return the identifier of the national act cited as `number`/`year`, or None if either is out of range."""
    full_year = int(year)
    if len(year) == 2:
        full_year += 2000 if _can_be_recent(jurisdiction, kind, int(number), int(year)) else 1900
    if not 1830 <= full_year <= _MAX_YEAR or not int(number):
        return None
    return ActId(jurisdiction, kind, full_year, int(number))


def _can_be_recent(jurisdiction: str, kind: str, number: int, short_year: int) -> bool:
    """Return whether an act of type `kind` can have `number` in the year 2000 + `short_year`."""
    limits = get_jurisdiction(jurisdiction).types[kind].get("numbers_since_2000", {})
    min_number: int = limits.get("min", 0) + limits.get("min_increase", 0) * short_year
    return short_year <= MAX_TWO_DIGIT_YEAR and min_number <= number <= limits.get("max", number)


def parse_eu_act_id(
    kind: str, first: str, second: str, *, has_number_sign: bool, is_early_series: bool | None
) -> ActId | None:
    """Return the identifier of the EU act cited as `first`/`second`, or None if they identify none.

    `has_number_sign` is true if "No" precedes the numbers. `is_early_series` is true for the series EEC and EC, and
    None if the citation has no series.
    """
    first_as_year, second_as_year = _parse_eu_year(first), _parse_eu_year(second)
    is_recent = (first_as_year or 0) >= _YEAR_FIRST_SINCE and len(first) == 4 and not is_early_series
    if kind == "reg":
        is_number_first = not is_recent or (has_number_sign and len(second) == 4 and second_as_year is not None)
    elif kind == "dec":
        if is_early_series is None:
            return None
        is_number_first = has_number_sign and not is_recent and len(second) == 4
    else:
        is_number_first = len(first) == 2 and len(second) == 4 and (second_as_year or 0) > 1998
    candidates = [(first_as_year, int(second)), (second_as_year, int(first))]
    for year, number in reversed(candidates) if is_number_first else candidates:
        if year and number:
            act = ActId("EU", kind, year, number)
            is_printed_number_first = (year, number) != candidates[0]
            return _separate_decision_series(act, is_printed_number_first, has_number_sign) if kind == "dec" else act
    return None


def _separate_decision_series(act: ActId, is_number_first: bool, has_number_sign: bool) -> ActId:
    """Return `act`, with its printed number as `name` if its CELEX number may belong to another decision.

    Before 2015, "No 243/2012/EU" and "2012/243/EU" were numbered in separate series, and only one of the two has the
    CELEX number 32012D0243. That is the year-first decision, unless the jurisdiction file lists the other.
    """
    if act.year >= _YEAR_FIRST_SINCE or act.number > _MAX_YEAR_FIRST_DECISION_NUMBER:
        return act
    if f"{act.number}/{act.year}" in get_jurisdiction("EU").types["dec"]["number_first"].split():
        return act if is_number_first else replace(act, name=f"{act.year}-{act.number}")
    return replace(act, name=f"{act.number}-{act.year}") if is_number_first and has_number_sign else act


def _parse_eu_year(digits: str) -> int | None:
    year = int(digits)
    if len(digits) == 2:
        year += 2000 if year < _YEAR_FIRST_SINCE - 2000 else 1900
    return year if _MIN_EU_YEAR <= year <= _MAX_YEAR else None
