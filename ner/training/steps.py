"""Compiled training steps. For these networks, the overhead of `train_on_batch` exceeds the computation."""

from collections.abc import Callable, Iterable
from statistics import fmean

import keras
import tensorflow as tf

from ner.training.examples import Batch
from ner.training.layers import Tensor

# Takes the network's scores, the targets and the weights, and returns the summed loss.
type LossFunction = Callable[[Tensor, Tensor, Tensor], Tensor]


class CompiledSteps:
    def __init__(self, network: keras.Model, loss: LossFunction, optimizer: keras.Optimizer) -> None:
        weights = network.trainable_weights
        optimizer.build(weights)

        def compute_total_loss(features: Tensor, targets: Tensor, mask: Tensor) -> Tensor:
            return loss(network(features, training=False), targets, mask)

        def update_weights(features: Tensor, targets: Tensor, mask: Tensor) -> Tensor:
            with tf.GradientTape() as tape:
                batch_loss = loss(network(features, training=True), targets, mask)
                # Normalize per sequence, not per token, so that a batch of short headings has a lower weight.
                scaled_loss = batch_loss / tf.cast(tf.shape(mask)[0], tf.float32)
            optimizer.apply(tape.gradient(scaled_loss, weights), weights)
            return batch_loss / tf.reduce_sum(mask)

        signature = [
            tf.TensorSpec(network.input.shape, tf.int32),
            tf.TensorSpec(network.output.shape),
            tf.TensorSpec((None, None)),
        ]
        self._compute_total_loss = tf.function(compute_total_loss, input_signature=signature)
        self._update_weights = tf.function(update_weights, input_signature=signature)

    def train_batches(self, batches: Iterable[Batch]) -> float:
        """Update the network on each batch and return the mean loss."""
        return fmean(float(self._update_weights(*batch)) for batch in batches)

    def compute_mean_loss(self, batches: Iterable[Batch]) -> float:
        """Return the loss per token, without dropout."""
        pairs = [(float(self._compute_total_loss(*batch)), float(batch.weights.sum())) for batch in batches]
        return sum(loss for loss, _ in pairs) / sum(token_count for _, token_count in pairs)
