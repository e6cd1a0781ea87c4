"""Parses the citations of a state whose jurisdiction file lists their `forms`, such as "Ley 40/2010, de 3 de mayo"."""

import datetime
import re
from collections.abc import Iterator
from functools import cache

from legislation.citations.model import Citation
from legislation.jurisdiction import Jurisdiction, get_jurisdiction
from legislation.language import Language
from legislation.language_jurisdictions import list_jurisdictions
from legislation.text.normalization import to_search_key
from ontology.identifiers import ActId

_PLACEHOLDERS = {
    "date": r"{day} {month} (?P<year>\d{4})",
    "day": r"(?P<day>\d\d?)(?:er|\.?[º°]|\.)?",
    "month": r"(?P<month>[^\W\d]{3,12})",
}


def select_national_jurisdiction(language: Language, code: str | None) -> Jurisdiction | None:
    """Return the state whose `forms` apply to a text in `language` from the jurisdiction `code`, if any.

    Without a `code`, the state must be the only one that legislates in `language`.
    """
    states = [get_jurisdiction(code)] if code else list_jurisdictions(language)[:-1]
    return states[0] if len(states) == 1 and _compile_forms(states[0], language) else None


def find_national_citations(text: str, language: Language, jurisdiction: Jurisdiction) -> Iterator[Citation]:
    """Yield the citations in `text`, which must not be folded. They are grouped by form, and can overlap."""
    text = text.replace("\n", " ")
    for kind, pattern in _compile_forms(jurisdiction, language):
        for match in pattern.finditer(text):
            groups = {name: value for name, value in match.groupdict().items() if value}
            if "title" in groups:
                yield Citation(*match.span(), "title", name=format_title_key(jurisdiction, groups["title"]))
            elif act := _build_act_id(jurisdiction.code or "", kind, groups, language):
                yield Citation(*match.span(), "number", (act,), kind)
            elif "gazette_year" not in groups:
                yield Citation(*match.span(), "number", (), kind)


def format_title_key(jurisdiction: Jurisdiction, title: str) -> str:
    """Return the name under which the act with the short `title` is looked up."""
    return f"{jurisdiction.code} {to_search_key(title)}"


def _build_act_id(code: str, kind: str, groups: dict[str, str], language: Language) -> ActId | None:
    """Return the identifier in the `groups` of a form, or None if they are incomplete or the date is invalid."""
    if "year" not in groups or "other_legislature" in groups:
        return None
    year, number, day = int(groups["year"]), int(groups.get("number", 0)), ""
    year += 1900 * (year < 100)
    if "month" in groups:
        months = [language.fold_text(month) for month in language.months]
        try:
            date = datetime.date(year, months.index(language.fold_text(groups["month"])) + 1, int(groups["day"]))
        except ValueError:
            return None
        day = f"{date:%m-%d}"
    # A gazette of a later year has a consolidated text of the act, under another number.
    gazette_year = int(groups.get("gazette_year", year))
    if gazette_year not in (year, year + day.startswith("12")):
        return None
    return ActId(code, kind, gazette_year, number, day, groups.get("page", "")) if number or day else None


@cache
def _compile_forms(jurisdiction: Jurisdiction, language: Language) -> list[tuple[str, re.Pattern[str]]]:
    forms = []
    for kind, table in jurisdiction.types.items():
        for form in table.get("forms", {}).get(language.code, ()):
            pattern = form
            for placeholder, replacement in (jurisdiction.form_fragments | _PLACEHOLDERS).items():
                pattern = pattern.replace(f"{{{placeholder}}}", replacement)
            forms.append((kind, re.compile(rf"(?<![\w-])(?:{pattern})(?!\w)", re.IGNORECASE)))
    return forms
