"""An ONNX graph of a BERT's layers, made from its safetensors, so that a published model runs with no PyTorch."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

# Weights take 7 bits, since 8 can overflow the integer instructions of processors without VNNI.
_LARGEST = 63


def encoder_graph(tensor: Callable[[str], NDArray[np.float32]], config: dict[str, Any]) -> bytes:
    """The graph takes `embedded`, the summed embeddings of one text, and gives the vector of its first token."""
    nodes: list[NodeProto] = []
    constants: list[TensorProto] = []

    def apply(operator: str, *inputs: str | NDArray[Any], domain: str = "com.microsoft", **attributes: Any) -> str:
        output = f"node{len(nodes)}"
        names = [one if isinstance(one, str) else f"{output}_{place}" for place, one in enumerate(inputs)]
        given = zip(inputs, names, strict=True)
        constants.extend(numpy_helper.from_array(one, name) for one, name in given if not isinstance(one, str))
        nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def dense(value: str, name: str) -> str:
        weights = tensor(f"{name}.weight").T
        scale = np.abs(weights).max(axis=0) / _LARGEST
        rounded = np.round(weights / scale).astype(np.int8)
        return apply("DynamicQuantizeMatMul", value, rounded, scale, "", tensor(f"{name}.bias"))

    def normalised(value: str, name: str) -> str:
        scale, shift = tensor(f"{name}.LayerNorm.weight"), tensor(f"{name}.LayerNorm.bias")
        return apply("LayerNormalization", value, scale, shift, domain="", epsilon=config["layer_norm_eps"])

    def added(value: str, skipped: str, name: str) -> str:
        return normalised(apply("Add", dense(value, f"{name}.dense"), skipped, domain=""), name)

    state = normalised("embedded", "embeddings")
    layers = [f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])]
    for layer in layers:
        keys, values = (dense(state, f"{layer}.attention.self.{part}") for part in ("key", "value"))
        if layer == layers[-1]:
            state = apply("Gather", state, np.array([0]), domain="", axis=1)
        queries = dense(state, f"{layer}.attention.self.query")
        attended = apply("MultiHeadAttention", queries, keys, values, num_heads=config["num_attention_heads"])
        state = added(attended, state, f"{layer}.attention.output")
        state = added(apply("Gelu", dense(state, f"{layer}.intermediate.dense")), state, f"{layer}.output")

    shape: list[int | None] = [1, None, config["hidden_size"]]
    ends = ([helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)] for name in ("embedded", state))
    versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    graph = helper.make_graph(nodes, "bert", next(ends), next(ends), constants)
    return bytes(helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString())
