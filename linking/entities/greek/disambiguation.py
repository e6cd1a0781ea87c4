"""Selects one place among the candidates that match a name."""

import re
from collections.abc import Callable, Sequence

from rapidfuzz.distance import Levenshtein

from linking.entities.greek.gazetteer import AdministrativeUnit, Candidate, Gazetteer
from linking.greek_names.normalization import normalize_name
from linking.greek_names.unit_words import BARE_NAME_TYPES, UNIT_TYPES, PlacePhrase

SUBMUNICIPAL_TYPES = ("municipal unit", "community")
_DEMONYM_SUFFIXES = ("ΑΙΩΝ", "ΕΩΝ")
_CASE_SUFFIX = re.compile(r"Ι?(?:[ΑΗΟ]Σ?|ΟΥ|ΩΝ)(?=(?: Τ[ΟΗ]\w)?\W*$)")
_CAPITALIZED_WORD = re.compile(r"\b[Ά-ΩA-Z][\w/]+")


def select_candidate(
    candidates: Sequence[Candidate], phrase: PlacePhrase, get_context: Callable[[], str], gazetteer: Gazetteer
) -> Candidate | None:
    """Return the candidate that `phrase` denotes, or None if it is ambiguous.

    `get_context` returns the text around the mention, and is called only to break a tie.
    """

    def score_context(candidate: Candidate) -> float:
        """Return the depth of the smallest ancestor that the context names, or -1 if it names none."""
        ancestors = filter(None, map(gazetteer.units.get, candidate.unit.ancestors))
        levels = (
            UNIT_TYPES.index(unit.type) if unit.type in UNIT_TYPES else 0
            for unit in ancestors
            if any(f" {key} " in context_keys for key in unit.keys if key not in candidate.unit.keys)
        )
        return max(levels, default=-1)

    def score_spelling(candidate: Candidate) -> float:
        return Levenshtein.normalized_similarity(phrase.name, candidate.unit.name)

    candidates = _prefer_same_declension(candidates, phrase)
    if winner := _select_unique(candidates, phrase.types):
        return winner
    municipalities = [candidate for candidate in candidates if candidate.unit.type == "municipality"]
    candidates = municipalities if phrase.types == BARE_NAME_TYPES and municipalities else candidates
    context_keys = f" {normalize_name(' '.join(_CAPITALIZED_WORD.findall(get_context())))} "
    for score_candidate in (score_context, score_spelling):
        scores = list(map(score_candidate, candidates))
        candidates = [c for c, score in zip(candidates, scores, strict=True) if score == max(scores)]
        if winner := _select_unique(candidates, phrase.types):
            return winner
    return None


def require_village_declension(candidates: Sequence[Candidate], phrase: PlacePhrase) -> tuple[Candidate, ...]:
    """Remove the villages that share only a stem with `phrase`: "Ρώμη" is not an inflected form of "Ρωμιά".

    This is a hard filter on submunicipal units, and can remove every candidate. Compare `_prefer_same_declension`.
    """
    declension = _detect_declension(phrase.name)
    accepted_declensions = {declension, ""}
    # A neuter plural changes its suffix in the genitive: "τα Τάλαντα", "των Ταλάντων".
    if phrase.name.endswith("Α"):
        accepted_declensions.add(declension.replace("Α", "ΩΝ"))

    def has_accepted_declension(unit: AdministrativeUnit) -> bool:
        name = unit.name.partition(" (")[0]
        # "Πλαταμώνα" has the archaic genitive "Πλαταμώνος".
        return _detect_declension(name) in accepted_declensions or (declension == "Α" and name.endswith("ΟΣ"))

    return tuple(
        c
        for c in candidates
        if not declension or c.unit.type not in SUBMUNICIPAL_TYPES or has_accepted_declension(c.unit)
    )


def _prefer_same_declension(candidates: Sequence[Candidate], phrase: PlacePhrase) -> Sequence[Candidate]:
    """Keep the candidates with the declension of `phrase` if there are any, and otherwise all `candidates`.

    This is a preference among units of every type, and never removes every candidate. It separates Μεσσηνία from
    Μεσσήνη, which share a stem. It keeps both Ρέθυμνο and Ρεθύμνη, which are variants of one name, because one unit
    contains the other.
    """
    declension = _detect_declension(phrase.name)
    matching = [c for c in candidates if _detect_declension(c.unit.name) == declension]
    are_isolated = not any(a.unit.is_nested_with(b.unit) for a in matching for b in candidates)
    are_villages = all(c.unit.type in SUBMUNICIPAL_TYPES for c in matching)
    if not matching or (are_isolated and are_villages and phrase.types == BARE_NAME_TYPES):
        return candidates

    def is_name_variant(unit: AdministrativeUnit) -> bool:
        is_district = "ΙΑ" in (declension, _detect_declension(unit.name))
        return not is_district and any(unit.is_nested_with(other.unit) for other in matching)

    return [
        c for c in candidates if c in matching or c.unit.name.endswith(_DEMONYM_SUFFIXES) or is_name_variant(c.unit)
    ]


def _detect_declension(name: str) -> str:
    """Return the normalized case suffix of the folded `name`, or "" if it has none."""
    suffix = _CASE_SUFFIX.search(name)
    return suffix[0].removesuffix("Σ").replace("Η", "Α").replace("ΟΥ", "Ο") if suffix else ""


def _select_unique(candidates: Sequence[Candidate], types: Sequence[str]) -> Candidate | None:
    """Return the only candidate of the most preferred type, or None. Nested units with one name differ in type."""
    type_order = [*types, *UNIT_TYPES, "place"]
    best_type = min((candidate.unit.type for candidate in candidates), key=type_order.index, default="")
    winners = [candidate for candidate in candidates if candidate.unit.type == best_type]
    if len(winners) != 1:
        return None
    # A municipality outranks villages with its name. A smaller unit wins only if every namesake is nested with it.
    winner = winners[0]
    competitors = (c.unit for c in candidates if c is not winner and c.unit.type in SUBMUNICIPAL_TYPES)
    if best_type in SUBMUNICIPAL_TYPES and not all(map(winner.unit.is_nested_with, competitors)):
        return None
    return winner
