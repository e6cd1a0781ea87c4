"""Links person mentions to politicians, by name and by who held office on the date of the act."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from legislation.model import Link
from legislation.text.normalization import fold_text
from linking.greek_names.normalization import GREEK_RULES, WORD, fold_greek_pattern, normalize_name, stem_word
from linking.string_matching.measures import DEFAULT_MEASURES
from linking.string_matching.name_index import NameIndex
from linking.targets.target_set import OfficeTerm, Target, TargetSet
from ontology.namespaces import FOAF

# Acts are published some time after they are signed, and cite the last decisions of former ministers.
TERM_GRACE_PERIOD = datetime.timedelta(days=365)
_TITLE_WINDOW_LENGTH = 150
_OFFICIAL_TITLE_WINDOW_LENGTH = 60

_POLITICAL_TITLE = re.compile(fold_greek_pattern(GREEK_RULES["political_title"]))
_MEMBER_OF_PARLIAMENT = re.compile(fold_greek_pattern(GREEK_RULES["member_of_parliament"]))
_OFFICIAL_TITLE = re.compile(rf"\b{fold_greek_pattern(GREEK_RULES['official_title'])}\b")
_FORMAL_NAMES = {normalize_name(name): normalize_name(formal) for name, formal in GREEK_RULES["given_names"].items()}


@dataclass(frozen=True)
class _Person:
    """A person target. The names are stems."""

    iri: str
    given_names: frozenset[str]
    patronymics: frozenset[str]
    terms: tuple[OfficeTerm, ...]


class _Word(NamedTuple):
    """A folded word of a mention."""

    text: str
    is_abbreviated: bool

    def matches_any(self, names: frozenset[str]) -> bool:
        if self.is_abbreviated:
            return any(name.startswith(self.text.partition("/")[0][: len(name)]) for name in names)
        return _FORMAL_NAMES.get(stem_word(self.text), stem_word(self.text)) in names


class PersonLinker:
    """Links names to the person targets in `targets`."""

    def __init__(self, targets: TargetSet) -> None:
        self._persons_by_surname: dict[str, list[_Person]] = defaultdict(list)
        self._given_names: set[str] = set(_FORMAL_NAMES)
        for target in targets.filter_by_kind("person"):
            surnames, given_names, patronymics = _parse_name_parts(target)
            person = _Person(target.iri, given_names, patronymics, tuple(targets.get_office_terms(target)))
            self._given_names |= given_names
            for surname in sorted(surnames):
                self._persons_by_surname[surname].append(person)
        self._index = NameIndex(self._persons_by_surname, DEFAULT_MEASURES)

    def link_span(self, text: str, start: int, end: int, date: datetime.date | None) -> tuple[Link, ...]:
        """Return a link for each politician in `text[start:end]`. Signers printed side by side share one span."""
        if not self._persons_by_surname:
            return ()
        prefix = fold_text(text[max(0, start - _TITLE_WINDOW_LENGTH) : start], "el").rpartition("\n")[2]
        # The tagger sometimes omits the initials from the span.
        prefix_words = _split_words(re.split(r"[,;:()«»]", prefix)[-1])[-2:]
        words = prefix_words + _split_words(fold_text(text[start:end], "el"))
        links = []
        for position in range(len(prefix_words), len(words)):
            can_start_name = position == len(prefix_words) and len(words) - position <= 3
            candidates = {
                link.iri: (_score_plausibility(person, date, prefix, has_full_name), link.score, link)
                for person, link, has_full_name in self._find_by_surname(words, position, can_start_name)
            }
            ranked = sorted(candidates.values(), key=lambda entry: entry[:2], reverse=True)
            if ranked and ranked[0][0] and (len(ranked) == 1 or ranked[0][:2] > ranked[1][:2]):
                links.append(ranked[0][2])
        return tuple({link.iri: link for link in links}.values())

    def _find_by_surname(
        self, words: list[_Word], position: int, can_start_name: bool
    ) -> Iterator[tuple[_Person, Link, bool]]:
        """Yield each person whose surname is `words[position]`, a link, and whether the given name is unabbreviated.

        If `can_start_name` is true, the given name may also follow the surname.
        """
        if words[position].is_abbreviated:
            return
        for match in self._index.find_similar(stem_word(words[position].text)):
            for person in self._persons_by_surname[match.name]:
                given_name = self._find_preceding_given_name(person, words[:position])
                next_words = words[position + 1 : position + 2]
                if not given_name and can_start_name and next_words and not next_words[0].is_abbreviated:
                    given_name = next_words[0] if next_words[0].matches_any(person.given_names) else None
                # An approximate surname combined with only an initial is too uncertain to link.
                if given_name and (match.score == 1 or not given_name.is_abbreviated):
                    link = Link(person.iri, match.method, round(match.score, 3))
                    yield person, link, not given_name.is_abbreviated

    def _find_preceding_given_name(self, person: _Person, preceding_words: list[_Word]) -> _Word | None:
        """Return the word for the given name, such as "Γεώργιος" or "Γ.". A patronymic or middle initial may follow."""
        if not preceding_words:
            return None
        last = preceding_words[-1]
        first = preceding_words[-2] if len(preceding_words) > 1 else None
        if last.is_abbreviated and first and (first.is_abbreviated or stem_word(first.text) in self._given_names):
            is_middle = not person.patronymics or last.matches_any(person.patronymics | person.given_names)
            return first if is_middle and first.matches_any(person.given_names) else None
        return last if last.matches_any(person.given_names) else None


def _score_plausibility(person: _Person, date: datetime.date | None, prefix: str, has_full_name: bool) -> int:
    """Score `person` as the referent, from 0 (excluded) to 3 (in government on `date`).

    `prefix` is the folded text before the mention, which may contain a title.
    """
    window = prefix[-_OFFICIAL_TITLE_WINDOW_LENGTH:]
    official_ends = [match.end() for match in _OFFICIAL_TITLE.finditer(window)]
    has_title = bool(_POLITICAL_TITLE.search(prefix))
    is_official = bool(official_ends) and not _POLITICAL_TITLE.search(window, official_ends[-1])
    if date is None or not person.terms:
        return 0 if is_official else 1
    started_terms = [term for term in person.terms if not term.start or term.start <= date]
    for plausibility, min_end_date in ((3, date), (2, date - TERM_GRACE_PERIOD)):
        current_terms = [term for term in started_terms if not term.end or min_end_date <= term.end]
        if any(not _MEMBER_OF_PARLIAMENT.match(fold_text(term.office, "el")) for term in current_terms):
            return 0 if is_official and not has_full_name else plausibility
    is_member = any(not term.end or date <= term.end for term in started_terms)
    return int(has_title and not is_official and bool(started_terms) and (has_full_name or is_member))


def _split_words(folded: str) -> list[_Word]:
    return [_Word(word[0], "/" in word[0] or len(word[0]) < 3 or _is_truncated(word)) for word in WORD.finditer(folded)]


def _is_truncated(word: re.Match[str]) -> bool:
    return word.string.startswith(".", word.end()) and stem_word(word[0]) == word[0]


def _parse_name_parts(target: Target) -> tuple[set[str], frozenset[str], frozenset[str]]:
    """Return the stems of the surnames, given names and patronymics of `target`.

    A label is "Given Surname" or "Surname, Given". Parliament's `foaf:name` is "Surname Patronymic Given".
    """
    labels = [" ".join(label.value.split(",", 1)[::-1]).strip() for label in target.labels]
    greek_labels = [label for label in labels if re.search("[Α-ω]", label)] or labels
    surnames: set[str] = set()
    for label in greek_labels:
        label_words = re.sub(r" ?- ?", "-", fold_text(label.partition(" (")[0], "el")).split()
        surnames.update(map(stem_word, WORD.findall(label_words[-1] if label_words else "")))
    given_names: set[str] = set()
    patronymics: set[str] = set()
    for name in [*greek_labels, *target.get_values(FOAF + "name")]:
        stems = [stem_word(word) for word in WORD.findall(fold_text(name.partition(" (")[0], "el"))]
        other_stems = [word for word in stems if word not in surnames]
        if name not in greek_labels and len(other_stems) > 1 and stems[0] in surnames:
            patronymics.add(other_stems.pop(0))
        given_names.update(other_stems)
    given_names |= {_FORMAL_NAMES[name] for name in given_names if name in _FORMAL_NAMES}
    return surnames, frozenset(given_names), frozenset(patronymics)
