"""Layers that all the networks share."""

import warnings
from collections.abc import Mapping
from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray

from ner.features import FIRST_KNOWN_INDEX, PADDING_INDEX, FeatureEncoder

type Tensor = Any

# Some Keras versions warn that an LSTM does not propagate its mask. Each LSTM here gets the mask explicitly.
warnings.filterwarnings("ignore", "Layer .* was passed an input with a mask attached")


def build_input_layers(
    encoder: FeatureEncoder, frozen_tables: Mapping[str, NDArray[np.float32]], trainable_dimensions: Mapping[str, int]
) -> tuple[Tensor, Tensor, Tensor]:
    """Return a network's input, its padding mask, and the concatenated embeddings of each token.

    Each feature has either a table in `frozen_tables`, whose first row is for unknown values, or a trainable
    embedding with the size given in `trainable_dimensions`.
    """
    rows = keras.Input((None, len(encoder.vocabularies)), dtype="int32")
    embeddings = []
    for column, (name, values) in enumerate(encoder.vocabularies.items()):
        if name in frozen_tables:
            table = np.pad(frozen_tables[name], ((PADDING_INDEX + 1, 0), (0, 0)))
            layer = keras.layers.Embedding(*table.shape, weights=table, trainable=False, name=name)
        else:
            layer = keras.layers.Embedding(FIRST_KNOWN_INDEX + len(values), trainable_dimensions[name], name=name)
        embeddings.append(layer(rows[..., column]))
    return rows, keras.ops.not_equal(rows[..., 0], PADDING_INDEX), keras.layers.Concatenate()(embeddings)


def add_bilstm_layer(hidden: Tensor, mask: Tensor, units: int) -> Tensor:
    layer = keras.layers.Bidirectional(keras.layers.LSTM(units, return_sequences=True))
    return layer(hidden, mask=mask)
