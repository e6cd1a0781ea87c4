"""The default network: dilated convolutions followed by a CRF."""

from collections.abc import Sequence

import keras
import numpy as np
from keras import layers

from ner.training.crf import add_crf_head
from ner.training.examples import Batch
from ner.training.layers import build_input_layers
from ner.training.lexicon import Lexicon
from ner.training.options import TrainingOptions

# The receptive field is 16 tokens on each side.
DILATIONS = (1, 2, 4, 8, 1)


def build_cnn_network(lexicon: Lexicon, type_count: int, options: TrainingOptions) -> keras.Model:
    rows, mask, hidden = build_input_layers(*lexicon)
    # Keep padding at zero, so that it is equivalent to the end of a text.
    is_token = keras.ops.cast(mask, "float32")[..., None]
    hidden = layers.Dropout(options.dropout)(hidden)
    hidden = layers.Dense(options.units, activation="relu", name="token")(hidden) * is_token
    for index, dilation in enumerate(DILATIONS):
        convolution = layers.Conv1D(options.units, 3, padding="same", dilation_rate=dilation, activation="relu")
        dropout = layers.Dropout(options.dropout / 2, name=f"block_{index}")
        hidden = hidden + convolution(dropout(hidden)) * is_token
    return add_crf_head(rows, hidden, type_count, options.dropout)


def measure_max_activations(network: keras.Model, sample: Sequence[Batch]) -> list[float]:
    """Return each convolution's maximum input over `sample`, which calibrates the quantization on export."""
    inputs = [network.get_layer(f"block_{index}").input for index in range(len(DILATIONS))]
    probe = keras.Model(network.input, inputs)
    maxima = [[np.max(values) for values in probe(batch.features)] for batch in sample]
    return [float(maximum) for maximum in np.max(maxima, axis=0)]
