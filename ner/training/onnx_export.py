"""Exports a trained Keras network as an ONNX model file.

The inputs are `features`, with one row per distinct token; `tokens`, the row index of each token of several
concatenated texts; and `lengths`, the token count of each text. The output is the tag scores of each token.
"""

from collections.abc import Sequence

import keras
import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, helper, numpy_helper

from ner.model_file import FEATURES_INPUT, LENGTHS_INPUT, METADATA_KEY, TOKENS_INPUT, ModelMetadata, append_checksum

# Processors without VNNI add two products in 16 bits, which weights of 7 bits cannot overflow.
_MAX_QUANTIZED_WEIGHT = 63
_RUNTIME_DOMAIN = "com.microsoft"


class _GraphBuilder:
    """Collects ONNX nodes. A string input is the name of a tensor; any other input becomes a constant."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def add_node(self, operator: str, *inputs: ArrayLike, **attributes: object) -> str:
        names = [value if isinstance(value, str) else self._add_constant(value) for value in inputs]
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _add_constant(self, value: ArrayLike) -> str:
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name


class _SequenceLayout:
    """Converts between a padded grid, with one row per text, and the concatenated tokens."""

    def __init__(self, graph: _GraphBuilder) -> None:
        self._graph = graph
        self.lengths = graph.add_node("Unsqueeze", LENGTHS_INPUT, [1])
        self.starts = graph.add_node("CumSum", self.lengths, 0, exclusive=1)
        self.steps = graph.add_node("Range", 0, graph.add_node("ReduceMax", LENGTHS_INPUT, keepdims=0), 1)
        self.is_token = graph.add_node("Less", self.steps, self.lengths)
        self.positions = graph.add_node("Add", self.starts, self.steps)
        self._cells = graph.add_node("Transpose", graph.add_node("NonZero", self.is_token))

    def flatten_grid(self, grid: str) -> str:
        return self._graph.add_node("GatherND", grid, self._cells)

    def compute_neighbour_indices(self, distance: int) -> str:
        """Return each token's index and the indices `distance` before and after it; -1 if outside its text."""
        graph, shifts = self._graph, [-distance, 0, distance]
        remaining = graph.add_node("Sub", self.lengths, self.steps)
        remaining = graph.add_node("Unsqueeze", self.flatten_grid(remaining), [1])
        preceding = graph.add_node("Gather", self._cells, [1], axis=1)
        is_after_start = graph.add_node("GreaterOrEqual", preceding, np.negative(shifts))
        is_inside = graph.add_node("And", is_after_start, graph.add_node("Greater", remaining, shifts))
        positions = graph.add_node("Unsqueeze", self.flatten_grid(self.positions), [1])
        return graph.add_node("Where", is_inside, graph.add_node("Add", positions, shifts), -1)


def export_network(network: keras.Model, metadata: ModelMetadata, max_activations: Sequence[float] = ()) -> bytes:
    """Return the content of a model file. `max_activations` has the maximum input of each convolution."""
    graph = _GraphBuilder()
    layout = _SequenceLayout(graph)
    tables = [network.get_layer(name).get_weights()[0] for name in metadata.vocabularies]
    parts = [_add_embedding(graph, table, column) for column, table in enumerate(tables)]
    hidden = graph.add_node("Concat", *parts, axis=1)
    if convolutions := _find_layers(network, keras.layers.Conv1D):
        hidden = graph.add_node("Relu", _add_dense(graph, hidden, network.get_layer("token")))
    hidden = graph.add_node("Gather", hidden, TOKENS_INPUT)
    for layer, max_activation in zip(convolutions, max_activations, strict=True):
        hidden = _add_convolution(graph, layout, hidden, layer, max_activation)
    for layer in _find_layers(network, keras.layers.Bidirectional):
        hidden = _add_bilstm(graph, layout, hidden, layer)
    output = _add_dense(graph, hidden, network.get_layer("tags"))

    make_value_info = helper.make_tensor_value_info
    inputs = [
        make_value_info(FEATURES_INPUT, TensorProto.INT32, ["distinct", len(tables)]),
        make_value_info(TOKENS_INPUT, TensorProto.INT32, ["tokens"]),
        make_value_info(LENGTHS_INPUT, TensorProto.INT64, ["texts"]),
    ]
    outputs = [make_value_info(output, TensorProto.FLOAT, ["tokens", network.output.shape[-1]])]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "tagger", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME_DOMAIN, 1)],
        ir_version=8,
    )
    helper.set_model_props(model, {METADATA_KEY: metadata.to_json()})
    onnx.checker.check_model(model)
    return append_checksum(model.SerializeToString())


def _find_layers(network: keras.Model, layer_class: type) -> list[keras.Layer]:
    return [layer for layer in network.layers if isinstance(layer, layer_class)]


def _compute_scales(max_values: ArrayLike, level_count: int) -> NDArray[np.float32]:
    return np.asarray(np.maximum(max_values, 1e-6) / level_count, dtype=np.float32)


def _add_embedding(graph: _GraphBuilder, table: NDArray[np.float32], column: int) -> str:
    """Add an embedding lookup. The table is quantized to int8, because it is most of the file size."""
    scales = _compute_scales(np.abs(table).max(axis=0), 127)
    indices = graph.add_node("Gather", FEATURES_INPUT, column, axis=1)
    rows = graph.add_node("Gather", np.round(table / scales).astype(np.int8), indices)
    return graph.add_node("Mul", graph.add_node("Cast", rows, to=TensorProto.FLOAT), scales)


def _add_dense(graph: _GraphBuilder, inputs: str, layer: keras.layers.Dense) -> str:
    return graph.add_node("Gemm", inputs, *layer.get_weights())


def _add_convolution(
    graph: _GraphBuilder, layout: _SequenceLayout, inputs: str, layer: keras.layers.Conv1D, max_activation: float
) -> str:
    """Add a quantized residual block. The scales are static, so the texts of a batch do not affect each other."""
    kernel, bias = layer.get_weights()
    kernel = kernel.reshape(-1, len(bias))
    input_scale = _compute_scales(max_activation, 255)
    kernel_scales = _compute_scales(np.abs(kernel).max(axis=0), _MAX_QUANTIZED_WEIGHT)
    quantized = graph.add_node("QuantizeLinear", inputs, input_scale, np.uint8(0))
    padded = graph.add_node("Concat", quantized, np.zeros((1, len(bias)), np.uint8), axis=0)
    neighbourhoods = graph.add_node("Gather", padded, layout.compute_neighbour_indices(layer.dilation_rate[0]))
    # This ONNX Runtime operator fuses the scaling with the multiplication, which saves three passes.
    residual = graph.add_node(
        "MatMulIntegerToFloat",
        *(graph.add_node("Flatten", neighbourhoods), np.round(kernel / kernel_scales).astype(np.int8)),
        *(input_scale, kernel_scales, np.uint8(0), np.int8(0), bias),
        domain=_RUNTIME_DOMAIN,
    )
    return graph.add_node("Add", inputs, graph.add_node("Relu", residual))


def _add_bilstm(graph: _GraphBuilder, layout: _SequenceLayout, inputs: str, layer: keras.layers.Bidirectional) -> str:
    directions = [layer.forward_layer.get_weights(), layer.backward_layer.get_weights()]
    kernel, recurrent, bias = (np.stack([_reorder_gates(weights[part]) for weights in directions]) for part in range(3))
    positions = graph.add_node("Where", layout.is_token, layout.positions, 0)
    states = graph.add_node(
        "LSTM",
        graph.add_node("Gather", inputs, graph.add_node("Transpose", positions)),
        *(kernel, recurrent, np.concatenate([bias, np.zeros_like(bias)], axis=1)),
        graph.add_node("Cast", LENGTHS_INPUT, to=TensorProto.INT32),
        direction="bidirectional",
        hidden_size=layer.forward_layer.units,
    )
    states_by_text = graph.add_node("Transpose", states, perm=[2, 0, 1, 3])
    return graph.add_node("Flatten", layout.flatten_grid(states_by_text))


def _reorder_gates(weights: NDArray[np.float32]) -> NDArray[np.float32]:
    """Keras orders the gates input, forget, cell, output; ONNX input, output, forget, cell."""
    input_gate, forget, cell, output = np.split(weights.T, 4)
    return np.concatenate([input_gate, output, forget, cell])
