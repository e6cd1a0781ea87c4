"""Select the candidate pairs of units, and compute the features that do not depend on other matches.

Stored format: a model selects these features by name, so do not rename them or change their meaning.
In the names, "blend" is the mean similarity and "lead" is the margin.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from similarity.alignment.act_features import ActFeatures
from similarity.alignment.similarities import compute_similarities
from similarity.encoder.sentence_encoder import Encoder
from similarity.terms import Matrix, SparseMatrix

type CellIndices = tuple[NDArray[np.intp], ...]

AXIS_NAMES = ("column", "row")
_CANDIDATES_PER_ROW = 12
_CANDIDATES_PER_COLUMN = 6
_MIN_TOPIC_SIMILARITY = 0.4
_MIN_ANNEX_GAIN = 0.1
# The similarities that also get a margin feature for each axis.
_MARGIN_SIMILARITIES = ("blend", "words", "headings", "meaning", "meaning of headings", "articles")


@dataclass(frozen=True)
class Candidates:
    """The candidate pairs of two acts.

    `cells` has their row and column indices. `features` and `shared_terms`, the element-wise product of the two
    TF-IDF vectors, have a row for each candidate.
    """

    directive: ActFeatures
    national: ActFeatures
    self_similarities: tuple[Matrix, Matrix]
    vectors: tuple[SparseMatrix, SparseMatrix]
    shared_terms: SparseMatrix
    cells: CellIndices
    feature_names: tuple[str, ...]
    features: Matrix

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.directive.units), len(self.national.units)


def select_candidates(directive: ActFeatures, national: ActFeatures, encoder: Encoder | None) -> Candidates:
    similarities = compute_similarities(directive, national, encoder)
    matrices = dict(similarities.matrices)
    matrices["blend"] = np.mean(list(matrices.values()), axis=0)
    matrices |= {name: np.outer(scores, national.topic_scores[name]) for name, scores in directive.topic_scores.items()}
    ranks = [_compute_ranks(matrices["blend"], axis) for axis in (0, 1)]
    # One article on penalties is often transposed by an offence in every section, so all such pairs are candidates.
    is_sanction = matrices["sanctions"] > _MIN_TOPIC_SIMILARITY
    is_candidate = (ranks[1] < _CANDIDATES_PER_ROW) | (ranks[0] < _CANDIDATES_PER_COLUMN) | is_sanction
    is_candidate |= similarities.annex_matrices["national lines"] > matrices["national lines"] + _MIN_ANNEX_GAIN
    cells = rows, columns = np.nonzero(is_candidate)
    features: dict[str, NDArray[Any]] = {name: matrix[cells] for name, matrix in matrices.items()}
    for name in filter(matrices.__contains__, _MARGIN_SIMILARITIES):
        for axis, axis_name in enumerate(AXIS_NAMES):
            features[f"{name}, lead in {axis_name}"] = compute_margins(matrices[name], axis)[cells]
    for axis, axis_name in enumerate(AXIS_NAMES):
        features[f"rank in {axis_name}"] = np.log1p(ranks[axis][cells])
    for role, act, indices in (("directive", directive, rows), ("national", national, columns)):
        features[f"{role} length"] = np.log1p([len(terms) for terms in act.terms])[indices]
        features[f"{role} sentences"] = np.log([len(sentences) for sentences in act.sentence_terms])[indices]
        features[f"{role} points"] = np.log1p([unit.text.count("\n") for unit in act.units])[indices]
        features[f"{role} heading"] = np.array([bool(terms) for terms in act.heading_terms])[indices]
        features[f"{role} numbers"] = np.array([bool(terms) for terms in act.numbers])[indices]
    for name in ("length", "sentences", "points"):
        difference = features[f"directive {name}"] - features[f"national {name}"]
        features[f"gap in {name}"] = np.abs(difference)
        features[f"excess in {name}"] = difference
    features["exempt"] = directive.exemption_flags[rows]
    features["place in directive"] = (rows + 0.5) / len(directive.units)
    labels = [np.array([unit.label for unit in act.units]) for act in (directive, national)]
    features["same label"] = labels[0][rows] == labels[1][columns]
    has_paragraphs = any(len(unit.address) > 1 for unit in (*directive.units, *national.units))
    features["paragraphs"] = np.full(len(rows), has_paragraphs)
    features["one language"] = np.full(len(rows), directive.language == national.language)
    for name, matrix in similarities.annex_matrices.items():
        features[f"{name} with annexes"] = matrix[cells]
        features[f"{name} with annexes, lead in column"] = compute_margins(matrix, 0)[cells]
    for name in ("blend", "words"):
        for axis, axis_name in enumerate(AXIS_NAMES):
            features[f"{name}, z-score in {axis_name}"] = _compute_z_scores(matrices[name], axis)[cells]
    for name in ("words", "phrases"):
        # An act that rewords the directive has low similarities throughout.
        typical_similarity = np.quantile(matrices[name].max(axis=1), 0.75)
        features[f"typical {name}"] = np.full(len(rows), typical_similarity)
        features[f"relative {name}"] = np.log1p(matrices[name][cells] / (typical_similarity + 0.02))
    for role, act, indices in (("directive", directive, rows), ("national", national, columns)):
        features[f"{role} opens article"] = (np.diff(act.article_indices, prepend=-1) > 0)[indices]
        features[f"{role} article size"] = np.log(np.bincount(act.article_indices))[act.article_indices[indices]]
    for name in ("sanctions", "remedies", "definitions"):
        features[f"directive {name}"] = directive.topic_scores[name][rows]
    matrix = np.column_stack(list(features.values()))
    shared_terms = SparseMatrix(similarities.vectors[0][rows].multiply(similarities.vectors[1][columns]))
    return Candidates(
        directive,
        national,
        similarities.self_similarities,
        similarities.vectors,
        shared_terms,
        cells,
        tuple(features),
        matrix,
    )


def compute_margins(scores: Matrix, axis: int) -> Matrix:
    """Subtract from each score the highest other score along `axis`."""
    padding = [(0, int(axis == dimension)) for dimension in (0, 1)]
    partitioned = np.partition(np.pad(scores, padding), -2, axis=axis)
    highest, second_highest = (partitioned.take([index], axis=axis) for index in (-1, -2))
    return np.asarray(scores - np.where(scores >= highest, second_highest, highest))


def _compute_z_scores(scores: Matrix, axis: int) -> Matrix:
    deviations = scores - scores.mean(axis=axis, keepdims=True)
    return np.asarray(deviations / (scores.std(axis=axis, keepdims=True) + 0.01))


def _compute_ranks(scores: Matrix, axis: int) -> NDArray[np.intp]:
    """Rank in descending order. Scores that differ only by rounding error are ties, broken by document order."""
    return np.argsort(np.argsort(-scores.round(9), axis=axis, stable=True), axis=axis)
