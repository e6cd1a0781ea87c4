"""Parsers for dates in user input and in publishers' metadata."""

import datetime
import re
from contextlib import suppress
from functools import lru_cache

from legislation.errors import InputError
from legislation.language import load_languages

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ].*)?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})")


@lru_cache(maxsize=10_000)
def parse_date(text: str) -> datetime.date:
    """Parse a date in any supported notation. Raise `InputError` if `text` is invalid or ambiguous.

    >>> {str(parse_date(text)) for text in ("2014/5/31", "31.05.2014", "5/31/2014", "31 Μαΐου 2014")}
    {'2014-05-31'}
    """
    dates: set[datetime.date] = set()
    candidates = []
    if match := _YEAR_FIRST.fullmatch(text.strip()):
        candidates = [match.group(1, 2, 3)]
    elif match := _YEAR_LAST.fullmatch(text.strip()):
        candidates = [match.group(3, 2, 1), match.group(3, 1, 2)]
    else:
        dates = {date for language in load_languages().values() for date in language.find_dates(text)}
    for year_month_day in candidates:
        with suppress(ValueError):
            dates.add(datetime.date(*map(int, year_month_day)))
    if len(dates) != 1:
        reason = "can be read in two ways" if dates else "cannot be read"
        raise InputError(f"the date {text!r} {reason}; write it as 2014-05-31")
    return dates.pop()


def parse_iso_date(text: str | None) -> datetime.date | None:
    """Parse "20140505" or "2014-05-05". Return None for invalid text and the placeholder years 0000 and 2999."""
    with suppress(ValueError):
        date = datetime.date.fromisoformat((text or "").strip())
        return date if 1000 < date.year < 2900 else None
    return None
