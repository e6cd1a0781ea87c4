"""A linear-chain conditional random field for Keras 3."""

import keras
import tensorflow as tf
from keras import ops

from ner.tags import count_tags
from ner.training.layers import Tensor


class CRF(keras.layers.Layer):  # type: ignore[misc]
    """Stores the transition scores. The layer returns its input unchanged; `ner.viterbi` decodes it.

    `transitions[i, j]` is the score of tag `j` after tag `i`. The last row has the scores of a sequence's first
    tag, and the last column those of its last tag.
    """

    def build(self, shape: tuple[int, ...]) -> None:
        size = shape[-1] + 1
        self.transitions = self.add_weight((size, size), "glorot_uniform", name="transitions")

    def call(self, scores: Tensor) -> Tensor:
        return scores

    def compute_log_likelihood(self, scores: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """Return the log-likelihood of each sequence's one-hot `tags`. `mask` is 1 for tokens, 0 for padding."""
        return self._compute_path_score(scores, tags, mask) - self._compute_log_partition(scores, mask)

    def compute_loss(self, scores: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """Return the negative log-likelihood, summed over the sequences."""
        return -ops.sum(self.compute_log_likelihood(scores, tags, mask))

    def compute_divergence(self, scores: Tensor, teacher_scores: Tensor, mask: Tensor) -> Tensor:
        """Return the summed Kullback-Leibler divergence KL(`teacher_scores` || `scores`) over all tag paths."""
        with tf.GradientTape() as tape:
            tape.watch(teacher_scores)
            teacher_partition = self._compute_log_partition(teacher_scores, mask)
        # The gradient of the log partition function is the marginal probability of each tag at each token.
        marginals = ops.stop_gradient(tape.gradient(teacher_partition, teacher_scores))
        expected_difference = ops.sum(marginals * (teacher_scores - scores))
        return expected_difference + ops.sum(self._compute_log_partition(scores, mask) - teacher_partition)

    def _split_transitions(self) -> tuple[Tensor, Tensor, Tensor]:
        table = ops.convert_to_tensor(self.transitions)
        return table[-1, :-1], table[:-1, :-1], table[:-1, -1]

    def _compute_path_score(self, scores: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        start_scores, pair_scores, end_scores = self._split_transitions()
        tags = tags * mask[..., None]
        is_last = mask - ops.pad(mask[:, 1:], [[0, 0], [0, 1]])
        return (
            ops.sum(tags[:, 0] * start_scores, axis=1)
            + ops.sum(tags * (scores + is_last[..., None] * end_scores), axis=(1, 2))
            + ops.sum(ops.matmul(tags[:, :-1], pair_scores) * tags[:, 1:], axis=(1, 2))
        )

    def _compute_log_partition(self, scores: Tensor, mask: Tensor) -> Tensor:
        """Run the forward algorithm, with each step's sum over tags as a matrix product."""
        start_scores, pair_scores, end_scores = self._split_transitions()
        pair_potentials = ops.exp(pair_scores)

        def advance_step(totals: Tensor, step: tuple[Tensor, Tensor]) -> Tensor:
            step_scores, is_token = step
            max_total = ops.stop_gradient(ops.max(totals, axis=1, keepdims=True))
            next_totals = ops.log(ops.matmul(ops.exp(totals - max_total), pair_potentials)) + max_total + step_scores
            return ops.where(is_token[:, None] > 0, next_totals, totals)

        # Mask the first step instead of removing it, because the input of `tf.scan` cannot be empty.
        step_mask = ops.pad(mask[:, 1:], [[0, 0], [1, 0]])
        steps = (ops.swapaxes(scores, 0, 1), ops.transpose(step_mask))
        totals = tf.scan(advance_step, steps, start_scores + scores[:, 0])[-1]
        return ops.logsumexp(totals + end_scores, axis=1)


def add_crf_head(rows: Tensor, hidden: Tensor, type_count: int, dropout: float) -> keras.Model:
    """Complete the network from `rows` to `hidden` with the "tags" and "crf" layers, which other modules look up."""
    hidden = keras.layers.Dropout(dropout)(hidden)
    crf, tags = CRF(name="crf"), keras.layers.Dense(count_tags(type_count), name="tags")
    return keras.Model(rows, crf(tags(hidden)))
