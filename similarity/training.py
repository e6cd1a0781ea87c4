"""Train the supervised methods on gold pairs."""

import logging
import random
from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from legislation.errors import InputError
from legislation.model import Act
from similarity.alignment.act_features import get_act_features
from similarity.alignment.aligner import TrainingExample, train_aligner
from similarity.alignment.augmentation import paraphrase_features
from similarity.alignment.candidates import Candidates, select_candidates
from similarity.baselines.classifiers import ClassifierTrainer, LabeledPair
from similarity.encoder.sentence_encoder import Encoder
from similarity.gold import GoldPair
from similarity.model_file import ModelFile
from similarity.registry import DEFAULT_METHOD, AlignerVariant
from similarity.scorer import lemmatize_units
from similarity.units import Level

logger = logging.getLogger(__name__)

MIN_GOLD_MATCH_COUNT = 20
# For each simulated paraphrase of a gold act, the fraction of its vocabulary that is replaced.
_REPLACED_TERM_RATIOS = (0.2, 0.4)


class ModelTrainer:
    """Trains models on any subset of `pairs`, and computes the features of each pair only once."""

    def __init__(self, pairs: Sequence[GoldPair], load_encoder: Callable[[], Encoder]) -> None:
        self._pairs, self._load_encoder = pairs, cache(load_encoder)
        self.get_candidates = cache(self._select_candidates)
        self._get_aligner_examples = cache(self._build_aligner_examples)
        self.get_balanced_examples = cache(sample_balanced_examples)

    def train_aligner(self, pairs: Sequence[GoldPair], variants: Collection[AlignerVariant]) -> ModelFile:
        arrays: dict[str, NDArray[Any]] = {}
        for variant in variants:
            usable_pairs = [pair for pair in pairs if variant == "semantic" or pair.is_monolingual]
            logger.info("Training the %s aligner on %d pairs", variant, len(usable_pairs))
            examples = [example for pair in usable_pairs for example in self._get_aligner_examples(pair, variant)]
            _check_match_count(sum(int(pair.gold_matrix.sum()) for pair in usable_pairs))
            arrays |= train_aligner(examples).to_arrays(variant)
        return ModelFile(DEFAULT_METHOD, {}, arrays)

    def create_classifier_trainer(self, pairs: Sequence[GoldPair]) -> ClassifierTrainer:
        examples = [example for pair in pairs for example in self.get_balanced_examples(pair)]
        _check_match_count(sum(example.is_match for example in examples))
        return ClassifierTrainer(examples, sorted({pair.act.language for pair in pairs}))

    def _select_candidates(self, directive: Act, act: Act, level: Level, variant: AlignerVariant) -> Candidates:
        encoder = self._load_encoder() if variant == "semantic" else None
        return select_candidates(get_act_features(directive, level), get_act_features(act, level), encoder)

    def _build_aligner_examples(self, pair: GoldPair, variant: AlignerVariant) -> list[TrainingExample]:
        """Return an example for each level that the gold supports, and a negative one with an unrelated directive."""
        examples = []
        for level_pair in (pair, pair.to_article_level()) if pair.level == "paragraph" else (pair,):
            candidates = self.get_candidates(pair.directive, pair.act, level_pair.level, variant)
            labels, is_known = level_pair.gold_matrix[candidates.cells], level_pair.known_matrix[candidates.cells]
            examples.append(TrainingExample(candidates, labels, is_known))
        if variant == "lexical":
            left, right = (get_act_features(act, pair.level) for act in (pair.directive, pair.act))
            for seed, ratio in enumerate(_REPLACED_TERM_RATIOS):
                candidates = select_candidates(left, paraphrase_features(right, ratio, seed), None)
                cells = candidates.cells
                examples.append(TrainingExample(candidates, pair.gold_matrix[cells], pair.known_matrix[cells]))
        for directive in sample_unrelated_directives(pair, self._pairs)[:1]:
            candidates = self.get_candidates(directive, pair.act, pair.level, variant)
            examples.append(TrainingExample(candidates, np.zeros(len(candidates.features), np.bool_)))
        return examples


def sample_unrelated_directives(pair: GoldPair, pairs: Sequence[GoldPair]) -> list[Act]:
    """Return the directives of `pairs` that are not paired with the act of `pair`, in a seeded random order."""
    related_keys = {other.directive.key for other in pairs if other.act.key == pair.act.key}
    directives_by_key = {
        other.directive.key: other.directive
        for other in pairs
        if other.directive.language == pair.directive.language and other.directive.key not in related_keys
    }
    keys = sorted(directives_by_key)
    random.Random(pair.directive.key + pair.act.key).shuffle(keys)
    return [directives_by_key[key] for key in keys]


def sample_balanced_examples(pair: GoldPair) -> list[LabeledPair]:
    """Return the gold matches of `pair`, and an equal number of randomly sampled non-matches."""
    left, right = (lemmatize_units(act, pair.level) for act in (pair.directive, pair.act))
    positives = np.argwhere(pair.gold_matrix)
    negatives = np.random.default_rng(1).permutation(np.argwhere(pair.known_matrix & ~pair.gold_matrix))[
        : len(positives)
    ]
    cells = (*positives, *negatives)
    return [LabeledPair(left[row], right[column], bool(pair.gold_matrix[row, column])) for row, column in cells]


def _check_match_count(match_count: int) -> None:
    if match_count < MIN_GOLD_MATCH_COUNT:
        raise InputError(f"training needs at least {MIN_GOLD_MATCH_COUNT} gold matches, got {match_count}")
