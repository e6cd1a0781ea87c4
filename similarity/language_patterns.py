"""The patterns of `legislation/languages/CODE/similarity.toml`, converted to match folded text."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

from legislation.language import Language
from legislation.language_data import read_language_data

NEVER_MATCHING_PATTERN = "(?!)"


@dataclass(frozen=True, eq=False)
class LanguagePatterns:
    """The field names are the TOML keys. The defaults, for a language without a file, recognize only digits."""

    other_part: str = NEVER_MATCHING_PATTERN
    annex: str = NEVER_MATCHING_PATTERN
    of_other_act: str = NEVER_MATCHING_PATTERN
    joiner: str = NEVER_MATCHING_PATTERN
    date_of_act: str = NEVER_MATCHING_PATTERN
    decimal_mark: str = ","
    number_joiner: str = NEVER_MATCHING_PATTERN
    unit_filler: str = NEVER_MATCHING_PATTERN
    state_duty: str = NEVER_MATCHING_PATTERN
    units: dict[str, str] = field(default_factory=lambda: {"%": "%", "EUR": "€|EUR"})
    numbers: dict[str, str] = field(default_factory=dict)
    exempt: dict[str, str] = field(default_factory=dict)
    topics: dict[str, str] = field(default_factory=dict)


@cache
def load_language_patterns(language: Language) -> LanguagePatterns:
    if not (data := read_language_data(language.code, "similarity")):
        return LanguagePatterns()
    patterns: dict[str, Any] = {
        name: language.fold_pattern(value)
        if isinstance(value, str)
        else {key: language.fold_pattern(pattern) for key, pattern in value.items()}
        for name, value in data.items()
        # `similarity.flags.cues` matches the cues as written.
        if name != "cues"
    }
    return LanguagePatterns(**patterns | {"decimal_mark": data["decimal_mark"]})
