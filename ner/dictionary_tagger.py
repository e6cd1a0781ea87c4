"""Finds countries and EU bodies by dictionary lookup, in the languages whose `entities.toml` lists them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from legislation.language_data import read_language_data
from legislation.text.normalization import fold_text
from ner.tags import Span

_TYPES_BY_SECTION = {"countries": "gpe", "bodies": "organization", "neither": None}
_WORD_SEPARATOR = re.compile(r"[\s-]+")


def find_dictionary_entities(text: str, language: str) -> list[Span]:
    """Return the dictionary entries in `text`. If several start at the same word, keep the longest."""
    if not (compiled := _compile_dictionary(language)):
        return []
    pattern, types = compiled
    return [
        Span(*match.span(), entity_type)
        for match in pattern.finditer(fold_text(text))
        # Require an initial capital: "turkey" is not a country.
        if (entity_type := types[_normalize_separators(match[1])]) and text[match.start(1)].isupper()
    ]


@cache
def _compile_dictionary(language: str) -> tuple[re.Pattern[str], dict[str, str | None]] | None:
    dictionary = read_language_data(language, "entities")
    if "countries" not in dictionary:
        return None
    names = {key: list(map(_normalize_separators, fold_text(value).split(","))) for key, value in dictionary.items()}
    types = {name: entity_type for section, entity_type in _TYPES_BY_SECTION.items() for name in names[section]}
    state_form = _build_trie_pattern(names["forms_of_state"]) or "(?!)"
    return re.compile(rf"\b(?:{state_form}\s*)?\b({_build_trie_pattern(types)})\b"), types


def _normalize_separators(folded_name: str) -> str:
    return _WORD_SEPARATOR.sub(" ", folded_name).strip()


def _build_trie_pattern(names: Iterable[str]) -> str:
    """Build a regular expression that tests each common prefix once and prefers the longest name."""
    suffixes_by_letter = defaultdict(list)
    for name in names:
        suffixes_by_letter[name[:1]].append(name[1:])
    alternatives = [
        (r"[\s-]{1,4}" if letter == " " else re.escape(letter)) + _build_trie_pattern(suffixes)
        for letter, suffixes in suffixes_by_letter.items()
        if letter
    ]
    if "" in suffixes_by_letter:
        alternatives.append("")
    return alternatives[0] if len(alternatives) == 1 else f"(?:{'|'.join(alternatives)})"
