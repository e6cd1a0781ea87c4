"""The features of a single act, which do not depend on the act that it is compared with."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from legislation.language import Language, get_official_language
from legislation.model import Act
from similarity.annexes import assign_annex_texts
from similarity.cross_references import find_internal_references, remove_declarations
from similarity.exemptions import find_exemption_reason
from similarity.language_patterns import NEVER_MATCHING_PATTERN, load_language_patterns
from similarity.quantities import extract_quantities
from similarity.stems import WORD_PATTERN, extract_stems, get_stemmer
from similarity.terms import Matrix, SparseMatrix, count_terms
from similarity.units import Level, Unit, extract_units

_QUOTED_TERM = re.compile(r"""(?<!\w)["'«‘“] ?([^\W\d][^"«»“”‘\n]{1,70}?) ?["'»’”](?!\w)""")
_ACT_NUMBER = re.compile(r"\b\d{1,4}/\d{1,4}\b")
_SENTENCE_END = re.compile(r"\n|(?<=\w{3}[.;·])\s+")
_MIN_SENTENCE_TERM_COUNT = 3
_TOPIC_SMOOTHING_TERM_COUNT = 50
# Stored format: these are feature names in models, and keys of `[topics]` in similarity.toml.
_TOPIC_NAMES = ("sanctions", "remedies", "definitions", "scope", "authorities")


@dataclass(eq=False)
class ActFeatures:
    """Lazily computed features of `units`. A list or array has one item for each unit."""

    units: list[Unit]
    language: Language
    annex_texts: list[str]

    @cached_property
    def sentence_terms(self) -> list[list[list[str]]]:
        """The stems of each sentence or point. Every unit has at least one."""
        return [_extract_sentence_terms(unit.text, self.language) for unit in self.units]

    @cached_property
    def annex_sentence_terms(self) -> list[list[list[str]]]:
        """The same for the annexes to which each unit gives force."""
        return [_extract_sentence_terms(text, self.language) for text in self.annex_texts]

    @cached_property
    def terms(self) -> list[list[str]]:
        return [[term for sentence in sentences for term in sentence] for sentences in self.sentence_terms]

    @cached_property
    def heading_terms(self) -> list[list[str]]:
        return [extract_stems(unit.heading, self.language) for unit in self.units]

    @cached_property
    def heading_and_body_terms(self) -> list[list[str]]:
        return [heading + body for heading, body in zip(self.heading_terms, self.terms, strict=True)]

    @cached_property
    def defined_terms(self) -> list[list[str]]:
        return [extract_stems(" ".join(_QUOTED_TERM.findall(unit.text)), self.language) for unit in self.units]

    @cached_property
    def numbers(self) -> list[list[str]]:
        """Quantities and the numbers of cited acts, in a language-independent form."""
        return [
            [f"{quantity.value:g} {quantity.unit}" for quantity in extract_quantities(unit.text, self.language)]
            + _ACT_NUMBER.findall(unit.text)
            for unit in self.units
        ]

    @cached_property
    def words_by_stem(self) -> dict[str, str]:
        """The most frequent word of each stem."""
        texts = map(str.lower, (*(f"{unit.heading} {unit.text}" for unit in self.units), *self.annex_texts))
        word_counts = Counter(word for text in texts for word in WORD_PATTERN.findall(text))
        stem_word = get_stemmer(self.language)
        return {stem: word for word, _ in reversed(word_counts.most_common()) if (stem := stem_word(word))}

    @cached_property
    def article_indices(self) -> NDArray[np.intp]:
        """The index, within the act, of the article that contains each unit."""
        indices: dict[object, int] = {}
        return np.array([indices.setdefault(unit.article_key, len(indices)) for unit in self.units])

    @cached_property
    def references(self) -> SparseMatrix:
        """The adjacency matrix of the references from each unit (row) to the other units (columns)."""
        indices_by_label = defaultdict(list)
        for index, unit in enumerate(self.units):
            for label in {unit.number, unit.number.partition(".")[0]}:
                indices_by_label[label.upper()].append(index)
        rows = []
        for index, unit in enumerate(self.units):
            target_indices = set()
            for article, paragraph in find_internal_references(unit.text, self.language):
                label = f"{article or unit.number.partition('.')[0]}.{paragraph}".upper()
                target_indices.update(indices_by_label.get(label) or indices_by_label.get(article, []))
            rows.append(sorted(target_indices - {index}))
        return count_terms(rows, range(len(self.units)))

    @cached_property
    def topic_scores(self) -> dict[str, Matrix]:
        """The keyword density, from 0 to 1, of each topic on which national wording differs from the directive's."""
        patterns = load_language_patterns(self.language).topics
        texts = [self.language.fold_text(f"{unit.heading} {unit.text}") for unit in self.units]
        lengths = np.array([len(terms) + _TOPIC_SMOOTHING_TERM_COUNT for terms in self.terms])
        scores: dict[str, Matrix] = {}
        for name in _TOPIC_NAMES:
            counts = np.array([len(re.findall(patterns.get(name, NEVER_MATCHING_PATTERN), text)) for text in texts])
            scores[name] = np.tanh(_TOPIC_SMOOTHING_TERM_COUNT * counts / lengths)
        return scores

    @cached_property
    def exemption_flags(self) -> Matrix:
        return np.array([find_exemption_reason(unit.text, self.language) is not None for unit in self.units], float)


def _extract_sentence_terms(text: str, language: Language) -> list[list[str]]:
    """Return the stems of each sentence of `text`, with short sentences merged."""
    sentences: list[list[str]] = [[]]
    for terms in (extract_stems(sentence, language) for sentence in _SENTENCE_END.split(text)):
        if min(len(terms), len(sentences[-1])) < _MIN_SENTENCE_TERM_COUNT:
            sentences[-1] += terms
        else:
            sentences.append(terms)
    return sentences


@lru_cache(maxsize=8)
def get_act_features(act: Act, level: Level) -> ActFeatures:
    """Return the features of the units of `act`, with its declarations removed."""
    language = get_official_language(act.language)
    units = []
    for unit in extract_units(act, level):
        heading = remove_declarations(unit.heading, language).strip()
        units.append(replace(unit, heading=heading, text=remove_declarations(unit.text, language)))
    # At point level, the items of an annex are units of their own.
    annex_texts = [""] * len(units) if level == "point" else assign_annex_texts(act, [unit.text for unit in units])
    return ActFeatures(units, language, annex_texts)
