"""Links place mentions to administrative units."""

import datetime
import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from legislation.language import get_supported_language
from legislation.model import Link, Mention
from legislation.text.normalization import fold_text
from linking.entities.greek.disambiguation import SUBMUNICIPAL_TYPES, require_village_declension, select_candidate
from linking.entities.greek.gazetteer import Candidate, Gazetteer
from linking.greek_names.normalization import GREEK_RULES, WORD, fold_greek_pattern, normalize_name
from linking.greek_names.unit_words import (
    BARE_NAME_TYPES,
    QUALIFIERS,
    UNIT_TYPES,
    UNIT_WORD,
    PlacePhrase,
    expand_mention,
    get_unit_types,
    parse_place_phrases,
)
from linking.targets.target_set import TargetSet

_PREFIX_WINDOW_LENGTH = 70
_CLAUSE_WINDOW_LENGTH = 110
_CONTEXT_WINDOW_LENGTH = 300
_MAX_MENTION_LENGTH = 300
_MAX_NAME_WORD_COUNT = 6

_CLAUSE_END = re.compile(r"[\n;:]|(?<=\w{5}) ?\.")
_NAME_SEPARATOR = re.compile(r"[,-]| ΚΑΙ ")
_LIST_SEPARATOR = re.compile(r",| ΚΑΙ ")
_CAPITALIZED_NAME = re.compile(r" [Ά-Ω]\w*(?:(?:\.? | ?[-–−] ?| και )[Ά-Ω]\w*){0,5}")
_UNIT_NOUN = re.compile(rf"{fold_greek_pattern(GREEK_RULES['unit_nouns'])}\w*(?= )")
_ADMINISTRATION_PREFIX = re.compile(rf"{fold_greek_pattern(GREEK_RULES['administration'])}\Z")
_COUNTRIES = frozenset(map(normalize_name, GREEK_RULES["countries"].split()))
_DIVIDED_PREFECTURES = frozenset(map(normalize_name, GREEK_RULES["divided_prefectures"].split()))
_REGIONS_BY_PREFECTURE = {normalize_name(k): normalize_name(v) for k, v in GREEK_RULES["prefectures"].items()}
_NON_NAME_WORDS = QUALIFIERS | get_supported_language("el").folded_stop_words
_STATE_TYPES = ((), ("country",))

# Each place that a phrase lists, with its candidates.
type _ListItems = tuple[tuple[PlacePhrase, tuple[Candidate, ...]], ...]


class PlaceLinker:
    """Finds and links mentions of the place targets in `targets`."""

    def __init__(self, targets: TargetSet) -> None:
        self._gazetteer = Gazetteer(targets)
        self._get_items = lru_cache(maxsize=100_000)(self._match_items)
        self._get_prefix_candidates = lru_cache(maxsize=100_000)(self._match_prefix)

    def find_mentions(self, text: str) -> Iterator[Mention]:
        """Yield a mention for each unabbreviated unit word, with the longest following name that a target has."""
        folded, end = fold_text(text, "el") if self._gazetteer.units else "", 0
        for noun in _UNIT_NOUN.finditer(folded):
            # The noun can be the second word of two, as in "Δημοτική Ενότητα".
            for word in UNIT_WORD.finditer(folded, max(end, noun.start() - 16), noun.end()):
                if word.end() == noun.end() and (name_end := self._find_name_end(text, word)):
                    end = name_end
                    yield Mention(word.start(), end, "gpe")

    def is_unit_table_cell(self, text: str, start: int, end: int) -> bool:
        """Return whether `text[start:end]` is a whole table cell and names a unit larger than a community."""
        if not text.endswith("| ", 0, start) or text[end : end + 2] not in (" |", ""):
            return False
        return bool(self._gazetteer.find_exact(normalize_name(text[start:end]), UNIT_TYPES[:-1]))

    def _find_name_end(self, text: str, word: re.Match[str]) -> int | None:
        """Return the end offset of the longest unit name that follows the unit word `word`, or None."""
        start = word.end()
        name = _CAPITALIZED_NAME.match(text, start)
        ends = [match.end() for match in WORD.finditer(text, *name.span())] if name else []
        for end in reversed(ends):
            candidates = self._gazetteer.find_exact(normalize_name(text[start:end]), get_unit_types(word))
            if candidates and not _is_generic(fold_text(text[start:end], "el")):
                return end
        return None

    def link_span(self, text: str, start: int, end: int, date: datetime.date | None) -> tuple[Link, ...]:
        """Link `text[start:end]` to the most specific unit that it names, or to each unit that it lists."""
        if not self._gazetteer.units or end - start > _MAX_MENTION_LENGTH:
            return ()
        is_pre_reform = bool(date and date < GREEK_RULES["reform_date"] and date != GREEK_RULES["reform_law_date"])
        prefix = fold_text(text[max(0, start - _PREFIX_WINDOW_LENGTH) : start], "el")
        if _ADMINISTRATION_PREFIX.search(prefix) and not UNIT_WORD.match(fold_text(text[start:end], "el")):
            return ()
        clause = _CLAUSE_END.split(fold_text(text[end : end + _CLAUSE_WINDOW_LENGTH], "el"), maxsplit=1)[0]

        def get_context() -> str:
            return text[max(0, start - _CONTEXT_WINDOW_LENGTH) : end + _CONTEXT_WINDOW_LENGTH]

        *extended_variants, base_variant = expand_mention(text, start, end)
        for variant in (*extended_variants, base_variant):
            phrases = list(parse_place_phrases(variant, is_pre_reform))
            clause_phrases = list(parse_place_phrases(variant + clause, is_pre_reform))
            # "Ελληνική Δημοκρατία" and "Κυβέρνηση της Κύπρου" name states, not administrative units.
            states = [(position, phrase) for position, phrase in enumerate(phrases) if phrase.types in _STATE_TYPES]
            for position, phrase in states or enumerate(phrases):
                ancestor_iris = self._find_ancestors(phrase, clause_phrases[position + 1 :])
                if (links := self._link_phrase(phrase, ancestor_iris, get_context)) is not None:
                    # After a qualifier, a country's name denotes only a part of it: "Βόρεια Ελλάδα".
                    is_qualified = bool(extended_variants) and variant == base_variant
                    units = self._gazetteer.units
                    return tuple(link for link in links if not (is_qualified and units[link.iri].type == "country"))
                if variant != base_variant:
                    break
                # An unmatched settlement falls back to its containing unit. An unmatched administrative unit does not,
                # because it is presumably a target under a different name.
                if phrase.types and "place" not in phrase.types and not phrase.fallback:
                    return ()
        return ()

    def _find_ancestors(self, phrase: PlacePhrase, following: list[PlacePhrase]) -> tuple[str, ...]:
        """Return the IRIs of the larger units in `following`, smallest first: "Τ.Κ. Ροδιάς του Δήμου Τριφυλίας"."""
        return tuple(
            candidate.unit.iri
            for container in following
            if _can_contain(container, phrase)
            for candidate in self._get_prefix_candidates(container) or self._find_region(container)
        )

    def _find_region(self, prefecture: PlacePhrase) -> list[Candidate]:
        first_word = normalize_name(prefecture.name).partition(" ")[0]
        return self._gazetteer.find_exact(_REGIONS_BY_PREFECTURE.get(first_word, ""), ("region",))

    def _link_phrase(
        self, phrase: PlacePhrase, ancestor_iris: tuple[str, ...], get_context: Callable[[], str]
    ) -> tuple[Link, ...] | None:
        """Return the links for `phrase`: an empty tuple if it is ambiguous, and None if no unit matches it."""
        items = self._get_items(phrase, ancestor_iris)
        if phrase.types == BARE_NAME_TYPES and not ancestor_iris:
            items = tuple((part, require_village_declension(candidates, part)) for part, candidates in items)
        if not items and phrase.fallback:
            return self._link_phrase(phrase.fallback, ancestor_iris, get_context)
        winners = (
            self._adjust_level(winner, part)
            for part, candidates in items
            if (winner := select_candidate(candidates, part, get_context, self._gazetteer))
        )
        links = (Link(winner.unit.iri, winner.method, round(winner.score, 3)) for winner in winners if winner)
        return tuple(dict.fromkeys(links)) if items else None

    def _adjust_level(self, winner: Candidate, phrase: PlacePhrase) -> Candidate | None:
        """Return the unit with the extent that `phrase` denotes, or None if there is no such unit.

        The unit that has the name of a town or of a pre-reform unit can be larger or smaller than it.
        """
        unit = winner.unit
        if phrase.types == BARE_NAME_TYPES and unit.type == "regional unit":
            # "Ιωάννινα" denotes the town, whose municipality is named by the demonym "Ιωαννιτών".
            municipalities = self._gazetteer.find_similar_descendants(unit.keys[0], ("municipality",), unit.iri)
            return next((town for town in municipalities if town.unit.name.endswith("ΤΩΝ")), winner)
        if not phrase.is_pre_reform or phrase.types == BARE_NAME_TYPES:
            return winner
        if unit.type == "regional unit" and unit.keys[0] in _DIVIDED_PREFECTURES:
            return None
        types = ("municipal unit",)
        if unit.type == "municipality" and len(self._gazetteer.get_descendants(unit.iri, types)) > 1:
            former_units = self._gazetteer.find_similar_descendants(normalize_name(phrase.name), types, unit.iri)
            return former_units[0] if len(former_units) == 1 else None
        return winner

    def _match_items(self, phrase: PlacePhrase, ancestor_iris: tuple[str, ...]) -> _ListItems:
        """Match `phrase` as one exact name, as a list of names, or as one approximate name, in that order."""
        candidates = self._match_exactly(phrase)
        if exact := _filter_by_ancestors(candidates, ancestor_iris, is_strict=_can_be_submunicipal(phrase)):
            return ((phrase, exact),)
        items = self._split_items(phrase, ancestor_iris) if phrase.types not in _STATE_TYPES else ()
        if len(items) < 2 and (approximate := self._match_approximately(phrase, ancestor_iris)):
            return ((phrase, approximate),)
        return items

    def _split_items(self, phrase: PlacePhrase, ancestor_iris: tuple[str, ...]) -> _ListItems:
        """Return the names that `phrase` lists, or the single name that precedes its other words."""
        items, words, are_all_matched = [], WORD.findall(phrase.name), True
        # After an unambiguous unit word, a list can start with a name that matches no target.
        is_type_uncertain = phrase.types == BARE_NAME_TYPES or (phrase.fallback and _can_be_submunicipal(phrase))
        is_list = not is_type_uncertain and _LIST_SEPARATOR.search(phrase.name)
        while words:
            length, candidates = self._match_first_name(phrase, words, ancestor_iris)
            part, words = phrase._replace(name=" ".join(words[:length])), words[length:]
            if candidates:
                items.append((part, candidates))
                # In "Δήμου Μάνδρας Αττικής", the last word is the containing unit and not a list item.
                if self._starts_with_ancestor(candidates, words):
                    return tuple(items)
            elif not (ancestor_iris or items or is_list):
                return ()
            are_all_matched &= bool(candidates) or not normalize_name(part.name)
        if phrase.types != BARE_NAME_TYPES or ancestor_iris:
            return tuple(items)
        # Only the start of "Μεγάλου Δουκάτου του Λουξεμβούργου" matches a village, so it is not linked.
        major_items = (item for item in items if any(c.unit.type not in SUBMUNICIPAL_TYPES for c in item[1]))
        return tuple(items if are_all_matched else major_items) if _NAME_SEPARATOR.search(phrase.name) else ()

    def _match_first_name(
        self, phrase: PlacePhrase, words: list[str], ancestor_iris: tuple[str, ...] = ()
    ) -> tuple[int, tuple[Candidate, ...]]:
        """Return the word count and the candidates of the longest prefix of `words` that is a unit name."""
        for length in range(min(len(words), _MAX_NAME_WORD_COUNT), 0, -1):
            exact = self._match_exactly(phrase._replace(name=" ".join(words[:length])))
            if candidates := _filter_by_ancestors(exact, ancestor_iris):
                return length, candidates
        return 1 + (words[0] in QUALIFIERS), ()

    def _starts_with_ancestor(self, candidates: tuple[Candidate, ...], words: list[str]) -> bool:
        """Return whether `words` start with the name of an ancestor of one of the `candidates`."""
        phrase = PlacePhrase(UNIT_TYPES[:3], " ".join(words))
        containers = self._get_prefix_candidates(phrase)
        return any(container.unit.iri in c.unit.ancestors for container in containers for c in candidates)

    def _match_prefix(self, phrase: PlacePhrase) -> tuple[Candidate, ...]:
        """Return the units that the first words of `phrase` name, for a phrase whose end is unknown."""
        words = WORD.findall(phrase.name)
        if not words:
            return ()
        candidates = self._match_first_name(phrase, words)[1]
        return candidates or tuple(self._gazetteer.find_similar(normalize_name(words[0]), phrase.types))

    def _match_exactly(self, phrase: PlacePhrase) -> list[Candidate]:
        key = normalize_name(phrase.name)
        if _is_generic(phrase.name):
            return []
        if phrase.types == ("regional unit",) and _REGIONS_BY_PREFECTURE.get(key) == key:
            return self._gazetteer.find_exact(key, phrase.types) or self._find_region(phrase)
        is_country = phrase.types == BARE_NAME_TYPES and key in _COUNTRIES
        candidates = self._gazetteer.find_exact(key, ("country", "place") if is_country else phrase.types)
        # A bare "Μαρκοπούλου" can abbreviate a municipality's name, although only a village matches it exactly.
        is_village = phrase.types == BARE_NAME_TYPES and all(c.unit.type == "community" for c in candidates)
        if is_village and self._gazetteer.has_prefix(key, ("municipality",)):
            return []
        return candidates or self._gazetteer.find_abbreviated(key, phrase.types)

    def _match_approximately(self, phrase: PlacePhrase, ancestor_iris: tuple[str, ...]) -> tuple[Candidate, ...]:
        """Return the candidates for a name that has no exact match within the units of `ancestor_iris`."""
        key, types, exact = normalize_name(phrase.name), phrase.types, self._match_exactly(phrase)
        if types in _STATE_TYPES or key in _COUNTRIES or _is_generic(phrase.name):
            return _filter_by_ancestors(exact, ancestor_iris)
        for iri in ancestor_iris if _can_be_submunicipal(phrase) else ():
            descendants = self._gazetteer.find_similar_descendants(key, {*SUBMUNICIPAL_TYPES, *types} - {"place"}, iri)
            # "Καβάλα" is the town and not a misspelling of "Καβύλη", whichever unit follows it.
            if descendants and (descendants[0].score == 1 or all(c.unit.type in SUBMUNICIPAL_TYPES for c in exact)):
                return tuple(descendants)
        if types == BARE_NAME_TYPES:
            # With thousands of villages, an approximate match on a bare name is usually a false positive.
            return _filter_by_ancestors(exact or self._gazetteer.find_similar(key, ("place",)), ancestor_iris)
        candidates = exact or self._gazetteer.find_similar(key, types) or self._gazetteer.find_by_prefix(key, types)
        return _filter_by_ancestors(candidates, ancestor_iris)


def _can_contain(container: PlacePhrase, phrase: PlacePhrase) -> bool:
    """Return whether `container` can denote an ancestor of `phrase`. In "ο Δήμος Α και η Κοινότητα Β" it cannot."""
    if container.types in (BARE_NAME_TYPES, phrase.types):
        return False
    if phrase.fallback or not phrase.types or phrase.types[0] not in UNIT_TYPES:
        return True
    return not set(container.types).isdisjoint(UNIT_TYPES[: UNIT_TYPES.index(phrase.types[0])])


def _can_be_submunicipal(phrase: PlacePhrase) -> bool:
    return not set(SUBMUNICIPAL_TYPES).isdisjoint(phrase.types)


def _is_generic(folded: str) -> bool:
    """Return whether `folded` consists only of qualifiers and stop words."""
    return _NON_NAME_WORDS.issuperset(WORD.findall(folded))


def _filter_by_ancestors(
    candidates: list[Candidate], ancestor_iris: tuple[str, ...], *, is_strict: bool = False
) -> tuple[Candidate, ...]:
    """Return the `candidates` within the first of `ancestor_iris` that contains any.

    If none contains a candidate, return the candidates that are not communities, or nothing if `is_strict` is true.
    """
    for iri in ancestor_iris:
        if descendants := tuple(c for c in candidates if iri in (c.unit.iri, *c.unit.ancestors)):
            return descendants
    if not ancestor_iris:
        return tuple(candidates)
    return () if is_strict else tuple(c for c in candidates if c.unit.type != "community")
