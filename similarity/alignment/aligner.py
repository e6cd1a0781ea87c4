"""Classify the candidates in rounds. Each round derives features from the probabilities of the previous one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from legislation.errors import InputError
from similarity.alignment.candidates import Candidates
from similarity.alignment.classifiers import fit_network, fit_trees, predict_probabilities
from similarity.alignment.context_features import compute_context_features
from similarity.model_file import ModelArrays
from similarity.terms import Matrix

# Stored format: the array of a variant's feature names. The other arrays are "VARIANT.ROUND.CLASSIFIER.PARAMETER".
FEATURE_NAMES_KEY = "{}.features"

_ROUND_COUNT = 3
_NETWORK_COUNT = 3
_EASY_NEGATIVE_THRESHOLD = 0.01
_EASY_NEGATIVE_STRIDE = 6


@dataclass(frozen=True)
class TrainingExample:
    """The candidates of a directive and an act, with the gold label of each.

    A candidate for which `is_known` is False has no label, and only provides context for the others.
    """

    candidates: Candidates
    labels: NDArray[np.bool_]
    is_known: NDArray[np.bool_] | bool = True


@dataclass(frozen=True)
class Aligner:
    """A trained aligner. `rounds` contains the ensemble of classifiers of each round."""

    feature_names: tuple[str, ...]
    rounds: Sequence[Sequence[ModelArrays]]

    def predict_probabilities(self, candidates: Candidates) -> Matrix:
        """Return the probability that each directive unit (row) is transposed by each national unit (column)."""
        if not set(self.feature_names) <= set(candidates.feature_names):
            raise InputError("the model has features that this version of nomokg lacks; upgrade nomokg to use it")
        # A model from an earlier version uses some of the static features, and the first of the context features.
        static_columns = list(map(candidates.feature_names.index, self.feature_names))
        context_count = len(self.rounds[-1][-1]["mean"]) - len(static_columns)
        context_columns = [len(candidates.feature_names) + index for index in range(context_count)]
        probabilities = None
        for classifiers in self.rounds:
            columns = static_columns if probabilities is None else static_columns + context_columns
            probabilities = _predict_ensemble(classifiers, _build_feature_matrix(candidates, probabilities)[:, columns])
        matrix = np.zeros(candidates.shape)
        matrix[candidates.cells] = probabilities
        return matrix

    def to_arrays(self, variant: str) -> dict[str, NDArray[Any]]:
        return {FEATURE_NAMES_KEY.format(variant): np.array(self.feature_names)} | {
            f"{variant}.{round_index}.{classifier_index}.{parameter}": array
            for round_index, classifiers in enumerate(self.rounds)
            for classifier_index, arrays in enumerate(classifiers)
            for parameter, array in arrays.items()
        }

    @classmethod
    def from_arrays(cls, variant: str, arrays: ModelArrays) -> Aligner:
        arrays_by_round: dict[str, dict[str, dict[str, Any]]] = defaultdict(lambda: defaultdict(dict))
        for key, array in arrays.items():
            match key.split("."):
                case [prefix, round_index, classifier_index, parameter] if prefix == variant:
                    arrays_by_round[round_index][classifier_index][parameter] = array
        rounds = [list(arrays_by_round[round_index].values()) for round_index in sorted(arrays_by_round)]
        return cls(tuple(arrays[FEATURE_NAMES_KEY.format(variant)].tolist()), rounds)


def train_aligner(examples: Sequence[TrainingExample]) -> Aligner:
    """Train all rounds. The early ones are linear and overfit little, so later ones can train on their predictions."""
    candidate_sets = [example.candidates for example in examples]
    labels = np.concatenate([example.labels for example in examples])
    is_known = np.concatenate([np.broadcast_to(example.is_known, example.labels.shape) for example in examples])
    sizes = [len(example.labels) for example in examples]
    # The total weight of an example's matches grows with the square root of their number, so long acts do not dominate.
    weights = np.repeat([np.sqrt(40 / max(example.labels.sum() or 40, 10)) for example in examples], sizes)
    rounds: list[list[ModelArrays]] = []
    probabilities: Sequence[Matrix | None] = [None] * len(examples)
    is_easy = np.zeros(len(labels), np.bool_)
    for round_number in range(1, _ROUND_COUNT + 1):
        matrices = map(_build_feature_matrix, candidate_sets, probabilities, strict=True)
        features = np.vstack(list(matrices), dtype=np.float32)
        # Subsample the easy negatives, and increase their weight so that the probabilities stay calibrated.
        mask = is_known & (~is_easy | (np.arange(len(labels)) % _EASY_NEGATIVE_STRIDE == 0))
        data = features[mask], labels[mask], (weights * np.where(is_easy, _EASY_NEGATIVE_STRIDE, 1))[mask]
        if round_number == _ROUND_COUNT:
            networks = [fit_network(*data, has_hidden_layer=True, seed=seed) for seed in range(_NETWORK_COUNT)]
            rounds.append([fit_trees(*data), *networks])
        else:
            rounds.append([fit_network(*data, has_hidden_layer=False)])
            predictions = _predict_ensemble(rounds[-1], features)
            probabilities = np.split(predictions, np.cumsum(sizes)[:-1])
            is_easy = (predictions < _EASY_NEGATIVE_THRESHOLD) & ~labels
    return Aligner(candidate_sets[0].feature_names, rounds)


def _build_feature_matrix(candidates: Candidates, probabilities: Matrix | None) -> Matrix:
    if probabilities is None:
        return candidates.features
    return np.column_stack([candidates.features, *compute_context_features(candidates, probabilities).values()])


def _predict_ensemble(classifiers: Sequence[ModelArrays], features: Matrix) -> Matrix:
    """Weight the first classifier 0.5 and divide the other 0.5 equally among the rest, if there are any."""
    first, *others = (predict_probabilities(arrays, features) for arrays in classifiers)
    return (first + np.mean(others, axis=0)) / 2 if others else first
