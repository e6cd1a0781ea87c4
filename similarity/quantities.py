"""Extract time limits, amounts and numbers from a text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Literal

from legislation.language import Language
from similarity.cross_references import find_reference_spans
from similarity.language_patterns import NEVER_MATCHING_PATTERN, load_language_patterns

type QuantityKind = Literal["time limit", "amount", "number"]

# Each time unit as (factor, base unit). Time limits are compared in their base unit.
_TIME_UNITS = {
    "hour": (1, "hour"),
    "day": (24, "hour"),
    "week": (168, "hour"),
    "working day": (1, "working day"),
    "month": (1, "month"),
    "year": (12, "month"),
}
_DIGITS = r"\d{1,3}(?:[ .,]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)?"
_PART_NUMBER = r"\(?\d{1,4}[^\W\d]{0,6}\)?(?:-\d+)?(?: ?\(\w{1,4}\))*"
# Act numbers, enumerators and footnote markers.
_NON_QUANTITY = re.compile(r"(?<!\d)\d+(?: ?/ ?\w+)+|^\W{0,2}\d{1,3}(?:\.\d+)*\w{0,3}[.)°]|\[\d+\]", re.MULTILINE)
_YEAR_RANGE = range(1900, 2100)


@dataclass(frozen=True, slots=True)
class Quantity:
    """A quantity in a text. Equality ignores position and spelling, so "one year" equals "12 months"."""

    kind: QuantityKind
    value: float
    unit: str
    start: int = field(compare=False)
    end: int = field(compare=False)
    text: str = field(compare=False)


@lru_cache(maxsize=1024)
def extract_quantities(text: str, language: Language) -> tuple[Quantity, ...]:
    """Return the quantities in `text` in order, except the numbers and dates that identify acts and their parts."""
    return tuple(sorted(_get_parser(language).parse_quantities(text), key=lambda quantity: quantity.start))


class _QuantityParser:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._patterns = patterns = load_language_patterns(language)
        # In descending order, so that "sixteen" is tried before "six".
        self._word_values = [int(value) for value in reversed(patterns.numbers)]
        spellings = list(reversed(patterns.numbers.values())) or [NEVER_MATCHING_PATTERN]
        self._number_word = re.compile("|".join(f"({spelling})" for spelling in spellings))
        word, unit = f"(?:{'|'.join(spellings)})", "|".join(patterns.units.values())
        currency = "|".join(pattern for name, pattern in patterns.units.items() if name.isupper())
        multiplier, one_or_eleven = (
            "|".join(pattern for value, pattern in patterns.numbers.items() if int(value) in values)
            or NEVER_MATCHING_PATTERN
            for values in (range(100, 10**10), (1, 11))
        )
        # "A hundred and six" and "vingt et un" are single numbers, but "two and six" is two numbers.
        joiner = rf"[ -]{patterns.number_joiner}[ -]"
        spelled = rf"(?:(?:{multiplier}){joiner}|{word}(?:[ -]?|{joiner}(?={one_or_eleven}))){{0,12}}{word}"
        self._quantity = re.compile(
            rf"(?<![\w/])(?<!\d[.,-])(?:(?P<before>{currency}) ?)?"
            rf"(?:(?P<digits>{_DIGITS})(?: (?P<scale>{word}))?|(?P<spelled>{spelled}))"
            rf"(?: ?\((?:(?P<repeated>{_DIGITS}) ?(?P<inner>{unit})?|{spelled})\))?"
            rf"(?:[ -]?(?:{patterns.unit_filler} ?)?(?P<after>{unit}))?(?!\w)"
        )
        months = "|".join(map(language.fold_text, language.months)) or NEVER_MATCHING_PATTERN
        day_and_month = rf"(?<!\d)\d\d?[^\d\s]{{0,3}}\s+(?:{months})(?:,?\s+\d{{4}})?"
        self._date = re.compile(f"{language.date_pattern.pattern}|{day_and_month}")
        # Numbered parts other than articles and paragraphs, such as "Annexes 1 and 2" or "p. 31".
        self._numbered_part = re.compile(
            rf"(?<!\w){patterns.other_part} ?{_PART_NUMBER}(?:(?:, ?| {patterns.joiner} ){_PART_NUMBER})*"
        )

    def parse_quantities(self, text: str) -> Iterator[Quantity]:
        folded_text = self._language.fold_text(text)
        excluded_spans = [match.span() for match in _NON_QUANTITY.finditer(folded_text)]
        for match in self._date.finditer(folded_text):
            start, end = match.span()
            excluded_spans.append((start, end))
            is_act_date = re.search(self._patterns.date_of_act, folded_text[max(0, start - 30) : start])
            for date in () if is_act_date else self._language.find_dates(text[start:end]):
                yield Quantity("time limit", date.toordinal(), "date", start, end, text[start:end])
        reference_spans = None
        for match in self._quantity.finditer(folded_text):
            start, end = match.span()
            if _has_overlap(start, end, excluded_spans):
                continue
            unit = self._parse_unit(match["before"] or match["after"] or match["inner"] or "")
            value = self._parse_value(match)
            if unit in _TIME_UNITS:
                factor, base_unit = _TIME_UNITS[unit]
                yield Quantity("time limit", value * factor, base_unit, start, end, text[start:end])
            elif unit:
                yield Quantity("amount", value, unit, start, end, text[start:end])
            elif _is_count(match, value):
                # Only a unitless number can be part of a reference: in "Article 5, 30 days", the list has ended.
                if reference_spans is None:
                    reference_spans = [part.span() for part in self._numbered_part.finditer(folded_text)]
                    reference_spans += find_reference_spans(folded_text, self._language)
                if not _has_overlap(start, end, reference_spans):
                    yield Quantity("number", value, "", start, end, text[start:end])

    def _parse_unit(self, text: str) -> str:
        return next((name for name, pattern in self._patterns.units.items() if re.fullmatch(pattern, text)), "")

    def _parse_value(self, match: re.Match[str]) -> float:
        if digits := match["digits"] or match["repeated"]:
            scale = self._parse_number_words(match, "scale") if match["scale"] else 1
            return round(self._parse_digits(digits) * (scale if scale >= 1000 else 1), 6)
        return self._parse_number_words(match, "spelled")

    def _parse_digits(self, digits: str) -> float:
        # Acts mix both decimal marks. The language's mark decides only if exactly three digits follow the last one.
        match = re.fullmatch(r"(.*?)(?:([.,])(\d+))?", digits.replace(" ", ""))
        prefix, mark, last_group = match.groups("") if match else (digits, "", "")
        is_decimal = len(last_group) != 3 or prefix == "0" or mark == self._patterns.decimal_mark
        is_decimal = is_decimal and not (mark and mark in prefix)
        return float(re.sub(r"\D", "", prefix) + ("." if is_decimal else "") + last_group)

    def _parse_number_words(self, match: re.Match[str], group: str) -> float:
        total = subtotal = 0
        for word in self._number_word.finditer(match.string, match.start(group), match.end()):
            if word.start() >= match.end(group):
                break
            value = self._word_values[(word.lastindex or 1) - 1]
            if value >= 1000:
                total, subtotal = total + (subtotal or 1) * value, 0
            else:
                subtotal = (subtotal or 1) * 100 if value == 100 else subtotal + value
        return total + subtotal


_get_parser = cache(_QuantityParser)


def _has_overlap(start: int, end: int, spans: list[tuple[int, int]]) -> bool:
    return any(span_start < end and start < span_end for span_start, span_end in spans)


def _is_count(match: re.Match[str], value: float) -> bool:
    """Return False for the indefinite article, a year, or an enumerator such as "(2)"."""
    is_enumerator = match.string.startswith(")", match.end())
    return not (is_enumerator or value in _YEAR_RANGE or (value == 1 and match["spelled"]))
