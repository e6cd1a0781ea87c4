"""An index of the place targets, by name and by containing unit."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from linking.greek_names.unit_words import derive_place_keys, split_label
from linking.string_matching.measures import DEFAULT_MEASURES, LEVENSHTEIN, SUBSTRING, compute_substring_similarity
from linking.string_matching.name_index import NameIndex
from linking.targets.target_set import Target, TargetSet
from linking.targets.vocabularies import PLACE_TYPES, UNTYPED

# Lower thresholds are safe among the few descendants of one unit.
_RELAXED_MEASURES = (
    (LEVENSHTEIN, Levenshtein.normalized_similarity, 0.7),
    (SUBSTRING, compute_substring_similarity, 0.85),
)
_MAX_RELAXED_UNIT_COUNT = 120


class AdministrativeUnit(NamedTuple):
    """A place target. `name` is folded, `keys` are its normalized names, and `ancestors` are IRIs, nearest first."""

    iri: str
    type: str
    name: str
    keys: tuple[str, ...]
    ancestors: tuple[str, ...]

    def is_nested_with(self, other: AdministrativeUnit) -> bool:
        return self.iri in other.ancestors or other.iri in self.ancestors


class Candidate(NamedTuple):
    """A `unit` that matches a name, with the measure and the score of the match."""

    unit: AdministrativeUnit
    method: str = LEVENSHTEIN
    score: float = 1.0


class Gazetteer:
    """Looks up units by a `key` from `normalize_name`. Each lookup returns only units of the given `types`."""

    def __init__(self, targets: TargetSet) -> None:
        self.units = {item.iri: _create_unit(item, targets) for item in targets.filter_by_kind(*PLACE_TYPES, UNTYPED)}
        self._units_by_key: dict[str, list[AdministrativeUnit]] = defaultdict(list)
        self._units_by_prefix: dict[str, list[AdministrativeUnit]] = defaultdict(list)
        self._units_by_tail: dict[str, list[AdministrativeUnit]] = defaultdict(list)
        self._units_by_ancestor: dict[str, list[AdministrativeUnit]] = defaultdict(list)
        for unit in self.units.values():
            for key in unit.keys:
                self._units_by_key[key].append(unit)
                words = key.split() if unit.type != "place" else []
                if words[1:]:
                    self._units_by_tail[" ".join(words[1:])].append(unit)
                for length in range(1, len(words)):
                    self._units_by_prefix[" ".join(words[:length])].append(unit)
            for iri in unit.ancestors:
                self._units_by_ancestor[iri].append(unit)

    @cached_property
    def _index(self) -> NameIndex:
        return NameIndex(self._units_by_key, DEFAULT_MEASURES)

    def find_exact(self, key: str, types: Collection[str]) -> list[Candidate]:
        return [Candidate(unit) for unit in self._units_by_key.get(key, ()) if unit.type in types]

    def find_by_prefix(self, key: str, types: Collection[str]) -> list[Candidate]:
        """Return the units whose name starts with `key`, provided that they are nested with each other.

        For example, "Νάξου" matches "Νάξου και Μικρών Κυκλάδων".
        """
        units = [unit for unit in self._units_by_prefix.get(key, ()) if unit.type in types]
        is_unambiguous = units and all(map(units[0].is_nested_with, units[1:]))
        return _score_by_substring(key, units) if is_unambiguous else []

    def has_prefix(self, key: str, types: Collection[str]) -> bool:
        return any(unit.type in types for unit in self._units_by_prefix.get(key, ()))

    def find_abbreviated(self, key: str, types: Collection[str]) -> list[Candidate]:
        """Return the units whose first word `key` abbreviates, as in "Ν. Σμύρνης" or "Στ. Ελλάδας"."""
        abbreviation, _, tail = key.partition(" ")
        units = self._units_by_tail.get(tail, ()) if len(abbreviation) <= 2 else ()
        matching = (unit for unit in units if any(unit_key.startswith(abbreviation) for unit_key in unit.keys))
        return [Candidate(unit) for unit in matching if unit.type in types]

    def find_similar(self, key: str, types: Collection[str]) -> list[Candidate]:
        """Return the units that are most similar to `key` under the default measures."""
        return _select_best(
            Candidate(unit, match.method, match.score)
            for match in self._index.find_similar(key)
            for unit in self._units_by_key[match.name]
            if unit.type in types
        )

    def get_descendants(self, iri: str, types: Collection[str]) -> list[AdministrativeUnit]:
        return [unit for unit in self._units_by_ancestor.get(iri, ()) if unit.type in types]

    def find_similar_descendants(self, key: str, types: Collection[str], iri: str) -> list[Candidate]:
        """Return the descendants of the unit `iri` that are most similar to `key` under the relaxed measures."""
        units = self.get_descendants(iri, types)
        if len(units) > _MAX_RELAXED_UNIT_COUNT:
            return []
        for method, measure, threshold in _RELAXED_MEASURES:
            # The substring measure is slow, so it is computed only for names that contain the start of `key`.
            pairs = ((unit, name) for unit in units for name in unit.keys if method == LEVENSHTEIN or key[:4] in name)
            scored = (Candidate(unit, method, measure(key, name)) for unit, name in pairs)
            if best := _select_best(candidate for candidate in scored if candidate.score >= threshold):
                return best
        # Fall back to names that contain `key` as whole words: "Θερμής" matches "Λουτροπόλεως Θερμής".
        containing = [unit for unit in units if any(f" {key} " in f" {unit_key} " for unit_key in unit.keys)]
        return _score_by_substring(key, containing)


def _score_by_substring(key: str, units: list[AdministrativeUnit]) -> list[Candidate]:
    return [Candidate(unit, SUBSTRING, compute_substring_similarity(key, unit.keys[0])) for unit in units]


def _create_unit(target: Target, targets: TargetSet) -> AdministrativeUnit:
    keys = dict.fromkeys(key for label in target.labels for key in derive_place_keys(label.value))
    name = split_label(target.labels[0].value)[1]
    ancestors = tuple(ancestor.iri for ancestor in targets.get_ancestors(target))
    return AdministrativeUnit(target.iri, target.unit_type or "place", name, tuple(keys), ancestors)


def _select_best(candidates: Iterable[Candidate]) -> list[Candidate]:
    distinct = list(dict.fromkeys(candidates))
    best_score = max((candidate.score for candidate in distinct), default=0)
    return [candidate for candidate in distinct if candidate.score == best_score]
