"""Parses unit words, such as "Δήμος", which give the type of an administrative unit, and the names after them."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from legislation.text.normalization import fold_text
from linking.greek_names.normalization import GREEK_RULES, fold_greek_pattern, normalize_name

# The levels of Greek administrative units, from largest to smallest.
UNIT_TYPES = ("region", "regional unit", "municipality", "municipal unit", "community")
# The types that a name without a unit word can denote, in order of preference.
BARE_NAME_TYPES = ("country", "municipality", "regional unit", "region", "municipal unit", "community", "place")
QUALIFIERS = frozenset(fold_text(GREEK_RULES["qualifiers"], "el").split())

UNIT_WORD = re.compile(
    "(?<![\\w./])(?:" + "|".join(f"({fold_greek_pattern(rule['words'])})" for rule in GREEK_RULES["unit_words"]) + ")"
)
_FORMER = re.compile(rf"\b{fold_greek_pattern(GREEK_RULES['former'])} \Z")
# The span of a mention can omit the unit word, and a qualifier such as "Ανατ." after it.
_OMITTED_PREFIX = re.compile(
    rf"(?:\b{fold_greek_pattern(GREEK_RULES['former'])} )?(?:{UNIT_WORD.pattern} ?)?"
    rf"(?:(?<![\w.])(?P<qualifier>{'|'.join(sorted(QUALIFIERS))}) ?\.? ?(?<!\w))?\Z"
)
_PREFIX_WINDOW_LENGTH = 50


class PlacePhrase(NamedTuple):
    """A phrase such as "Δήμου Βέροιας".

    Attributes:
        types: The unit types that it can denote, in order of preference.
        name: The folded name, without the unit word.
        is_pre_reform: Whether it refers to a unit from before the administrative reform of 2011.
        fallback: An alternative parse, used if no unit of those types has the name.
    """

    types: tuple[str, ...]
    name: str
    is_pre_reform: bool = False
    fallback: PlacePhrase | None = None


def expand_mention(text: str, start: int, end: int) -> list[str]:
    """Return variants of the folded `text[start:end]` with the preceding words that may belong to it, longest first."""
    preceding_text = text[max(0, start - _PREFIX_WINDOW_LENGTH) : start]
    match = _OMITTED_PREFIX.search(fold_text(preceding_text, "el"))
    mention = fold_text(text[start:end], "el")
    if match and match["qualifier"]:
        is_name = not preceding_text[match.start("qualifier")].islower()
        return [match[0] + mention] * is_name + [match.string[match.start() : match.start("qualifier")] + mention]
    return [(match[0] if match else "") + mention]


def parse_place_phrases(folded: str, is_pre_reform: bool = False) -> Iterator[PlacePhrase]:
    """Yield a phrase for each name in `folded`, with the types that the unit word before it denotes."""
    rule: dict[str, Any] = {"types": BARE_NAME_TYPES}
    position, is_former = 0, is_pre_reform
    for word in [*UNIT_WORD.finditer(folded), None]:
        name = folded[position : word.start() if word else None].strip()
        next_rule = _get_rule(word) if word else {}
        if word and len(word[0]) == 2 and not name and position and next_rule["types"] != rule["types"]:
            # In "Δήμου Ν. Σμύρνης", "Ν." is part of the name and not a unit word.
            continue
        if normalize_name(name) or rule["types"] in ([], ["country"]):
            yield _create_phrase(rule, name, is_former)
        if word:
            rule, position = next_rule, word.end()
            is_former = is_pre_reform or bool(_FORMER.search(folded[: word.start()][-8:]))


def _create_phrase(rule: dict[str, Any], name: str, is_pre_reform: bool) -> PlacePhrase:
    fallback = PlacePhrase(BARE_NAME_TYPES, name, is_pre_reform) if "can_be_bare_name" in rule else None
    if first_word := rule.get("abbreviated_word"):
        fallback = PlacePhrase(BARE_NAME_TYPES, f"{fold_text(first_word, 'el')} {name}", is_pre_reform, fallback)
    types = rule.get("pre_reform_types", rule["types"]) if is_pre_reform else rule["types"]
    return PlacePhrase(tuple(types), name, is_pre_reform, fallback)


def _get_rule(word: re.Match[str]) -> dict[str, Any]:
    rule: dict[str, Any] = GREEK_RULES["unit_words"][(word.lastindex or 0) - 1]
    return rule


def get_unit_types(word: re.Match[str]) -> tuple[str, ...]:
    """Return the types that a match of `UNIT_WORD` can denote, in order of preference."""
    return tuple(_get_rule(word)["types"])


def split_label(label: str) -> tuple[str | None, str]:
    """Return the unit type that `label` starts with, or None, and the folded remainder."""
    folded = fold_text(label, "el")
    word = UNIT_WORD.match(folded)
    if word and len(word[0]) > 3 and (types := get_unit_types(word)) and types[0] in UNIT_TYPES:
        return types[0], folded[word.end() :].strip()
    return None, folded


def detect_label_unit_type(label: str) -> str | None:
    """Return the unit type of a `label` that consists of a unit word and a name, or None."""
    unit_type, remainder = split_label(label)
    return unit_type if remainder else None


def parse_unit_type(word: str) -> str | None:
    """Return the unit type if `word` is exactly a unit word, or None."""
    unit_type, remainder = split_label(word)
    return None if remainder else unit_type


def derive_place_keys(label: str) -> list[str]:
    """Return the normalized names in `label`, without its unit word. A name in parentheses is an alternative name."""
    name = split_label(label)[1] or label
    return [key for part in re.split(r"[()]", name) if (key := normalize_name(part))]
