"""Create training examples in which an act shares less of the directive's wording than it really does."""

import random
from copy import copy
from itertools import chain

from similarity.alignment.act_features import ActFeatures

_REPLACED_TOKEN_RATIO = 0.25


def paraphrase_features(features: ActFeatures, replaced_term_ratio: float, seed: int) -> ActFeatures:
    """Return a copy of `features` with the terms of a simulated paraphrase.

    Most gold acts copy the directive, but the matches that are hard to find are in acts that reword it. This replaces
    `replaced_term_ratio` of the vocabulary throughout the act, replaces some further tokens, and reorders the words.
    """
    generator = random.Random(seed)
    vocabulary = sorted(set(chain(*features.heading_and_body_terms)))
    replaced_terms = set(generator.sample(vocabulary, round(replaced_term_ratio * len(vocabulary))))

    def paraphrase_terms(terms: list[str]) -> list[str]:
        replaced = [f"~{t}" if t in replaced_terms or generator.random() < _REPLACED_TOKEN_RATIO else t for t in terms]
        positions = [index + generator.gauss(0, 1) for index in range(len(terms))]
        return [term for _, term in sorted(zip(positions, replaced, strict=True))]

    paraphrase = copy(features)
    paraphrase.sentence_terms = [list(map(paraphrase_terms, sentences)) for sentences in features.sentence_terms]
    paraphrase.heading_terms = list(map(paraphrase_terms, features.heading_terms))
    del paraphrase.terms, paraphrase.heading_and_body_terms
    paraphrase.annex_sentence_terms = [list(map(paraphrase_terms, lines)) for lines in features.annex_sentence_terms]
    return paraphrase
