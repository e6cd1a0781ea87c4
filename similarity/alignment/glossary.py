"""Translate the stems of one act to those of an act in another language, so that their terms can be compared."""

from collections.abc import Mapping

import numpy as np

from similarity.encoder.sentence_encoder import Encoder
from similarity.terms import normalize_rows

_NEIGHBOUR_COUNT = 10


def build_glossary(target: Mapping[str, str], source: Mapping[str, str], encoder: Encoder) -> dict[str, str]:
    """Map each stem of `source` to the most similar stem of `target`, if one is similar. Both map stems to words."""
    if not target or not source:
        return {}
    embeddings = (encoder.encode_words(list(words_by_stem.values())) for words_by_stem in (target, source))
    target_vectors, source_vectors = (normalize_rows(vectors - vectors.mean(axis=0)) for vectors in embeddings)
    cosines = source_vectors @ target_vectors.T
    # Some words are similar to all others, so subtract each word's mean cosine with its nearest neighbours (CSLS).
    source_means = np.sort(cosines, axis=1)[:, -_NEIGHBOUR_COUNT:].mean(axis=1, keepdims=True)
    target_means = np.sort(cosines, axis=0)[-_NEIGHBOUR_COUNT:].mean(axis=0)
    margins = 2 * cosines - source_means - target_means
    target_stems = list(target)
    return {stem: target_stems[row.argmax()] for stem, row in zip(source, margins, strict=True) if row.max() > 0}
