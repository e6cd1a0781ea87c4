"""Trains a CRF network on passages, either from their tags or by distillation from teacher models."""

from collections.abc import Callable, Sequence

import keras
import numpy as np

from ner.features import FeatureEncoder
from ner.tags import OUTSIDE_TAG
from ner.training.examples import build_batches, build_sequence
from ner.training.options import TrainingOptions
from ner.training.passages import Augmenter, Passage
from ner.training.steps import CompiledSteps
from ner.training.teachers import TeacherEnsemble

LEARNING_RATE = 0.003
WEIGHT_DECAY = 0.05
# The probability that a feature is masked. A student has too much text to overfit, so its rate is lower.
FEATURE_MASK_RATE, STUDENT_FEATURE_MASK_RATE = 0.2, 0.1
# An epoch repeats a small data set until it has this many tokens.
_MIN_TOKENS_PER_EPOCH = 10_000


def fit_crf_network(
    network: keras.Model,
    encoder: FeatureEncoder,
    labelled: Sequence[Passage],
    get_extra_passages: Callable[[int], Sequence[Passage]],
    options: TrainingOptions,
    on_epoch_end: Callable[[int, float], None],
    teachers: TeacherEnsemble | None = None,
) -> None:
    """Train each epoch on all `labelled` passages and on `get_extra_passages(epoch)`, where `epoch` starts at 0.

    With `teachers`, the target is their probability distribution over all tag paths. A student trained only on
    their best path is no more accurate than a single teacher.
    """
    rng = np.random.default_rng(options.seed)
    augmenter = Augmenter(labelled, encoder, rng)
    repeat_count = -(-_MIN_TOKENS_PER_EPOCH // sum(len(passage.tags) for passage in labelled))
    tag_count, crf = network.output.shape[-1], network.get_layer("crf")
    if teachers:
        crf.set_weights([teachers.transitions])
        crf.trainable = False
    optimizer = keras.optimizers.AdamW(LEARNING_RATE, WEIGHT_DECAY, global_clipnorm=5.0)
    steps = CompiledSteps(network, crf.compute_divergence if teachers else crf.compute_loss, optimizer)
    for epoch in range(options.epochs):
        passages = [*labelled] * repeat_count + [*get_extra_passages(epoch)]
        windows = [
            build_sequence(*window, tag_count) for passage in passages for window in augmenter.sample_windows(passage)
        ]
        batches = build_batches(windows, options.batch_size, rng)
        losses = []
        for batch_number, batch in enumerate(batches, 1):
            optimizer.learning_rate = _compute_learning_rate((epoch + batch_number / len(batches)) / options.epochs)
            targets = teachers.compute_tag_scores(batch) if teachers else batch.targets
            rows = augmenter.mask_features(batch.features, STUDENT_FEATURE_MASK_RATE if teachers else FEATURE_MASK_RATE)
            losses.append(steps.train_batches([batch._replace(features=rows, targets=targets)]))
        on_epoch_end(epoch + 1, float(np.mean(losses)))


def _compute_learning_rate(progress: float) -> float:
    """Apply a short linear warm-up followed by cosine decay. `progress` is in (0, 1]."""
    return LEARNING_RATE * min(progress / 0.03, 0.51 + 0.49 * float(np.cos(np.pi * progress)))


def scale_entity_odds(network: keras.Model, factor: float) -> None:
    """Multiply the odds of every entity tag against the "outside" tag by `factor`."""
    kernel, bias = network.get_layer("tags").get_weights()
    bias[OUTSIDE_TAG] -= np.log(factor)
    network.get_layer("tags").set_weights([kernel, bias])
