"""The default network's input: token features, with frozen vectors for words and stems."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ner.features import STEM_LENGTH, FeatureEncoder
from ner.token_forms import normalize_tokens
from ner.training.examples import build_vocabulary
from ner.training.vectors import WordVectors

# The features with trainable embeddings: (dimensions, minimum count of a value).
TRAINABLE_FEATURES = {"prefix": (24, 3), "suffix": (24, 3), "ending": (12, 3)}
# These scale the frozen vectors to about the variance that trainable embeddings reach.
_VECTOR_NORM = 5
_CASE_SCALE = 2


class Lexicon(NamedTuple):
    encoder: FeatureEncoder
    frozen_tables: dict[str, NDArray[np.float32]]
    trainable_dimensions: dict[str, int]


def build_lexicon(
    labelled_counts: Counter[str],
    corpus_counts: Counter[str],
    vectors: WordVectors,
    language: str,
    shape_feature: tuple[str, int],
) -> Lexicon:
    """Build the vocabularies and tables from token counts. `shape_feature` is a (name, dimensions) pair."""
    centred = vectors.table - vectors.table.mean(axis=0)
    norms = np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-6)
    case_frequencies = _compute_case_frequencies(vectors, corpus_counts, language)
    words = np.hstack([centred / norms * _VECTOR_NORM, case_frequencies * _CASE_SCALE])

    # An out-of-vocabulary inflection or misspelling often has the stem of a known word.
    indices_by_stem = defaultdict(list)
    for index, word in enumerate(vectors.words):
        if len(word) >= STEM_LENGTH:
            indices_by_stem[word[:STEM_LENGTH]].append(index)
    unknown = np.zeros(words.shape[1])
    frozen = {
        "word": np.array([unknown, *words], np.float32),
        "stem": np.array([unknown, *(words[indices].mean(axis=0) for indices in indices_by_stem.values())], np.float32),
    }
    trainable = {shape_feature[0]: (shape_feature[1], 2), **TRAINABLE_FEATURES}
    vocabularies = {"word": list(vectors.words)}
    for feature, (_, min_count) in trainable.items():
        vocabularies[feature] = build_vocabulary(feature, labelled_counts, language, min_count)
    vocabularies["stem"] = list(indices_by_stem)
    dimensions = {feature: size for feature, (size, _) in trainable.items()}
    return Lexicon(FeatureEncoder(language, vocabularies), frozen, dimensions)


def _compute_case_frequencies(vectors: WordVectors, token_counts: Counter[str], language: str) -> NDArray[np.float64]:
    """Return each word's relative frequency in lower case, title case and upper case.

    In an upper-case line, this feature distinguishes a signatory's name from the title of their office.
    """
    word_indices = {word: index for index, word in enumerate(vectors.words)}
    counts = np.zeros((len(word_indices), 3))
    for (token, count), word in zip(token_counts.items(), normalize_tokens(list(token_counts), language), strict=True):
        if word in word_indices:
            counts[word_indices[word], 0 if token[0].islower() else 2 if token.isupper() else 1] += count
    return np.asarray(counts / (counts.sum(axis=1, keepdims=True) + 1))
