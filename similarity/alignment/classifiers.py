"""The aligner's classifiers. scikit-learn trains them, and NumPy evaluates them from arrays.

Stored format: the keys of a classifier's arrays are part of the array names in models. Do not rename them.
"""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from similarity.model_file import ModelArrays
from similarity.terms import Matrix

_TREE_COUNT = 200
_MAX_TREE_DEPTH = 4
_HIDDEN_UNIT_COUNT = 32
_FEATURE_DECIMALS = 4


def predict_probabilities(arrays: ModelArrays, features: Matrix) -> Matrix:
    logits = _evaluate_trees(arrays, features) if "split" in arrays else _evaluate_network(arrays, features)
    return np.asarray(expit(logits))


def _evaluate_network(arrays: ModelArrays, features: Matrix) -> Matrix:
    values = (features - arrays["mean"]) / arrays["scale"]
    if "hidden" in arrays:
        values = np.maximum(values @ arrays["hidden"] + arrays["hidden bias"], 0)
    return np.asarray(values @ arrays["weights"] + arrays["bias"])


def _evaluate_trees(arrays: ModelArrays, features: Matrix) -> Matrix:
    """Traverse all trees at once, one level per step. Both children of a leaf are the leaf itself."""
    # Round as in training, so that a value equal to a split threshold takes the same branch on every processor.
    features = features.round(_FEATURE_DECIMALS)
    nodes = np.broadcast_to(arrays["roots"], (len(features), len(arrays["roots"])))
    for _ in range(_MAX_TREE_DEPTH):
        values = np.take_along_axis(features, arrays["feature"][nodes], axis=1)
        nodes = arrays["children"][nodes, (values > arrays["split"][nodes]).astype(np.intp)]
    return np.asarray(arrays["value"][nodes].sum(axis=1) + arrays["bias"])


def fit_network(
    features: Matrix, labels: NDArray[np.bool_], weights: Matrix, *, has_hidden_layer: bool, seed: int = 1
) -> ModelArrays:
    """Fit a network with one hidden layer, or else a logistic regression."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression
    from sklearn.neural_network import MLPClassifier

    mean, standard_deviation = features.mean(axis=0), features.std(axis=0)
    # An infinite scale disables a feature that is constant in the training data.
    scale = np.where(standard_deviation > 1e-4, standard_deviation, np.inf).astype(np.float32)
    options = {"max_iter": 30, "learning_rate_init": 0.003, "random_state": seed}
    model = (
        MLPClassifier((_HIDDEN_UNIT_COUNT,), alpha=1, batch_size=min(256, len(labels)), **options)
        if has_hidden_layer
        else LogisticRegression(alpha=10, max_iter=200)
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit((features - mean) / scale, labels, sample_weight=weights)
    arrays = {"mean": mean, "scale": scale}
    if not has_hidden_layer:
        return arrays | {"weights": model.coef_[0], "bias": model.intercept_}
    hidden_layer = {"hidden": model.coefs_[0], "hidden bias": model.intercepts_[0]}
    return arrays | hidden_layer | {"weights": model.coefs_[1][:, 0], "bias": model.intercepts_[1]}


def fit_trees(features: Matrix, labels: NDArray[np.bool_], weights: Matrix) -> ModelArrays:
    from sklearn.ensemble import HistGradientBoostingClassifier

    model = HistGradientBoostingClassifier(
        max_iter=_TREE_COUNT,
        learning_rate=0.06,
        max_depth=_MAX_TREE_DEPTH,
        min_samples_leaf=30,
        l2_regularization=5,
        max_features=0.3,
        max_bins=32,
        early_stopping=False,
        random_state=1,
    )
    return export_tree_arrays(model.fit(features.astype(float).round(_FEATURE_DECIMALS), labels, weights))


def export_tree_arrays(model: Any) -> ModelArrays:
    """Convert fitted trees to arrays. This reads private scikit-learn attributes, so a test compares predictions."""
    trees = [tree.nodes for (tree,) in model._predictors]
    sizes = [len(tree) for tree in trees]
    roots, nodes = np.cumsum([0, *sizes[:-1]]), np.concatenate(trees)
    children = np.column_stack([nodes["left"], nodes["right"]]) + np.repeat(roots, sizes)[:, None]
    leaves = np.flatnonzero(nodes["is_leaf"])
    children[leaves] = leaves[:, None]
    return {
        "roots": roots.astype(np.int32),
        "children": children.astype(np.int32),
        "feature": nodes["feature_idx"].astype(np.int16),
        "split": nodes["num_threshold"],
        "value": nodes["value"].astype(np.float32),
        "bias": model._baseline_prediction.ravel(),
    }
