"""Run a method on gold pairs, with cross-validation folds grouped by act."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from similarity.baselines.classifiers import ClassifierTrainer
from similarity.encoder.sentence_encoder import Encoder
from similarity.evaluation import metrics
from similarity.gold import GoldPair
from similarity.model_file import ModelFile
from similarity.registry import AlignerVariant
from similarity.scorer import Scorer
from similarity.terms import Matrix
from similarity.training import ModelTrainer

FOLD_COUNT = 5


@dataclass(frozen=True)
class Trial:
    """The scores of one pair, and a threshold that was selected without the gold of that pair."""

    pair: GoldPair
    scores: Matrix
    threshold: float

    @cached_property
    def curve(self) -> metrics.FloatArray:
        return metrics.compute_precision_recall_curve(*self.labelled_cells, len(self.pair.links))

    @cached_property
    def labelled_cells(self) -> tuple[Matrix, NDArray[np.bool_]]:
        """The score and the gold label of each cell that is evaluated."""
        scores, gold_matrix = self.pair.merge_insertions(self.scores)
        return scores[self.pair.reviewed_matrix], gold_matrix[self.pair.reviewed_matrix]

    @property
    def fixed_threshold_point(self) -> metrics.FloatArray:
        return np.asarray(self.curve[round(self.threshold * 100)])

    @property
    def oracle_point(self) -> metrics.FloatArray:
        return np.asarray(self.curve[metrics.find_best_threshold_index([self.curve])])


def assign_folds(pairs: Sequence[GoldPair]) -> dict[str, int]:
    """Map each act key to a fold. The assignment is round-robin in order of set, which stratifies the folds by set."""
    act_keys = dict.fromkeys(pair.act.key for pair in sorted(pairs, key=lambda pair: pair.set_name))
    return {key: index % FOLD_COUNT for index, key in enumerate(act_keys)}


class TrialRunner:
    """Runs trials. The model for a fold is trained on all of `pairs` that are in other folds."""

    def __init__(self, pairs: Sequence[GoldPair], load_encoder: Callable[[], Encoder]) -> None:
        self._pairs, self._folds = pairs, assign_folds(pairs)
        self.trainer = ModelTrainer(pairs, load_encoder)
        self._get_aligner_model = cache(self._train_aligner)
        self._get_classifier_trainer = cache(self._create_classifier_trainer)

    def can_cross_validate(self, pairs: Sequence[GoldPair]) -> bool:
        return len({self._folds[pair.act.key] for pair in pairs}) == FOLD_COUNT

    def run_without_tuning(self, scorer: Scorer, pairs: Sequence[GoldPair]) -> Iterator[Trial]:
        for pair in pairs:
            yield Trial(pair, scorer.compute_scores(pair.directive, pair.act, pair.level), scorer.threshold)

    def run_cross_validation(self, scorer: Scorer, pairs: Sequence[GoldPair]) -> Iterator[Trial]:
        """Use the other folds to train a supervised method, or to tune the threshold of any other method."""
        if scorer.spec.is_supervised:
            for pair in pairs:
                yield Trial(pair, self.score_held_out_pair(scorer, pair), scorer.threshold)
            return
        trials = list(self.run_without_tuning(scorer, pairs))
        for trial in trials:
            fold = self._folds[trial.pair.act.key]
            training_curves = [other.curve for other in trials if self._folds[other.pair.act.key] != fold]
            threshold_index = metrics.find_best_threshold_index(training_curves)
            yield Trial(trial.pair, trial.scores, float(metrics.THRESHOLDS[threshold_index]))

    def score_held_out_pair(self, scorer: Scorer, pair: GoldPair) -> Matrix:
        """Score `pair` with a model whose training data excludes its act."""
        fold = self._folds[pair.act.key]
        if scorer.spec.family == "classifier":
            model = self._get_classifier_trainer(fold).train_classifier(scorer.name)
            return Scorer(scorer.name, [model]).compute_scores(pair.directive, pair.act, pair.level)
        variant = scorer.select_aligner_variant(pair.directive, pair.act)
        aligner = Scorer(scorer.name, [self._get_aligner_model(fold, variant)]).load_aligner(variant)
        return aligner.predict_probabilities(self.trainer.get_candidates(pair.directive, pair.act, pair.level, variant))

    def _select_training_pairs(self, fold: int) -> list[GoldPair]:
        return [pair for pair in self._pairs if self._folds[pair.act.key] != fold]

    def _train_aligner(self, fold: int, variant: AlignerVariant) -> ModelFile:
        return self.trainer.train_aligner(self._select_training_pairs(fold), [variant])

    def _create_classifier_trainer(self, fold: int) -> ClassifierTrainer:
        pairs = [pair for pair in self._select_training_pairs(fold) if pair.is_monolingual]
        return self.trainer.create_classifier_trainer(pairs)
