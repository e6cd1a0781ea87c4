import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

from similarity.alignment.classifiers import export_tree_arrays, predict_probabilities


def test_exported_trees_match_scikit_learn_predictions():
    features = np.random.default_rng(1).normal(size=(300, 4)).round(4)
    labels = features[:, 0] * features[:, 1] > 0
    model = HistGradientBoostingClassifier(max_iter=10, max_depth=4).fit(features, labels)
    expected = model.predict_proba(features)[:, 1]
    assert predict_probabilities(export_tree_arrays(model), features) == pytest.approx(expected, abs=1e-6)
