"""The three taggers of Angelidis, Chalkidis and Koubarakis (2018), trained as they describe."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

import keras
import numpy as np
from keras import ops

from ner.features import FeatureEncoder
from ner.tags import count_tags
from ner.training.crf import CRF
from ner.training.examples import TaggedSentence, build_batches, build_sequence, build_vocabulary
from ner.training.layers import Tensor, add_bilstm_layer, build_input_layers
from ner.training.options import SHAPE_FEATURES, TrainingOptions
from ner.training.steps import CompiledSteps
from ner.training.vectors import WordVectors

# Early stopping: training ends after this many epochs without a lower held-out loss.
MAX_EPOCHS_WITHOUT_IMPROVEMENT = 2


def build_paper_encoder(
    token_counts: Counter[str], vectors: WordVectors, language: str, options: TrainingOptions
) -> FeatureEncoder:
    feature = SHAPE_FEATURES[options.shapes][0]
    # Shapes that occur once are treated as unknown, so that the embedding of the unknown shape is trained.
    shapes = build_vocabulary(feature, token_counts, language, 2)
    return FeatureEncoder(language, {"word": vectors.words, feature: shapes})


def build_paper_network(
    encoder: FeatureEncoder, vectors: WordVectors, type_count: int, options: TrainingOptions
) -> keras.Model:
    words = np.vstack([vectors.table.mean(axis=0), vectors.table])
    rows, mask, hidden = build_input_layers(encoder, {"word": words}, dict([SHAPE_FEATURES[options.shapes]]))
    for _ in range(options.architecture.count("bilstm")):
        hidden = add_bilstm_layer(keras.layers.Dropout(options.dropout)(hidden), mask, options.units)
    hidden = keras.layers.Dropout(options.dropout)(hidden)
    scores = keras.layers.Dense(count_tags(type_count), name="tags")(hidden)
    if options.architecture.endswith("crf"):
        scores = CRF(name="crf")(scores)
    return keras.Model(rows, scores)


def fit_paper_network(
    network: keras.Model,
    encoder: FeatureEncoder,
    training: Sequence[TaggedSentence],
    held_out: Sequence[TaggedSentence],
    options: TrainingOptions,
    report: Callable[[str], None],
) -> float:
    """Train with early stopping, restore the weights with the lowest held-out loss, and return that loss."""
    rng = np.random.default_rng(options.seed)
    tag_count = network.output.shape[-1]
    training_sequences, held_out_sequences = (
        [build_sequence(encoder.encode_tokens(sentence.tokens), sentence.tags, tag_count) for sentence in sentences]
        for sentences in (training, held_out)
    )
    held_out_batches = build_batches(held_out_sequences, 128, rng)
    output_layer = network.layers[-1]
    loss_function = output_layer.compute_loss if isinstance(output_layer, CRF) else _compute_binary_cross_entropy
    steps = CompiledSteps(network, loss_function, keras.optimizers.Adam())
    best_loss, best_epoch, best_weights = math.inf, 0, network.get_weights()
    for epoch in range(1, options.epochs + 1):
        loss = steps.train_batches(build_batches(training_sequences, options.batch_size, rng))
        held_out_loss = steps.compute_mean_loss(held_out_batches)
        report(f"epoch {epoch}: loss {loss:.4f}, held-out loss {held_out_loss:.4f}")
        if held_out_loss < best_loss:
            best_loss, best_epoch, best_weights = held_out_loss, epoch, network.get_weights()
        elif epoch - best_epoch >= MAX_EPOCHS_WITHOUT_IMPROVEMENT:
            break
    network.set_weights(best_weights)
    return best_loss


def _compute_binary_cross_entropy(scores: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
    """Compute the loss over a softmax, as in the paper. The Keras loss would apply a sigmoid to `scores`."""
    log_probabilities = ops.log_softmax(scores)
    log_complements = ops.log(ops.maximum(1 - ops.exp(log_probabilities), keras.config.epsilon()))
    return -ops.sum((tags * log_probabilities + (1 - tags) * log_complements) * mask[..., None])
