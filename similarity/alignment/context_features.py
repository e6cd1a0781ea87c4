"""Features of a candidate that depend on the probabilities of the other candidates.

Stored format: a model's weights depend on the order of these features, whose names are not stored. Only append.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import correlate1d

from similarity.alignment.candidates import AXIS_NAMES, Candidates, compute_margins
from similarity.alignment.term_translation import compute_translated_cosines
from similarity.terms import Matrix, SparseMatrix, count_terms

_DISTANCE_WEIGHTS = 0.6 ** np.arange(6)


def compute_context_features(candidates: Candidates, probabilities: Matrix) -> dict[str, Matrix]:
    """Compute features of competition, order, cross-references and subject from the last round's `probabilities`."""
    cells = rows, columns = candidates.cells
    matrix = np.zeros(candidates.shape)
    matrix[cells] = probabilities
    features = {"probability": probabilities}
    for axis, name in enumerate(AXIS_NAMES):
        indices = cells[1 - axis]
        features[f"max other in {name}"] = probabilities - compute_margins(matrix, axis)[cells]
        features[f"sum of others in {name}"] = np.log1p(matrix.sum(axis=axis)[indices] - probabilities)
        features[f"exclusive terms in {name}"] = _score_exclusive_terms(candidates.shared_terms, indices, probabilities)

    padded = np.pad(matrix, 1)
    for name, row_step, column_step in (("diagonal", 1, 1), ("row", 0, 1), ("column", 1, 0)):
        before, after = (padded[rows + 1 + sign * row_step, columns + 1 + sign * column_step] for sign in (-1, 1))
        features[f"max {name} neighbour"] = np.maximum(before, after)
        features[f"min {name} neighbour"] = np.minimum(before, after)
    preceding, following = _sum_preceding_cells(matrix)[cells], np.flip(_sum_preceding_cells(np.flip(matrix)))[cells]
    features["max order support"] = np.maximum(preceding, following)
    features["min order support"] = np.minimum(preceding, following)
    features["path loss"] = _compute_path_loss(matrix)[cells]

    left, right = candidates.directive, candidates.national
    memberships = [count_terms([[index] for index in act.article_indices]) for act in (left, right)]
    article_matrix = memberships[0].T @ matrix @ memberships[1]
    article_sums = article_matrix[left.article_indices[rows], right.article_indices[columns]]
    features["sum of others in articles"] = np.log1p(np.maximum(article_sums - probabilities, 0))
    for name, left_links, right_links in (
        ("outgoing references", left.references, right.references),
        ("incoming references", SparseMatrix(left.references.T), SparseMatrix(right.references.T)),
    ):
        norms = np.sqrt(left_links.sum(axis=1)[rows] * right_links.sum(axis=1)[columns])
        features[f"matched {name}"] = np.minimum((left_links @ matrix @ right_links.T)[cells] / np.maximum(norms, 1), 1)
        features[f"both have {name}"] = np.sign(norms)

    propagated = _propagate_probabilities(matrix, *candidates.self_similarities)
    features["propagated probability"] = propagated[cells]
    features["propagated probability margin"] = compute_margins(propagated, 1)[cells]
    # If an act transposes little of the directive, its similarities are probably coincidental.
    row_maxima = matrix.max(axis=1)
    features["mean of row maxima"] = np.full(len(rows), row_maxima.mean())
    features["mean of top row maxima"] = np.full(len(rows), np.sort(row_maxima)[-5:].mean())
    window_means = correlate1d(matrix.max(axis=0), np.array([1, 1, 1, 0, 1, 1, 1]) / 6, mode="constant")
    features["mean of adjacent column maxima"] = window_means[columns]

    translated = compute_translated_cosines(*candidates.vectors, matrix)
    features["translated cosine"] = translated[cells]
    for axis, name in enumerate(AXIS_NAMES):
        features[f"translated cosine margin in {name}"] = compute_margins(translated, axis)[cells]
    # One duty is often spread over the paragraphs of a national article, which refer to each other.
    row_sums = (matrix @ memberships[1])[rows, right.article_indices[columns]]
    column_sums = (memberships[0].T @ matrix)[left.article_indices[rows], columns]
    features["sum of others in national article"] = np.log1p(np.maximum(row_sums - probabilities, 0))
    features["sum of others in directive article"] = np.log1p(np.maximum(column_sums - probabilities, 0))
    features["refers to a match"] = np.minimum((matrix @ right.references.T)[cells], 1)
    features["is referred to by a match"] = np.minimum((matrix @ right.references)[cells], 1)
    features["qualifies a match"] = np.minimum((left.references @ matrix)[cells], 1)
    # The share of a candidate's probability among those of its row, and of its column.
    for axis, name in enumerate(AXIS_NAMES):
        features[f"share of {name}"] = probabilities / (matrix.sum(axis=axis)[cells[1 - axis]] + 0.05)
    return features


def _score_exclusive_terms(shared_terms: SparseMatrix, indices: NDArray[np.intp], probabilities: Matrix) -> Matrix:
    """Return each candidate's similarity from the terms that no probable match with the same index also shares."""
    candidate_indices = np.repeat(np.arange(len(indices)), np.diff(shared_terms.indptr))
    keys = indices[candidate_indices] * shared_terms.shape[1] + shared_terms.indices
    _, groups = np.unique(keys, return_inverse=True)
    log_complements = np.log1p(-0.99 * probabilities[candidate_indices])
    exclusivity = np.exp(np.bincount(groups, log_complements)[groups] - log_complements)
    return np.asarray(np.bincount(candidate_indices, shared_terms.data * exclusivity, len(indices)), float)


def _sum_preceding_cells(matrix: Matrix) -> Matrix:
    """Sum, weighted by distance, the cells that precede each cell in both acts."""
    window = np.concatenate([_DISTANCE_WEIGHTS[::-1], np.zeros(len(_DISTANCE_WEIGHTS) + 1)])
    for axis in (0, 1):
        matrix = correlate1d(matrix, window, axis=axis, mode="constant")
    return matrix


def _compute_path_loss(matrix: Matrix) -> Matrix:
    """Return how much the score of the best monotonic alignment decreases if it must include each cell."""
    path_scores = _compute_prefix_scores(matrix) + matrix + np.flip(_compute_prefix_scores(np.flip(matrix)))
    return np.asarray(np.log1p(path_scores.max() - path_scores))


def _compute_prefix_scores(matrix: Matrix) -> Matrix:
    """Return the score of the best monotonic alignment of the rows and columns before each cell."""
    sums = np.zeros((matrix.shape[0] + 1, matrix.shape[1] + 1))
    for row, probabilities in enumerate(matrix):
        sums[row + 1, 1:] = np.maximum.accumulate(np.maximum(sums[row, 1:], sums[row, :-1] + probabilities))
    return sums[:-1, :-1]


def _propagate_probabilities(matrix: Matrix, left: Matrix, right: Matrix) -> Matrix:
    """Score each cell by the matches between the units that are similar to its two units, each in its own act."""
    left, right = (similarities - np.diag(similarities.diagonal()) for similarities in (left, right))
    norms = np.outer(np.sqrt(left**2 @ matrix.sum(axis=1)), np.sqrt(right**2 @ matrix.sum(axis=0)))
    return np.asarray(left @ (SparseMatrix(matrix) @ right) / (norms + 0.01))
