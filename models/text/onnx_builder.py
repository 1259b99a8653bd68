"""Building ONNX graphs from a model's published weights, so that it runs with no PyTorch."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

Tensors = Callable[[str], NDArray[np.float32]]
"""Gives a model's weights by name."""

# Weights take 7 bits, since 8 can overflow the integer instructions of processors without VNNI.
_LARGEST = 63


class GraphBuilder:
    """Each method adds nodes and gives the name of their output."""

    def __init__(self, tensor: Tensors, epsilon: float) -> None:
        self._tensor, self._epsilon = tensor, epsilon
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def apply(self, operator: str, *inputs: str | NDArray[Any], domain: str = "", **attributes: Any) -> str:
        output = f"node{len(self._nodes)}"
        names = [one if isinstance(one, str) else f"{output}_{place}" for place, one in enumerate(inputs)]
        given = zip(inputs, names, strict=True)
        self._constants.extend(numpy_helper.from_array(one, name) for one, name in given if not isinstance(one, str))
        self._nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def fused(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        """Applies one of ONNX Runtime's own operators."""
        return self.apply(operator, *inputs, domain="com.microsoft", **attributes)

    def dense(self, value: str, name: str) -> str:
        weights = self._tensor(f"{name}.weight").T
        scale = np.abs(weights).max(axis=0) / _LARGEST
        rounded = np.round(weights / scale).astype(np.int8)
        return self.fused("DynamicQuantizeMatMul", value, rounded, scale, "", self._tensor(f"{name}.bias"))

    def normalised(self, value: str, name: str) -> str:
        scale, shift = self._tensor(f"{name}.LayerNorm.weight"), self._tensor(f"{name}.LayerNorm.bias")
        return self.apply("LayerNormalization", value, scale, shift, epsilon=self._epsilon)

    def after_attention(self, attended: str, state: str, layer: str) -> str:
        """The rest of a layer is the same in every BERT."""
        state = self._added(attended, state, f"{layer}.attention.output")
        widened = self.fused("Gelu", self.dense(state, f"{layer}.intermediate.dense"))
        return self._added(widened, state, f"{layer}.output")

    def model(self, output: str, *indices: str) -> bytes:
        """The graph takes `embedded`, and whole numbers under the names in `indices`."""
        inputs = [helper.make_tensor_value_info("embedded", TensorProto.FLOAT, None)]
        inputs += [helper.make_tensor_value_info(name, TensorProto.INT64, None) for name in indices]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        graph = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        return bytes(helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString())

    def _added(self, value: str, skipped: str, name: str) -> str:
        return self.normalised(self.apply("Add", self.dense(value, f"{name}.dense"), skipped), name)
