"""The unifying similarity measure of section 4.1.4, as docs/reference/transposition-methods.md interprets it."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from similarity.baselines.topic_models import compute_tfidf_cosines
from similarity.terms import Documents, Matrix, SparseMatrix, count_terms

# `_count_character_ngrams` depends on this value: four UTF-16 code units form one 64-bit integer.
NGRAM_LENGTH = 4
MIN_SPELLING_SIMILARITY = 0.8


def compute_usm(left: Documents, right: Documents, *, use_character_ngrams: bool) -> Matrix:
    count_ngrams = _count_character_ngrams if use_character_ngrams else _count_token_ngrams
    jaccard = _compute_jaccard(count_ngrams([*left, *right]), len(left))
    return average_by_inverse_variance([compute_tfidf_cosines(left, right), jaccard, _match_approximately(left, right)])


def average_by_inverse_variance(measures: Sequence[Matrix]) -> Matrix:
    """Return the mean of `measures`, each weighted by the inverse of its variance. A constant one has weight 0."""
    variances = [float(measure.var()) for measure in measures]
    weights = [1 / variance if variance > 1e-12 else 0 for variance in variances]
    return np.asarray(np.average(measures, axis=0, weights=weights if any(weights) else None), np.float32)


def _count_token_ngrams(documents: Documents) -> SparseMatrix:
    """Count token n-grams. A non-empty document shorter than `NGRAM_LENGTH` is a single n-gram."""
    ngrams = [
        [tuple(terms[start : start + NGRAM_LENGTH]) for start in range(max(len(terms) - NGRAM_LENGTH + 1, bool(terms)))]
        for terms in documents
    ]
    return count_terms(ngrams)


def _count_character_ngrams(documents: Documents) -> SparseMatrix:
    """Count character n-grams. Each is read as an integer, which is faster than slicing strings."""
    ngrams = []
    for text in map(" ".join, documents):
        data = text.ljust(NGRAM_LENGTH * bool(text), "\0").encode("utf-16-le", "surrogatepass")
        ngrams.append(np.ndarray(max(len(data) // 2 - NGRAM_LENGTH + 1, 0), np.uint64, data, strides=2))
    vocabulary, columns = np.unique(np.concatenate(ngrams), return_inverse=True)
    rows = np.repeat(np.arange(len(documents)), list(map(len, ngrams)))
    return SparseMatrix((np.ones(len(rows), np.float32), (rows, columns)), (len(documents), len(vocabulary)))


def _compute_jaccard(counts: SparseMatrix, split_index: int) -> Matrix:
    indicators = _to_binary(counts)
    sizes = indicators.sum(axis=1)
    intersections = (indicators[split_index:] @ indicators[:split_index].T.toarray()).T
    unions = np.add.outer(sizes[:split_index], sizes[split_index:]) - intersections
    return np.asarray(intersections / np.maximum(unions, 1))


def _match_approximately(left: Documents, right: Documents) -> Matrix:
    """Return the fraction of two documents' distinct words that have a similar spelling in the other document."""
    vocabularies = [list(dict.fromkeys(chain(*documents))) for documents in (left, right)]
    left_words, right_words = (_to_binary(count_terms(documents)) for documents in (left, right))
    scorer, cutoff = Levenshtein.normalized_similarity, MIN_SPELLING_SIMILARITY - 1e-6
    is_similar = SparseMatrix(cdist(*vocabularies, scorer=scorer, score_cutoff=cutoff, dtype=np.uint8))
    counts = left_words @ _to_binary(right_words @ is_similar.T).T + _to_binary(left_words @ is_similar) @ right_words.T
    sizes = np.add.outer(left_words.sum(axis=1), right_words.sum(axis=1))
    return np.asarray(counts.toarray() / np.maximum(sizes, 1))


def _to_binary(counts: SparseMatrix) -> SparseMatrix:
    return SparseMatrix((counts > 0).astype(np.float32))
