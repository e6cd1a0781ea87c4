"""Finds the subjects of an act: the SKOS concepts whose labels occur in its text, in any inflection."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from legislation.model import Address, Mention, Passage
from legislation.text.normalization import fold_text
from linking.greek_names.normalization import stem_word
from linking.targets.target_set import TargetSet
from linking.targets.vocabularies import SUBJECT
from ontology.namespaces import SKOS

# A long act mentions many concepts in passing, so the required number of occurrences grows with its length.
_WORDS_PER_OCCURRENCE = 2000
_MAX_REQUIRED_OCCURRENCE_COUNT = 5
_MAX_ACRONYM_LENGTH = 5
_TITLE_KINDS = ("title", "heading")
# These passages name the authorities that made the act, and not what it regulates.
_EXCLUDED_KINDS = ("preamble", "signature")
# Punctuation is a token, so that a label never matches across it. Hyphens and apostrophes only separate words.
_TOKEN = re.compile(r"[^\W_]+|[,.;:()]")

type _LabelKey = tuple[str, ...]


class SubjectFinder:
    """Finds the subject targets of `targets` in texts in `language`, by their labels in that or in no language."""

    def __init__(self, targets: TargetSet, language: str) -> None:
        self._language = language
        self._normalize_word = lru_cache(maxsize=200_000)(self._compute_word_key)
        labels_by_key: dict[_LabelKey, dict[str, bool]] = defaultdict(dict)
        self._acronyms: dict[_LabelKey, bool] = {}
        for target in targets.filter_by_kind(SUBJECT):
            alternative_labels = target.get_literals([SKOS + "altLabel"])
            for label in target.labels:
                tokens = _TOKEN.findall(label.value.rstrip("."))
                if any(map(str.isalpha, tokens)) and (label.language or language).partition("-")[0] == language:
                    key = tuple(map(self._normalize_word, tokens))
                    labels_by_key[key][target.iri] = (
                        labels_by_key[key].get(target.iri) or label not in alternative_labels
                    )
                    is_acronym = label.value.isupper() and len(label.value) <= _MAX_ACRONYM_LENGTH
                    self._acronyms[key] = is_acronym and self._acronyms.get(key, True)
        self._iri_by_key = {key: _select_concept(is_preferred) for key, is_preferred in labels_by_key.items()}
        self._lengths_by_first_word: dict[str, set[int]] = defaultdict(set)
        for key in self._iri_by_key:
            self._lengths_by_first_word[key[0]].add(len(key))

    def find_subjects(self, passages: Sequence[tuple[Passage, Sequence[Mention]]]) -> dict[str, list[Address]]:
        """Return the IRI of each subject of the act that consists of `passages`, with the addresses that name it."""
        if not self._iri_by_key:
            return {}
        addresses_by_iri: dict[str, list[Address]] = defaultdict(list)
        word_count = 0
        for passage, mentions in passages:
            if passage.address[0][0] not in _EXCLUDED_KINDS:
                word_count += len(passage.text.split())
                for iri in self._find_concepts(passage.text, mentions):
                    addresses_by_iri[iri].append(passage.address)
        required_count = min(math.ceil(word_count / _WORDS_PER_OCCURRENCE), _MAX_REQUIRED_OCCURRENCE_COUNT)
        return {
            iri: addresses
            for iri, addresses in addresses_by_iri.items()
            if len(addresses) >= required_count or any(address[-1][0] in _TITLE_KINDS for address in addresses)
        }

    def _find_concepts(self, text: str, mentions: Sequence[Mention]) -> Iterator[str]:
        """Yield the concept of the longest label at each position, unless it is one word of a longer mention."""
        tokens = list(_TOKEN.finditer(text))
        words = [self._normalize_word(token[0]) for token in tokens]
        mention_by_offset = {offset: mention for mention in mentions for offset in range(mention.start, mention.end)}
        next_index = 0
        for index, word in enumerate(words):
            lengths = self._lengths_by_first_word.get(word, ()) if index >= next_index else ()
            keys = (tuple(words[index : index + length]) for length in sorted(lengths, reverse=True))
            if not lengths or not (key := next((key for key in keys if key in self._iri_by_key), None)):
                continue
            next_index, token = index + len(key), tokens[index]
            mention = mention_by_offset.get(token.start()) if len(key) == 1 else None
            is_name_part = mention and (mention.type == "person" or (mention.start, mention.end) != token.span())
            if (iri := self._iri_by_key[key]) and not is_name_part and (token[0].isupper() or not self._acronyms[key]):
                yield iri

    def _compute_word_key(self, word: str) -> str:
        if self._language == "el":
            return stem_word(fold_text(word, "el"))
        from simplemma import lemmatize

        try:
            return fold_text(lemmatize(word.lower(), self._language))
        except ValueError:  # simplemma has no dictionary for the language.
            return fold_text(word)


@lru_cache(maxsize=8)
def get_subject_finder(targets: TargetSet, language: str) -> SubjectFinder:
    return SubjectFinder(targets, language)


def _select_concept(is_preferred_by_iri: dict[str, bool]) -> str | None:
    """Return the only concept with a label, or the only one for which it is not an alternative label, or None."""
    iris = [iri for iri, is_preferred in is_preferred_by_iri.items() if is_preferred] or list(is_preferred_by_iri)
    return iris[0] if len(iris) == 1 else None
