"""Languages, loaded from the grammar files in `languages/`."""

import datetime
import re
from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any

from msgspec import Struct, convert, field

from legislation.errors import InputError, UsageError
from legislation.language_data import load_language_index, read_language_data
from legislation.language_schema import Months, StructureSchema
from legislation.lazy_mapping import LazyMapping
from legislation.text.normalization import fold_pattern, fold_text, split_folded_words

_DEFAULT_DATE = r"{day}[^\d\s]{0,2}\s+(?:day of )?{month}\s?,?\s+{year}"


class Language(Struct, frozen=True, eq=False, dict=True, forbid_unknown_fields=True):
    """The grammar of one language. docs/development/extending.md documents the TOML keys, which `name=` fixes."""

    code: str = field(name="code")
    name: str = field(name="name")
    stemmer: str = field(name="stemmer")
    authority_code: str = field(name="authority_code")
    stop_words: str = field(name="stop_words")
    months: Months = field(name="months")
    structure: dict[str, Any] = field(name="structure")
    citations: dict[str, str] = field(name="citations", default_factory=dict)
    transposition: dict[str, str] = field(name="transposition", default_factory=dict)
    # A pattern with the placeholders `{day}`, `{month}` and `{year}`.
    date_template: str = field(name="date", default="")
    ordinals: dict[str, int] = field(name="ordinals", default_factory=dict)
    # The keyword of each type of EU act, and the abbreviations of the `recent` and `early` series of their numbers.
    eu_act_keywords: dict[str, str] = field(name="cited", default_factory=dict)
    eu_series: dict[str, str] = field(name="series", default_factory=dict)
    act_noun_patterns: dict[str, str] = field(name="act_words", default_factory=dict)
    relations: dict[str, str] = field(name="relations", default_factory=dict)

    def fold_text(self, text: str) -> str:
        return fold_text(text, self.code)

    def fold_pattern(self, pattern: str) -> str:
        """Convert `pattern`, from a language or jurisdiction file, to a group that matches folded text."""
        return f"(?:{fold_pattern(pattern, self.code)})"

    @cached_property
    def folded_citations(self) -> dict[str, str]:
        return {name: self.fold_pattern(pattern) for name, pattern in self.citations.items()}

    @cached_property
    def folded_stop_words(self) -> frozenset[str]:
        return frozenset(split_folded_words(self.stop_words, self.code))

    def find_dates(self, text: str) -> list[datetime.date]:
        """Return the valid dates in `text` that are written with a month name."""
        dates = []
        for match in self.date_pattern.finditer(self.fold_text(text)):
            day, month, year = match.group("day", "month", "year")
            try:
                dates.append(datetime.date(int(year), self._folded_months.index(month) + 1, int(day)))
            except ValueError:
                continue
        return dates

    @cached_property
    def _folded_months(self) -> list[str]:
        return [self.fold_text(month) for month in self.months]

    @cached_property
    def date_pattern(self) -> re.Pattern[str]:
        """The pattern of a date with a month name in folded text."""
        months = "|".join(sorted(self._folded_months, key=len, reverse=True))
        pattern = self.fold_pattern(self.date_template or _DEFAULT_DATE)
        for name, group in (("day", r"\d\d?"), ("month", months), ("year", r"\d{4}")):
            pattern = pattern.replace(self.fold_text(f"{{{name}}}"), f"(?P<{name}>{group})")
        return re.compile(rf"(?<!\d){pattern}")


@cache
def load_languages() -> Mapping[str, Language]:
    """Return every language by code. A language's files are read when it is first accessed."""
    return LazyMapping(load_language_index(), _read_language)


def _read_language(code: str) -> Language:
    tables = read_language_data(code, "grammar") | read_language_data(code, "citations")
    convert(tables["structure"], StructureSchema)
    return convert({**tables, "code": code}, Language)


def normalize_language_code(language_tag: str) -> str:
    """Return the primary subtag in lower case: "el" for "el", "EL" or "el-GR"."""
    return re.split("[-_]", language_tag.strip().lower())[0]


def get_supported_language(code: str) -> Language:
    """Return the language for a code such as "el", "EL" or "el-GR". Raise `UsageError` if it has no grammar file."""
    try:
        return load_languages()[normalize_language_code(code)]
    except KeyError as error:
        known_codes = ", ".join(load_languages())
        raise UsageError(f"unknown language {code!r}; use one of {known_codes}") from error


@cache
def get_official_language(code: str) -> Language:
    """Return the official EU language for a code such as "el", "ell" or "el-GR", from a file or a stored act."""
    subtag = normalize_language_code(code)
    for iso_code, aliases in load_language_index().items():
        if subtag in (iso_code, *aliases):
            return load_languages()[iso_code]
    raise InputError(f"its language, {code!r}, is not an official language of the EU")
