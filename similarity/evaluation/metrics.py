"""Precision, recall and F-score as Nanda et al. define them; confidence intervals, calibration and Cohen's kappa."""

from collections.abc import Collection, Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from similarity.terms import Matrix

type FloatArray = NDArray[np.float64]

THRESHOLDS = np.arange(101) / 100
_RESAMPLE_COUNT = 2000
_BIN_EDGES = (0.1, 0.3, 0.5, 0.7, 0.9, 1.0)


class Metrics(NamedTuple):
    precision: float
    recall: float
    f: float


class CalibrationBin(NamedTuple):
    """The pairs of units with a score in one range, and the fraction that match. The field names are JSON keys."""

    lowest: float
    highest: float
    pairs: int
    mean_score: float
    share_right: float


def compute_precision_recall_curve(scores: Matrix, gold_matrix: NDArray[np.bool_], gold_count: int) -> FloatArray:
    """Return a (precision, recall) point for each of `THRESHOLDS`. Precision is 0 if no match is predicted."""
    predicted_counts, correct_counts = (
        len(values) - np.searchsorted(np.sort(values.astype(float).round(3)), THRESHOLDS)
        for values in (scores.ravel(), scores[gold_matrix])
    )
    precisions = correct_counts / np.maximum(predicted_counts, 1)
    return np.column_stack([precisions, np.minimum(correct_counts / gold_count, 1)])


def compute_f_score(points: FloatArray) -> FloatArray:
    """Return the harmonic mean over the last axis of `points`, which holds precision and recall."""
    return np.asarray(2 * points.prod(axis=-1) / np.maximum(points.sum(axis=-1), 1e-12))


def compute_macro_metrics(points: Sequence[FloatArray]) -> Metrics:
    """Return the mean precision, the mean recall, and the F-score of those two means."""
    mean = np.mean(points, axis=0)
    return Metrics(float(mean[0]), float(mean[1]), float(compute_f_score(mean)))


def find_best_threshold_index(curves: Sequence[FloatArray]) -> int:
    """Return the index in `THRESHOLDS` with the highest macro F-score."""
    return int(compute_f_score(np.mean(curves, axis=0)).argmax())


def bootstrap_f_interval(points: Sequence[FloatArray], act_keys: Sequence[Hashable]) -> tuple[float, float] | None:
    """Return the 95% interval of the macro F-score. It resamples acts, because pairs with the same act correlate."""
    indices_by_key = {key: index for index, key in enumerate(dict.fromkeys(act_keys))}
    if (act_count := len(indices_by_key)) < 2:
        return None
    samples = np.random.default_rng(1).multinomial(act_count, np.full(act_count, 1 / act_count), _RESAMPLE_COUNT)
    weights = samples[:, [indices_by_key[key] for key in act_keys]]
    means = weights @ np.array(points) / weights.sum(axis=1, keepdims=True)
    low, high = np.quantile(compute_f_score(means), [0.025, 0.975])
    return float(low), float(high)


def compute_class_weighted_metrics(expected: Sequence[bool], predicted: Sequence[bool]) -> Metrics:
    """Average the metrics of the two classes, weighted by class size (equation 10 of the paper)."""
    from sklearn.metrics import precision_recall_fscore_support

    values = precision_recall_fscore_support(expected, predicted, average="weighted", zero_division=0)
    return Metrics(*map(float, values[:3]))


def compute_calibration(scores: FloatArray, labels: NDArray[np.bool_]) -> list[CalibrationBin]:
    bins = []
    for low, high in pairwise(_BIN_EDGES):
        mask = (scores >= low) & ((scores < high) | (high == 1))
        if mask.any():
            means = float(scores[mask].mean()), float(labels[mask].mean())
            bins.append(CalibrationBin(low, high, int(mask.sum()), *means))
    return bins


def compute_cohen_kappa(first: Collection[Hashable], second: Collection[Hashable], candidate_count: int) -> float:
    """Return Cohen's kappa of two sets of matches that were selected from `candidate_count` pairs."""
    observed = 1 - len(set(first) ^ set(second)) / candidate_count
    first_rate, second_rate = len(first) / candidate_count, len(second) / candidate_count
    expected = first_rate * second_rate + (1 - first_rate) * (1 - second_rate)
    return 1.0 if expected == 1 else (observed - expected) / (1 - expected)
