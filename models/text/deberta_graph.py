"""An ONNX graph of a DeBERTa-v3's layers, whose attention also weighs how far apart two tokens are."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tierone.models.text.onnx_builder import GraphBuilder, Tensors


def deberta_graph(tensor: Tensors, config: dict[str, Any]) -> bytes:
    """The graph takes one text's `embedded` words and its `distance_inputs`, and gives its first token's vector."""
    graph = GraphBuilder(tensor, config["layer_norm_eps"])
    heads = config["num_attention_heads"]
    scale = (3 * config["hidden_size"] / heads) ** -0.5
    table = tensor("encoder.rel_embeddings.weight")
    table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + config["layer_norm_eps"])
    table = table * tensor("encoder.LayerNorm.weight") + tensor("encoder.LayerNorm.bias")

    def by_distance(tokens: str, projection: str, places: str) -> str:
        projected = (table @ tensor(f"{projection}.weight").T + tensor(f"{projection}.bias")) * np.float32(scale)
        in_use = graph.apply("Gather", projected.reshape(len(table), heads, -1).transpose(1, 0, 2), "buckets", axis=1)
        split = graph.apply("Transpose", graph.apply("Reshape", tokens, np.array([0, 0, heads, -1])), perm=[0, 2, 1, 3])
        scores = graph.fused("FusedMatMul", split, in_use, transB=1)
        return graph.apply("Gather", graph.apply("Reshape", scores, np.array([1, heads, -1])), places, axis=2)

    state = graph.normalised("embedded", "embeddings")
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        query, key, value = (f"{layer}.attention.self.{part}_proj" for part in ("query", "key", "value"))
        queries, keys, values = (graph.dense(state, name) for name in (query, key, value))
        bias = graph.apply("Add", by_distance(queries, key, "by_query"), by_distance(keys, query, "by_key"))
        attended = graph.fused("MultiHeadAttention", queries, keys, values, "", "", bias, num_heads=heads, scale=scale)
        if number == config["num_hidden_layers"] - 1:
            attended, state = (graph.apply("Gather", one, np.array([0]), axis=1) for one in (attended, state))
        state = graph.after_attention(attended, state, layer)
    return graph.model(state, "buckets", "by_query", "by_key")


def distance_inputs(length: int, config: dict[str, Any]) -> dict[str, NDArray[np.int64]]:
    """Near distances have a bucket each, and far ones share buckets on a logarithmic scale."""
    span, furthest = config["position_buckets"], config["max_position_embeddings"]
    near, tokens = span // 2, np.arange(length)
    distances = tokens[:, None] - tokens
    far = np.ceil(np.log(np.maximum(abs(distances), near) / near) / np.log((furthest - 1) / near) * (near - 1)) + near
    bucketed = np.where(abs(distances) <= near, distances, far * np.sign(distances)).astype(np.int64)
    buckets, places = np.unique(np.clip(bucketed + span, 0, 2 * span - 1), return_inverse=True)
    return {
        "buckets": buckets,
        "by_query": places + len(buckets) * tokens[:, None],
        "by_key": places + len(buckets) * tokens,
    }
