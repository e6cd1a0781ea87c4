"""Assigns classes and administrative units to the landmarks of an act, as in section 3.5 of the paper."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from legislation.language_data import read_language_data
from legislation.model import Mention
from legislation.text.normalization import fold_text, to_search_key
from linking.greek_names.normalization import fold_greek_pattern, normalize_name
from linking.targets.target_set import TargetSet

_RULES = read_language_data("el", "landmarks")
_CLASSES = _RULES["classes"]
_HEAD_WORD = re.compile("|".join(f"({fold_greek_pattern(entry['words'])})" for entry in _CLASSES))
_PRECEDING_HEAD_WORD = re.compile(
    rf"\b(?:{fold_greek_pattern(_RULES['generic'])}|(?:{_HEAD_WORD.pattern})\w*\.?)(?: Τ[ΟΗΩ]\w)?[ «\"]+\Z"
)
_GENERIC_WORD = re.compile(rf"{fold_greek_pattern(_RULES['generic'])}\b")
_CONTEXT_RULES = [
    (entry["names"], re.compile(fold_greek_pattern(entry["context"]))) for entry in _CLASSES if "context" in entry
]
_CLAUSE_BREAK = re.compile(fold_greek_pattern(_RULES["breaks"]))
_SENTENCE_END = re.compile(r"(?<=\w{5})\.\s|\n")
_HEAD_WINDOW_LENGTH, _UNIT_WINDOW_LENGTH, _CONTEXT_WINDOW_LENGTH = 40, 60, 250


class Landmark(NamedTuple):
    """A landmark. `classes` are ordered from general to specific, and `unit_iri` is the IRI of a target."""

    classes: tuple[str, ...]
    name: str
    unit_iri: str = ""

    @property
    def identity(self) -> tuple[str, str]:
        """The key that all mentions of one landmark in one unit share."""
        return "".join(self.classes[:1]), self.name


def extract_landmarks(
    passages: Iterable[tuple[str, Sequence[Mention]]], targets: TargetSet
) -> list[dict[int, Landmark]]:
    """Return, for each (text, mentions) pair in `passages`, the landmarks keyed by start offset."""
    by_passage = [
        {m.start: _parse_landmark(text, mentions, index) for index, m in enumerate(mentions) if m.type == "landmark"}
        for text, mentions in passages
    ]
    unit_iris = defaultdict(set)
    for landmark in (item for landmarks in by_passage for item in landmarks.values() if item.unit_iri):
        unit_iris[landmark.identity].add(landmark.unit_iri)
    # An act locates a landmark once, and later mentions it without a unit or with a larger unit.
    innermost = {identity: _find_innermost_unit(iris, targets) for identity, iris in unit_iris.items()}
    return [
        {offset: item._replace(unit_iri=innermost.get(item.identity) or item.unit_iri) for offset, item in row.items()}
        for row in by_passage
    ]


def _parse_landmark(text: str, mentions: Sequence[Mention], index: int) -> Landmark:
    start, end = mentions[index].start, mentions[index].end
    folded = fold_text(text[start:end], "el").lstrip('«" ')
    if not _GENERIC_WORD.match(folded):
        preceding = _PRECEDING_HEAD_WORD.search(fold_text(text[max(0, start - _HEAD_WINDOW_LENGTH) : start], "el"))
        folded = (preceding[0] if preceding else "") + folded
    generic = _GENERIC_WORD.match(folded)
    # The second word is a name in "θέση Κάστρο", but gives the class in "Δημοτικό Σχολείο".
    starts = [0] if generic else [word.start() for word in re.finditer(r"\w+", folded)][:3]
    head = next(filter(None, (_HEAD_WORD.match(folded, start) for start in starts)), None)
    classes = _CLASSES[(head.lastindex or 0) - 1]["names"] if head else []
    if generic and not head:
        sentence = _SENTENCE_END.split(fold_text(text[max(0, start - _CONTEXT_WINDOW_LENGTH) : start], "el"))[-1]
        classes = next((names for names, pattern in _CONTEXT_RULES if pattern.search(sentence)), ["Area"])
    name = normalize_name(folded[generic.end() if generic else 0 :]) or to_search_key(folded)
    return Landmark(tuple(classes), name, _find_following_unit(text, mentions, index))


def _find_following_unit(text: str, mentions: Sequence[Mention], index: int) -> str:
    """Return the IRI of the first linked unit shortly after `mentions[index]`: "θέση Χ, περιοχής Ψ του Δήμου Ω"."""
    end = mentions[index].end
    for following in mentions[index + 1 : index + 7]:
        if following.type not in ("gpe", "landmark") or following.start - end > _UNIT_WINDOW_LENGTH:
            break
        # Include the preceding word, which determines whether a period ends a sentence.
        lookbehind = min(end, 5)
        if _CLAUSE_BREAK.search(fold_text(text[end - lookbehind : following.start], "el"), lookbehind):
            break
        if following.type == "gpe" and following.links:
            return following.links[0].iri if len(following.links) == 1 else ""
        end = following.end
    return ""


def _find_innermost_unit(iris: set[str], targets: TargetSet) -> str:
    """Return the unit in `iris` that all the others contain, or "" if there is none."""
    for iri in sorted(iris):
        if iris <= {iri, *(ancestor.iri for ancestor in targets.get_ancestors(targets[iri]))}:
            return iri
    return ""
