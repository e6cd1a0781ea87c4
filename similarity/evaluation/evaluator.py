"""Aggregate the trials of several methods into an `Evaluation`."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from legislation.errors import InputError
from legislation.language import get_official_language
from legislation.text.messages import format_count
from similarity.baselines.classifiers import LabeledPair
from similarity.baselines.embeddings import find_nearest_words
from similarity.encoder.sentence_encoder import Encoder, ProgressCallback
from similarity.evaluation import metrics
from similarity.evaluation.balanced_protocol import evaluate_on_balanced_examples
from similarity.evaluation.projection import ProvisionMap, build_provision_map
from similarity.evaluation.results import BalancedScore, Evaluation, Misclassification, NearestWords, Score
from similarity.evaluation.trials import FOLD_COUNT, Trial, TrialRunner
from similarity.gold import GoldPair
from similarity.model_file import LANGUAGES_KEY, ModelFile
from similarity.registry import CLASSIFIER_METHODS, EMBEDDING_MODELS
from similarity.scorer import Scorer
from similarity.stems import extract_lemmas

logger = logging.getLogger(__name__)

ALL_COUNTRIES = "all"
# Bounds the memory use for a method with very many false positives.
_MAX_ERRORS_PER_PAIR = 500


class Evaluator:
    """Evaluates methods with the user's `models`. All of `pairs` are available for training."""

    def __init__(
        self,
        pairs: Sequence[GoldPair],
        models: Sequence[ModelFile],
        load_encoder: Callable[[], Encoder],
        progress: ProgressCallback,
    ) -> None:
        self._models, self._load_encoder, self._progress = models, cache(load_encoder), progress
        self._embedding_models = [model for model in models if model.method in EMBEDDING_MODELS]
        self._runner = TrialRunner(pairs, self._load_encoder)

    def evaluate_methods(
        self, methods: Sequence[str], pairs: Sequence[GoldPair], *, cross_validate: bool
    ) -> Evaluation:
        result = Evaluation()
        for method in methods:
            scorer = Scorer(method, self._models, self._load_encoder)
            trials, setting = self._run_trials(scorer, pairs, cross_validate, result.notes)
            logger.info("Evaluated %s on %d pairs (%s)", method, len(trials), setting)
            if not trials:
                continue
            result.mistakes += [error for trial in trials for error in _list_misclassifications(method, trial)]
            threshold_index = metrics.find_best_threshold_index([trial.curve for trial in trials])
            result.thresholds[method] = float(metrics.THRESHOLDS[threshold_index])
            for set_name in sorted({trial.pair.set_name for trial in trials}):
                set_trials = [trial for trial in trials if trial.pair.set_name == set_name]
                result.scores += _aggregate_scores(method, set_name, setting, set_trials)
                if scorer.spec.family == "aligner":
                    scores = np.concatenate([trial.labelled_cells[0] for trial in set_trials], dtype=float)
                    labels = np.concatenate([trial.labelled_cells[1] for trial in set_trials])
                    result.calibration[f"{method}, {set_name}"] = metrics.compute_calibration(scores, labels)
        if classifiers := [method for method in methods if method in CLASSIFIER_METHODS]:
            result.balanced += self._run_balanced_protocol(classifiers, pairs)
        result.notes = list(dict.fromkeys(result.notes))
        return result

    def build_provision_maps(self, pair: GoldPair) -> list[ProvisionMap]:
        """Return a map for LSA, and one for each kind of embedding model in the language of `pair`."""
        methods = dict.fromkeys(("lsa", *(model.method for model in self._embedding_models)))
        scorers = [Scorer(method, self._models) for method in methods]
        if reason := scorers[0].find_incompatibility(pair.directive, pair.act):
            raise InputError(reason)
        scorers = [scorer for scorer in scorers if not scorer.find_incompatibility(pair.directive, pair.act)]
        return [build_provision_map(scorer, pair) for scorer in scorers]

    def find_nearest_words(self, words: Sequence[str]) -> Iterator[NearestWords]:
        for model in self._embedding_models:
            language = get_official_language(model.metadata[LANGUAGES_KEY][0])
            for word in words:
                lemmas = extract_lemmas(word, language)
                nearest_words = find_nearest_words(model, lemmas[0]) if lemmas else []
                yield NearestWords(f"{model.method}, {language.code}", word, nearest_words)

    def _run_trials(
        self, scorer: Scorer, pairs: Sequence[GoldPair], cross_validate: bool, notes: list[str]
    ) -> tuple[list[Trial], str]:
        """Return the trials and their `Score.setting`, and append warnings to `notes`."""
        # A supervised model from the user is evaluated without retraining.
        is_tuned = cross_validate and not (scorer.spec.is_supervised and scorer.models)
        usable_pairs, reason = self._select_usable_pairs(scorer, pairs, is_tuned)
        if is_tuned and usable_pairs and not self._runner.can_cross_validate(usable_pairs):
            notes.append(f"cross-validation needs {FOLD_COUNT} acts, so methods are scored as given")
            is_tuned = False
            usable_pairs, reason = self._select_usable_pairs(scorer, pairs, is_tuned)
        if reason:
            notes.append(f"{format_count(len(pairs) - len(usable_pairs), 'pair')} left out: {reason}")
        run_trials = self._runner.run_cross_validation if is_tuned else self._runner.run_without_tuning
        trials = []
        for trial in run_trials(scorer, usable_pairs):
            trials.append(trial)
            self._progress(f"Scoring {scorer.name}", len(trials), len(usable_pairs))
        return trials, "cross-validated" if is_tuned else "as given"

    def _select_usable_pairs(
        self, scorer: Scorer, pairs: Sequence[GoldPair], is_tuned: bool
    ) -> tuple[list[GoldPair], str]:
        """Return the pairs that `scorer` can compare, and the reason why it cannot compare the others."""
        if scorer.spec.family == "aligner":
            usable = [pair for pair in pairs if scorer.select_aligner_variant(pair.directive, pair.act) == "lexical"]
            try:
                if len(usable) < len(pairs):
                    self._load_encoder()
            except InputError as error:
                return usable, str(error)
            return list(pairs), ""
        usable = [pair for pair in pairs if pair.is_monolingual]
        reason = "the paper's methods need one language" if len(usable) < len(pairs) else ""
        if is_tuned and scorer.spec.family == "classifier":
            return usable, reason
        reasons = {pair: scorer.find_incompatibility(pair.directive, pair.act) for pair in usable}
        return [pair for pair in usable if not reasons[pair]], next(filter(None, reasons.values()), reason)

    def _run_balanced_protocol(self, methods: list[str], pairs: Sequence[GoldPair]) -> Iterator[BalancedScore]:
        examples_by_country: dict[str, list[LabeledPair]] = defaultdict(list)
        for pair in pairs:
            if pair.is_monolingual:
                examples_by_country[pair.country] += self._runner.trainer.get_balanced_examples(pair)
        for index, (country, examples) in enumerate(sorted(examples_by_country.items())):
            self._progress("Scoring on balanced examples", index, len(examples_by_country))
            for (method, protocol), values in evaluate_on_balanced_examples(methods, examples).items():
                yield BalancedScore(method, country, protocol, len(examples), *values)


def _aggregate_scores(method: str, set_name: str, setting: str, trials: list[Trial]) -> Iterator[Score]:
    """Yield a score for each country, after one for all countries if there are several."""
    countries = sorted({trial.pair.country for trial in trials})
    for country in (ALL_COUNTRIES, *countries) if len(countries) > 1 else countries:
        group = [trial for trial in trials if country in (ALL_COUNTRIES, trial.pair.country)]
        points = [trial.fixed_threshold_point for trial in group]
        low, high = metrics.bootstrap_f_interval(points, [trial.pair.act.key for trial in group]) or (None, None)
        fixed_metrics = metrics.compute_macro_metrics(points)
        oracle_metrics = metrics.compute_macro_metrics([trial.oracle_point for trial in group])
        yield Score(method, set_name, country, len(group), setting, *fixed_metrics, low, high, *oracle_metrics)


def _list_misclassifications(method: str, trial: Trial) -> Iterator[Misclassification]:
    pair = trial.pair
    scores, gold_matrix = pair.merge_insertions(trial.scores.astype(float).round(3))
    left, right = pair.labels
    is_error = pair.reviewed_matrix & ((scores >= trial.threshold) != gold_matrix)
    for row, column in np.argwhere(is_error)[:_MAX_ERRORS_PER_PAIR]:
        kind = "missed" if gold_matrix[row, column] else "wrong"
        yield Misclassification(method, pair.name, kind, left[row], right[column], float(scores[row, column]))
    for directive_label, national_label in sorted(pair.links):
        if directive_label not in pair.valid_labels[0] or national_label not in pair.valid_labels[1]:
            yield Misclassification(method, pair.name, "unknown label", directive_label, national_label, None)
