"""Build an ONNX Runtime session from the weights of a BERT encoder, so that PyTorch is not required."""

from collections.abc import Callable
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

type WeightLoader = Callable[[str], NDArray[np.float32]]

_OP_DOMAIN = "com.microsoft"
# Processors without VNNI accumulate products in 16 bits, which full 8-bit weights can overflow.
_MAX_QUANTIZED_WEIGHT = 63


def create_session(load_weights: WeightLoader, config: dict[str, Any], thread_count: int) -> Any:
    """Create a session that maps the input `embedded`, the summed embeddings of one text, to the last hidden layer.

    Dynamic quantization uses one scale for the whole input, so a batch must contain only one text.
    """
    graph = _GraphBuilder(load_weights, config)
    hidden = graph.add_layer_norm("embeddings", "embedded")
    head_count = config["num_attention_heads"]
    for layer in range(config["num_hidden_layers"]):
        name = f"encoder.layer.{layer}"
        inputs = (graph.add_dense_layer(f"{name}.attention.self.{part}", hidden) for part in ("query", "key", "value"))
        attention = graph.add_node("MultiHeadAttention", *inputs, domain=_OP_DOMAIN, num_heads=head_count)
        hidden = graph.add_residual_block(f"{name}.attention.output", attention, hidden)
        intermediate = graph.add_node("Gelu", graph.add_dense_layer(f"{name}.intermediate.dense", hidden))
        hidden = graph.add_residual_block(f"{name}.output", intermediate, hidden)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = thread_count
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(graph.to_bytes(hidden), options, ["CPUExecutionProvider"])


class _GraphBuilder:
    def __init__(self, load_weights: WeightLoader, config: dict[str, Any]) -> None:
        self._load_weights, self._config = load_weights, config
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def add_node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._add_constant(value) for value in inputs]
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def add_dense_layer(self, name: str, source: str) -> str:
        matrix = self._load_weights(f"{name}.weight").T
        scale = np.maximum(np.abs(matrix).max(axis=0), 1e-9) / _MAX_QUANTIZED_WEIGHT
        quantized = np.rint(matrix / scale).astype(np.int8)
        zero_point, bias = np.zeros(len(scale), np.int8), self._load_weights(f"{name}.bias")
        return self.add_node("DynamicQuantizeMatMul", source, quantized, scale, zero_point, bias, domain=_OP_DOMAIN)

    def add_layer_norm(self, name: str, source: str) -> str:
        scale, bias = (self._load_weights(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        epsilon = self._config["layer_norm_eps"]
        return self.add_node("LayerNormalization", source, scale, bias, epsilon=epsilon)

    def add_residual_block(self, name: str, source: str, shortcut: str) -> str:
        return self.add_layer_norm(name, self.add_node("Add", self.add_dense_layer(f"{name}.dense", source), shortcut))

    def to_bytes(self, output: str) -> bytes:
        shape = [1, "tokens", self._config["hidden_size"]]
        value_infos = ([helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)] for name in ("embedded", output))
        graph = helper.make_graph(self._nodes, "encoder", *value_infos, self._constants)
        operators = [helper.make_opsetid("", 20), helper.make_opsetid(_OP_DOMAIN, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=9)
        return bytes(model.SerializeToString())

    def _add_constant(self, array: NDArray[Any]) -> str:
        name = f"c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name
