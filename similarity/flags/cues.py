"""Find the cues in a text: the words that the table `cues` of a language's `similarity.toml` lists."""

import re
from functools import cache
from typing import Literal, NamedTuple, cast, get_args

from legislation.language import Language
from legislation.language_data import read_language_data

# If two patterns match at one offset, the earlier kind takes precedence.
CueKind = Literal[
    "state_option",
    "state_frame",
    "neutral",
    "permission",
    "obligation",
    "negation",
    "conjunction",
    "disjunction",
    "condition",
    "implicit_negation",
]

# Cues are not matched on folded text, where "ou" equals "où", "e" equals "è", and "ή" equals "η".
_PUNCTUATION_VARIANTS = str.maketrans(
    dict.fromkeys("‘’ʼ`´", "'") | dict.fromkeys("“”„", '"') | dict.fromkeys("\t\u00a0\u2009\u202f", " ")
)


class Cue(NamedTuple):
    kind: CueKind
    start: int
    end: int


def has_cues(language: Language) -> bool:
    return bool(_load_cue_patterns(language))


def find_cues(text: str, language: Language) -> list[Cue]:
    """Return the cues of `text` in order. They do not overlap."""
    matches = _compile_cue_pattern(language, get_args(CueKind)).finditer(text.translate(_PUNCTUATION_VARIANTS))
    return [Cue(cast(CueKind, match.lastgroup), *match.span()) for match in matches]


def contains_cue(text: str, language: Language, *kinds: CueKind | Literal["definition", "option_condition"]) -> bool:
    """Return whether the pattern of one of `kinds` matches in `text`, regardless of the precedence of other kinds."""
    return bool(_compile_cue_pattern(language, kinds).search(text.translate(_PUNCTUATION_VARIANTS)))


@cache
def _load_cue_patterns(language: Language) -> dict[str, str]:
    return dict(read_language_data(language.code, "similarity").get("cues", {}))


@cache
def _compile_cue_pattern(language: Language, kinds: tuple[str, ...]) -> re.Pattern[str]:
    patterns = _load_cue_patterns(language)
    alternatives = "|".join(f"(?P<{kind}>{patterns[kind]})" for kind in kinds if patterns.get(kind)) or "(?!)"
    boundary = r"(?:(?<!\w)|(?!\w))"
    return re.compile(f"{boundary}(?:{alternatives}){boundary}", re.IGNORECASE)
