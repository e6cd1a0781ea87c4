import numpy as np
import pytest

from similarity.baselines.usm import compute_usm


def test_usm_is_inverse_variance_mean_of_three_measures():
    left, right = [["owner"]], [["owners"], ["owner"], ["sea"], []]
    measures = np.array([[0, 1, 0, 0], [2 / 3, 1, 0, 0], [1, 1, 0, 0]])
    expected = np.average(measures, axis=0, weights=1 / measures.var(axis=1))
    assert compute_usm(left, right, use_character_ngrams=True)[0] == pytest.approx(expected)
