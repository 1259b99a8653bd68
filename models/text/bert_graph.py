"""An ONNX graph of a BERT's layers."""

from typing import Any

import numpy as np

from tierone.models.text.onnx_builder import GraphBuilder, Tensors


def encoder_graph(tensor: Tensors, config: dict[str, Any]) -> bytes:
    """The graph takes `embedded`, the summed embeddings of one text, and gives the vector of its first token."""
    graph = GraphBuilder(tensor, config["layer_norm_eps"])
    state = graph.normalised("embedded", "embeddings")
    layers = [f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])]
    for layer in layers:
        keys, values = (graph.dense(state, f"{layer}.attention.self.{part}") for part in ("key", "value"))
        if layer == layers[-1]:
            state = graph.apply("Gather", state, np.array([0]), axis=1)
        queries = graph.dense(state, f"{layer}.attention.self.query")
        attended = graph.fused("MultiHeadAttention", queries, keys, values, num_heads=config["num_attention_heads"])
        state = graph.after_attention(attended, state, layer)
    return graph.model(state)
