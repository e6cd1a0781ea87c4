"""The teacher ensemble, which is too slow for tagging and is distilled into one student network."""

from collections.abc import Sequence

import keras
import numpy as np
from keras import layers
from numpy.typing import NDArray

from ner.tagger import Tagger
from ner.training.crf import add_crf_head
from ner.training.examples import Batch
from ner.training.layers import add_bilstm_layer, build_input_layers
from ner.training.lexicon import Lexicon
from ner.training.options import TrainingOptions


def build_recurrent_network(lexicon: Lexicon, type_count: int, options: TrainingOptions) -> keras.Model:
    """Build a BiLSTM teacher, whose errors differ from those of a convolutional teacher with the same input."""
    rows, mask, hidden = build_input_layers(*lexicon)
    for _ in range(2):
        hidden = add_bilstm_layer(layers.Dropout(options.dropout)(hidden), mask, options.units)
    return add_crf_head(rows, hidden, type_count, options.dropout)


class TeacherEnsemble:
    """Taggers with the same features and types. Their mean scores define one CRF."""

    def __init__(self, taggers: Sequence[Tagger]) -> None:
        self._taggers = taggers
        tables = [tagger.metadata.transitions for tagger in taggers]
        self.transitions = np.array(tables, dtype=np.float32).mean(axis=0)

    def compute_tag_scores(self, batch: Batch) -> NDArray[np.float32]:
        is_token = batch.weights > 0
        rows, lengths = batch.features[is_token], is_token.sum(axis=1)
        row_indices = np.arange(len(rows), dtype=np.int32)
        teacher_scores = [tagger.compute_tag_scores(rows, row_indices, lengths) for tagger in self._taggers]
        scores = np.zeros_like(batch.targets)
        scores[is_token] = np.mean(teacher_scores, axis=0)
        return scores
