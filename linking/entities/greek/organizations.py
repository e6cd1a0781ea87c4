"""Normalizes organization names, so that mentions of the same organization have the same key."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from legislation.model import Mention
from legislation.text.normalization import fold_text, split_folded_words, to_search_key
from linking.greek_names.normalization import normalize_name

# Matches "Ι.Κ.Α.", "ΕΛ.ΣΤΑΤ." and "Υπ.Π.Ε.Κ.Α", but not "Υπ. Οικονομικών".
_DOTTED_ACRONYM = re.compile(r"\b(?:[^\W\d]{1,5}\.){1,9}[^\W\d]{1,5}\b|\b(?:[^\W\d]\. ){2,9}[^\W\d]\b")
_MINISTRY = re.compile(r"^ΥΠ\. (?=\w{4})")
_LEGAL_FORM = re.compile(r"(?<=\w) (?:ΑΕ|ΕΠΕ)$")
_ACRONYM = r"[Α-ΩA-Z][Α-ΩA-Zα-ω.]{1,16}[Α-ΩA-Z]\.?"
_FOLLOWING_ACRONYM = re.compile(rf"»? ?\((?:εφεξής:? |στο εξής:? )?«?({_ACRONYM})»?\)")
_TRAILING_ACRONYM = re.compile(rf"(?<=\w) \(({_ACRONYM})\)?$")


@lru_cache(maxsize=100_000)
def normalize_organization_name(name: str) -> str:
    """Return a key that is equal for all spellings of the organization `name`.

    >>> normalize = normalize_organization_name
    >>> normalize("Ι.Κ.Α.") == normalize("ΙΚΑ") != normalize("Ι.Κ.Η.")
    True
    >>> normalize("Υπ. Εθνικής Άμυνας") == normalize("ΥΠΟΥΡΓΕΙΟΥ ΕΘΝΙΚΗΣ ΑΜΥΝΗΣ")
    True
    """
    folded = _MINISTRY.sub("ΥΠΟΥΡΓΕΙΟ ", fold_text(_TRAILING_ACRONYM.sub("", name), "el"))
    undotted = _DOTTED_ACRONYM.sub(lambda match: re.sub(r"\W", "", match[0]), folded)
    words = split_folded_words(undotted)
    # An acronym is not inflected, so it is not stemmed.
    if len(words) == 1 and (undotted != folded or (name.isupper() and len(words[0]) < 7)):
        return words[0]
    return _LEGAL_FORM.sub("", normalize_name(undotted)) or to_search_key(name)


def extract_acronyms(passages: Iterable[tuple[str, Sequence[Mention]]]) -> dict[str, str]:
    """Map the key of each acronym that `passages` define unambiguously to the key of its full name."""
    names_by_acronym = defaultdict(set)
    for text, mentions in passages:
        for mention in mentions:
            if mention.type == "organization":
                name = text[mention.start : mention.end]
                match = _TRAILING_ACRONYM.search(name) or _FOLLOWING_ACRONYM.match(text, mention.end)
                if match and _is_acronym_of(match[1], _TRAILING_ACRONYM.sub("", name)):
                    names_by_acronym[normalize_organization_name(match[1])].add(normalize_organization_name(name))
    return {acronym: names.pop() for acronym, names in names_by_acronym.items() if len(names) == 1}


def _is_acronym_of(acronym: str, name: str) -> bool:
    """Return whether `name` starts with the first letter of `acronym` and contains the other letters in order."""
    letters = "".join(split_folded_words(acronym, "el"))
    name_letters = iter(fold_text(name, "el"))
    return letters[0] == fold_text(name[0], "el") and all(letter in name_letters for letter in letters)
