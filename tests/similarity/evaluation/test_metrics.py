import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from similarity.evaluation import metrics


def test_computes_precision_and_recall_at_each_threshold():
    scores, gold_matrix = np.array([[0.9, 0.6], [0.3, 0.1]]), np.array([[True, False], [True, False]])
    curve = metrics.compute_precision_recall_curve(scores, gold_matrix, gold_count=4)
    assert curve[[30, 31, 90, 91]].tolist() == [[2 / 3, 0.5], [0.5, 0.25], [1, 0.25], [0, 0]]
    assert metrics.find_best_threshold_index([curve]) == 11


def test_macro_f_score_uses_mean_precision_and_recall():
    assert metrics.compute_macro_metrics([np.array([1, 0.0]), np.array([0.0, 1])]) == (0.5, 0.5, 0.5)


def test_bootstrap_resamples_acts():
    points = [np.array([0.2, 0.2]), np.array([0.8, 0.8])]
    assert metrics.bootstrap_f_interval(points, ["a", "b"]) == pytest.approx((0.2, 0.8))
    assert metrics.bootstrap_f_interval(points, ["a", "a"]) is None


def test_kappa_matches_scikit_learn():
    first, second = {1, 2, 3, 4}, {3, 4, 5}
    expected = cohen_kappa_score(*([index in matches for index in range(20)] for matches in (first, second)))
    assert metrics.compute_cohen_kappa(first, second, 20) == pytest.approx(expected)
