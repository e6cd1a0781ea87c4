"""Parses the dates in citations, in folded text: "1ER AOUT 2018", "18.7.2015", "12-7-12"."""

import datetime
import re
from contextlib import suppress

from legislation.citations.act_numbers import MAX_TWO_DIGIT_YEAR
from legislation.language import Language


class DateParser:
    """The date parser of one language. `pattern` matches a whole date, and `month_pattern` a month name."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._months = [language.fold_text(month) for month in language.months]
        # The first four letters identify a month, so abbreviations match too.
        self.month_pattern = rf"(?:{'|'.join(month[:4] for month in self._months)})[^\W\d]{{0,8}}\.?"
        own_form = re.sub(r"\?P<\w+>", "?:", language.date_pattern.pattern) + "|" if language.date_template else ""
        self.pattern = (
            rf"(?:{own_form}\d\d? ?(?:[^\W\d]{{1,2}}|°)? ?{self.month_pattern},? ?\d{{4}}(?:-[IVX]{{1,5}})?"
            r"|\d\d? ?[-./] ?\d\d? ?[-./] ?(?:\d{4}|\d\d))(?!\d)"
        )

    def parse_date(self, folded_text: str) -> datetime.date | None:
        """Return the date in `folded_text`, or None if it is incomplete or invalid."""
        if self._language.date_template and self._language.date_pattern.search(folded_text):
            return next(iter(self._language.find_dates(folded_text)), None)
        numbers = [int(number) for number in re.findall(r"\d+", folded_text)]
        if month_name := re.search(self.month_pattern, folded_text):
            months = (number for number, month in enumerate(self._months, 1) if month_name[0].startswith(month[:4]))
            numbers.insert(1, next(months))
        with suppress(ValueError):
            day, month, year = numbers
            century = 0 if year > 99 else 2000 if year <= MAX_TWO_DIGIT_YEAR else 1900
            return datetime.date(century + year, month, day)
        return None
