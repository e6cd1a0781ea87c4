"""Learn, from the probable matches of one pair, which national terms replace the directive's terms."""

import numpy as np

from similarity.terms import Matrix, SparseMatrix, compute_idf, compute_tfidf

_MIN_MATCH_PROBABILITY = 0.3
_MIN_DICE_COEFFICIENT = 0.3
_MAX_TERM_COUNT = 2000


def compute_translated_cosines(directive: SparseMatrix, national: SparseMatrix, probabilities: Matrix) -> Matrix:
    """Return the cosine of each pair of units after translating the national terms.

    An act that writes "the Director" for "the competent authority" does so throughout, so the two terms occur together
    in the matches. `directive` and `national` have a row of term weights for each unit, with the same columns.
    """
    rows, columns = np.nonzero(probabilities > _MIN_MATCH_PROBABILITY)
    weights = probabilities[rows, columns]
    left, right = (SparseMatrix(vectors.sign()) for vectors in (directive, national))
    # A term that both units of a match contain needs no translation there.
    shared = left[rows].multiply(right[columns])
    left_only, right_only = left[rows] - shared, right[columns] - shared
    left_totals, right_totals = weights @ left_only, weights @ right_only
    left_terms, right_terms = (_select_frequent_terms(totals) for totals in (left_totals, right_totals))
    translation = SparseMatrix((left.shape[1], left.shape[1]))
    if len(left_terms) and len(right_terms):
        counts = (right_only[:, right_terms].T.multiply(weights) @ left_only[:, left_terms]).toarray()
        # Subtract one occurrence, so that a match is not evidence for itself.
        dice = 2 * (counts - 1) / np.add.outer(right_totals[right_terms], left_totals[left_terms])
        best = dice.round(9).argmax(axis=1)
        scores = dice[np.arange(len(best)), best]
        scores[scores < _MIN_DICE_COEFFICIENT] = 0
        translation = SparseMatrix((scores, (right_terms, left_terms[best])), translation.shape)
    translated = SparseMatrix(right.maximum((right @ translation).minimum(1)))
    idf_weights = compute_idf(left, 1) * (left.sum(axis=0) > 0)
    vectors = [compute_tfidf(counts, idf_weights) for counts in (left, translated)]
    return np.asarray((vectors[0] @ vectors[1].T).toarray())


def _select_frequent_terms(totals: Matrix) -> np.ndarray:
    indices = np.argsort(-totals.round(9), stable=True)[:_MAX_TERM_COUNT]
    return indices[totals[indices] > 1]
