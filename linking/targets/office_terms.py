"""Reads a person's terms of office as the English DBpedia, the Greek DBpedia and Wikidata publish them."""

import calendar
import datetime
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from linking.targets.target import Target
from linking.targets.vocabularies import (
    DEATH_DATE_PROPERTIES,
    DEPRECATED_RANK,
    OFFICE_PROPERTIES,
    RANK,
    TERM_END_PROPERTIES,
    TERM_PERIOD,
    TERM_START_PROPERTIES,
    WIKIDATA_POSITION,
)


class OfficeTerm(NamedTuple):
    """A term of office. `start` and `end` are None if they are unknown."""

    office: str
    start: datetime.date | None
    end: datetime.date | None


def read_office_terms(person: Target, get_resource: Callable[[str], Target]) -> list[OfficeTerm]:
    """Return the terms of office of `person`. A term without an end date ends with the person's death."""
    terms = [term for iri in person.get_values(TERM_PERIOD) for term in _read_terms(get_resource(iri), get_resource)]
    # A statement without dates does not imply that the person still holds the position.
    terms += [
        term
        for statement in map(get_resource, person.get_values(WIKIDATA_POSITION))
        if DEPRECATED_RANK not in statement.get_values(RANK)
        for term in _read_terms(statement, get_resource)
        if term.start or term.end
    ]
    # The Greek DBpedia has no resource for a term: the offices and their dates are properties of the person.
    terms = terms or [term for term in _read_terms(person, get_resource) if term.start or term.end]
    death_date = max(_parse_dates(person.get_values(*DEATH_DATE_PROPERTIES), is_end=True), default=None)
    return [term._replace(end=term.end or death_date) for term in terms]


def _read_terms(resource: Target, get_resource: Callable[[str], Target]) -> list[OfficeTerm]:
    """Return a term for each office of `resource`. Its dates are not paired with offices, so each term spans all."""
    starts = list(_parse_dates(resource.get_values(*TERM_START_PROPERTIES), is_end=False))
    ends = list(_parse_dates(resource.get_values(*TERM_END_PROPERTIES), is_end=True))
    end = max(ends, default=None)
    is_ongoing = end is not None and any(start > end for start in starts)
    offices = [
        next((label.value for label in get_resource(value).labels), value)
        for value in resource.get_values(*OFFICE_PROPERTIES)
    ]
    return [OfficeTerm(office, min(starts, default=None), None if is_ongoing else end) for office in offices or [""]]


def _parse_dates(values: list[str], *, is_end: bool) -> Iterator[datetime.date]:
    """Yield the valid dates in `values`. A year or a month gives its last day if `is_end`, and else its first."""
    for value in values:
        if match := re.match(r"(\d{4})(?:-(\d\d)(?!:))?(?:-(\d\d)(?!:))?", value):
            year, month = int(match[1]), int(match[2] or (12 if is_end else 1))
            try:
                yield datetime.date(
                    year, month, int(match[3] or (calendar.monthrange(year, month)[1] if is_end else 1))
                )
            except ValueError:
                continue
