"""Evaluate classifiers on equal numbers of matches and non-matches (section 5 of Nanda et al.)."""

from collections.abc import Sequence

import numpy as np

from similarity.baselines.classifiers import ClassifierTrainer, LabeledPair, predict_labels
from similarity.evaluation.metrics import Metrics, compute_class_weighted_metrics

_FOLD_COUNT = 10


def evaluate_on_balanced_examples(
    methods: Sequence[str], examples: Sequence[LabeledPair]
) -> dict[tuple[str, str], Metrics]:
    """Return the metrics by (method, protocol), or {} if a class has fewer examples than there are folds."""
    from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit

    labels = np.array([example.is_match for example in examples])
    if min(labels.sum(), (~labels).sum()) < _FOLD_COUNT:
        return {}
    splitters = {
        "80/20": StratifiedShuffleSplit(1, test_size=0.2, random_state=1),
        "10-fold": StratifiedKFold(_FOLD_COUNT, shuffle=True, random_state=1),
    }
    metrics: dict[tuple[str, str], Metrics] = {}
    for protocol, splitter in splitters.items():
        expected: list[bool] = []
        predicted: dict[str, list[bool]] = {method: [] for method in methods}
        for train_indices, test_indices in splitter.split(labels, labels):
            trainer = ClassifierTrainer([examples[index] for index in train_indices], ())
            test_examples = [examples[index] for index in test_indices]
            expected += labels[test_indices].tolist()
            for method in methods:
                predicted[method] += predict_labels(trainer.train_classifier(method), test_examples).tolist()
        for method in methods:
            metrics[method, protocol] = compute_class_weighted_metrics(expected, predicted[method])
    return metrics
