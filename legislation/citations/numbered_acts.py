"""Parses citations that consist of an act type and a number or date: "ν. 3601/2007", "loi du 22 juin 1963"."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from legislation.citations.act_numbers import parse_eu_act_id, parse_national_act_id
from legislation.citations.date_parser import DateParser
from legislation.citations.keywords import NOTE_MARK, get_keywords
from legislation.citations.lookahead import build_lookahead
from legislation.citations.model import MAX_LISTED_ACT_COUNT, Citation
from legislation.jurisdiction import Jurisdiction, load_jurisdictions
from legislation.language import Language
from legislation.language_jurisdictions import get_act_type_keywords, list_jurisdictions
from ontology.identifiers import ActId

# Up to this number, a regulation cited without "(EC)" may be one of the Church or of a national authority.
MAX_NATIONAL_ACT_NUMBER = 400
_MIN_YEAR_WITHOUT_SERIES = 1999
_TITLE_WINDOW_LENGTH = 400
_OTHER_ACT_OR_SENTENCE = re.compile(r"\d/\d+/|\) \d+/\d|[^\W\d]{4}\. |[;:]")
_SPACE = r"\s{0,3}"


def find_numbered_citations(text: str, language: Language) -> list[Citation]:
    """Return the citations by type and number or date in `text`, without their articles."""
    if not language.citations:
        return []
    return list(get_numbered_act_parser(language).find_citations(language.fold_text(text).replace("\n", " ")))


def list_act_type_patterns(language: Language) -> list[tuple[Jurisdiction, str, str]]:
    """Return (jurisdiction, act type, folded keyword pattern) for each act type that has a keyword in `language`."""
    # "règlement grand-ducal" must be tried before "règlement".
    return [
        (jurisdiction, name, language.fold_pattern(keyword))
        for jurisdiction in list_jurisdictions(language)
        for name, keyword in get_act_type_keywords(jurisdiction, language).items()
    ]


@cache
def compile_act_type_pattern(kind: str, language: Language) -> re.Pattern[str]:
    """Return a pattern that matches the keyword of the act type `kind` in folded text, also within a longer word."""
    return re.compile(next((pattern for _, name, pattern in list_act_type_patterns(language) if name == kind), "(?!)"))


class NumberedActParser:
    """The parser of one language. Use `get_numbered_act_parser`, which caches it."""

    def __init__(self, language: Language) -> None:
        keywords = get_keywords(language)
        self._act_types = list_act_type_patterns(language)
        eu = load_jurisdictions()["EU"]
        self._shared_kinds = {name for name, kind in eu.types.items() if language.code in kind.get("shared_in", ())}
        series = eu.series | language.eu_series
        self._early_series = re.compile(language.fold_pattern(series["early"]))
        any_series = rf"(?:{language.fold_pattern(series['recent'])}|{self._early_series.pattern})(?!\w)"
        self._date_parser = DateParser(language)
        self._shared_type = re.compile(language.citations.get("shared_types", "(?!)"))
        self._thousands_mark = re.compile(keywords["thousands_mark"])
        digits = rf"(?:\d{keywords['thousands_mark']}\d{{3}}|\d{{1,4}})"
        sign, comma_or_and = keywords["number_sign"], rf"(?:,? {keywords['and']} |, )"
        # The numbers that share the year of the number after them: "912 and " in "Nos. 912 and 913 of 2011".
        leading_numbers = rf"(?:\d{{1,4}}(?: ?\([^()]{{1,20}}\))?{comma_or_and}(?:{sign} ?)?){{0,12}}"
        self._number = re.compile(
            rf"{_SPACE}(?P<sign>{sign}{_SPACE})?"
            rf"(?:\(? ?(?P<series>{any_series})(?:[,/] ?{any_series}){{0,2}} ?[)/]?{_SPACE})?"
            rf"(?P<late_sign>{sign}{_SPACE})?"
            rf"(?P<leading>{leading_numbers})(?P<first>{digits})"
            rf"(?: ?/ ?(?P<date>\d\d?[-.]\d\d?[-.])?| {keywords['year_of']} (?=\d{{4}}(?!/)))"
            rf"(?P<second>{digits})"
            rf"(?![\d%]|[.,-]{{1,2}}\d{{1,2}}[.-]\d|(?<=[/ ]\d\d) {self._date_parser.month_pattern})"
            rf"(?:(?: ?/ ?| )(?P<late_series>{any_series})(?:, ?{any_series}){{0,2}})?"
        )
        connector = rf"(?: ?\([^()]{{1,40}}\))? {keywords['number_first']}"
        self._number_first = re.compile(rf"(?<![\w/.-]){self._number.pattern.removeprefix(_SPACE)}{connector}\Z")
        self._is_number_first = language.citations.get("number_order") == "before"
        self._listed_number = re.compile(
            rf"(?<![\w/.-]){self._number.pattern.removeprefix(_SPACE)}{comma_or_and}(?:{keywords['determiner']} )?\Z"
        )
        determiner = rf"(?:{keywords['determiner']} ?)?"
        partial_date = rf"(\d\d?)(?:[^\W\d]{{2}}|°)?(?: ({self._date_parser.month_pattern}))?"
        self._partial_date = re.compile(partial_date)
        self._date_and_number = re.compile(
            rf"(?: {keywords['qualifier']}){{0,3}},? ?(?:{sign} ?(?P<early>{leading_numbers}\d{{1,4}}),? )?{determiner}"
            rf"(?P<partial_dates>(?:{partial_date}{comma_or_and}{determiner}){{0,8}})"
            rf"(?:(?P<date>{self._date_parser.pattern})|(?(early)(?P<year>\d{{4}})(?![\d/])|(?!)))"
            rf"(?(early)|(?: ?,? ?(?:{keywords['plural_sign']} ?(?P<late_list>{leading_numbers})|{sign} ?)"
            rf"(?P<late>\d{{1,4}})(?![\d/]))?)"
        )
        self._list_continuation = re.compile(
            rf"(?:,| {keywords['and']}) (?:{keywords['determiner']} )?"
            rf"(?=\d{{2,4}}/\d{{1,4}}/{any_series})"
        )
        kinds = "|".join(f"({pattern})" for _, _, pattern in self._act_types)
        lookahead = build_lookahead(pattern for _, _, pattern in self._act_types)
        self._type_keyword = re.compile(rf"(?<![\w/]){lookahead}(?<!\b[^\W\d]\.)(?:{kinds})(?:(?<=\.)|(?![^\W\d]))")
        self._list_separator = re.compile(
            rf"{NOTE_MARK}(?: ?\([^()]{{1,40}}\))?(?: ?,? {keywords['and']} | ?,)"
            rf"(?P<determiner> ?{keywords['determiner']} )?"
        )

    def find_citations(self, text: str) -> Iterator[Citation]:
        """Yield the citations in the folded `text`, in order."""
        previous_end = end = 0
        while keyword := self._type_keyword.search(text, end):
            jurisdiction, kind, _ = self._act_types[(keyword.lastindex or 0) - 1]
            end = keyword.end()
            parse_list = self._parse_date_list if "date" in jurisdiction.citation_styles else self._parse_number_list
            acts = list(parse_list(text, end, jurisdiction, kind))
            if not acts and len(jurisdiction.citation_styles) > 1:
                acts = list(self._parse_number_list(text, end, jurisdiction, kind))
            if not acts and len(keyword[0]) > 5:
                yield from self._parse_number_before_keyword(keyword, previous_end, jurisdiction, kind)
            if acts:
                previous_end = end = acts[-1][1]
                yield Citation(keyword.start(), end, "number", tuple(dict.fromkeys(act for act, _ in acts)), kind)
                if jurisdiction.code == "EU":
                    for citation in self._find_list_continuation(text, end, jurisdiction, kind):
                        previous_end = end = citation.end
                        yield citation

    def _find_list_continuation(self, text: str, end: int, eu: Jurisdiction, kind: str) -> Iterator[Citation]:
        """Yield the list items that follow a title, as in "Directives 93/22/EEC of 10 May 1993 and 93/6/EEC"."""
        while separator := self._list_continuation.search(text, end, end + _TITLE_WINDOW_LENGTH):
            gap = text[end : separator.start()]
            acts = list(self._parse_number_list(text, separator.end(), eu, kind))
            if not acts or _OTHER_ACT_OR_SENTENCE.search(gap):
                return
            end = acts[-1][1]
            yield Citation(separator.end(), end, "number", tuple(dict.fromkeys(act for act, _ in acts)), kind)

    def _parse_number_before_keyword(
        self, keyword: re.Match[str], min_start: int, jurisdiction: Jurisdiction, kind: str
    ) -> Iterator[Citation]:
        """Parse a number that precedes `keyword`, as in "του υπ' αριθμ. 61/2009 προεδρικού διατάγματος"."""
        start = max(min_start, keyword.start() - 70)
        has_slash = "/" in keyword.string[start : keyword.start()]
        if has_slash and (number := self._number_first.search(keyword.string, start, keyword.start())):
            series = number["series"] or number["late_series"]
            if act := self._build_act_id(jurisdiction, kind, number, series):
                acts = [act]
                while self._is_number_first and (
                    previous := self._listed_number.search(
                        keyword.string, max(min_start, number.start() - 40), number.start()
                    )
                ):
                    series = previous["series"] or previous["late_series"]
                    if not (series and (act := self._build_act_id(jurisdiction, kind, previous, series))):
                        break
                    acts, number = [act, *acts[: MAX_LISTED_ACT_COUNT - 1]], previous
                start = number.start() if self._is_number_first else number.start("first")
                yield Citation(start, keyword.end(), "number", tuple(acts), kind)

    def _parse_number_list(
        self, text: str, offset: int, jurisdiction: Jurisdiction, kind: str
    ) -> Iterator[tuple[ActId, int]]:
        """Yield (identifier, end offset) for each act in the list of numbers that starts at `offset`."""
        series, has_determiner = None, False
        for index in range(MAX_LISTED_ACT_COUNT):
            if not (number := self._number.match(text, offset)):
                return
            item_series = number["series"] or number["late_series"]
            # "ν. 4030/2011 και της υπ' αριθμ. 299/16.1.2014 απόφασης" is not a list of laws.
            if index and not item_series and (has_determiner or number["date"]):
                return
            series = item_series or series
            if not (act := self._build_act_id(jurisdiction, kind, number, series)):
                return
            if number["leading"]:
                # In "ν. 10/1990, 5 και 6/1991", the numbers without a year may be those of articles.
                if index or str(act.number) != number["first"].lstrip("0"):
                    return
                yield from ((replace(act, number=value), number.end()) for value in _parse_numbers(number["leading"]))
            yield act, number.end()
            if not (separator := self._list_separator.match(text, number.end())):
                return
            offset, has_determiner = separator.end(), bool(separator["determiner"])

    def _parse_date_list(
        self, text: str, offset: int, jurisdiction: Jurisdiction, kind: str
    ) -> Iterator[tuple[ActId, int]]:
        """Yield (identifier, end offset) for each act in the list of dates that starts at `offset`.

        Luxembourg acts are cited by date only; Italian acts have a number too.
        """
        code, is_plural = jurisdiction.code or "", text[offset - 1] in "SX"
        for _ in range(MAX_LISTED_ACT_COUNT):
            if not (match := self._date_and_number.match(text, offset)):
                return
            date, number = self._date_parser.parse_date(match["date"] or ""), match["early"] or match["late"]
            if "number" in jurisdiction.citation_styles:
                year = str(date.year) if date else match["year"]
                numbers = _parse_numbers(f"{match['late_list'] or ''} {number}") if number and year else []
                acts = [parse_national_act_id(code, kind, str(value), year) for value in numbers]
            else:
                dates = [*self._complete_dates(match["partial_dates"], date), date] if date else []
                acts = [ActId(code, kind, day.year, day=f"{day:%m-%d}") for day in dates]
            if not any(acts):
                return
            yield from ((act, match.end()) for act in acts if act)
            # In "loi du 5 avril 1993 et du 8 mai", the second date may not be that of a law.
            if not (separator := self._list_separator.match(text, match.end())) or not (number or is_plural):
                return
            offset = separator.end()

    def _complete_dates(self, partial_dates: str, last_date: datetime.date) -> Iterator[datetime.date]:
        """Yield the `partial_dates`, such as "3 MARS ET 14 ET ", each with the month and year of the date after it."""
        dates, month = [], str(last_date.month)
        for day, month_name in reversed(self._partial_date.findall(partial_dates)):
            month = month_name or month
            dates.append(self._date_parser.parse_date(f"{day} {month} {last_date.year}"))
        return filter(None, reversed(dates))

    def _build_act_id(
        self, jurisdiction: Jurisdiction, kind: str, number: re.Match[str], series: str | None
    ) -> ActId | None:
        first, second = (self._thousands_mark.sub("", number[group]) for group in ("first", "second"))
        if jurisdiction.code != "EU":
            return parse_national_act_id(jurisdiction.code or "", kind, first, second)
        if not series and kind in self._shared_kinds and int(first) <= MAX_NATIONAL_ACT_NUMBER:
            return None
        # Without a series, only the year-first form "2016/679" distinguishes an EU act from a national one.
        if not series and self._shared_type.fullmatch(kind) and int(first) < _MIN_YEAR_WITHOUT_SERIES:
            return None
        has_number_sign = bool(number["sign"] or number["late_sign"])
        is_early_series = bool(self._early_series.fullmatch(series)) if series else None
        return parse_eu_act_id(kind, first, second, has_number_sign=has_number_sign, is_early_series=is_early_series)


def _parse_numbers(text: str) -> list[int]:
    """Return the non-zero numbers in `text` that are outside parentheses."""
    return [int(digits) for digits in re.findall(r"\([^()]*\)|(\d+)", text) if digits.strip("0")]


get_numbered_act_parser = cache(NumberedActParser)
