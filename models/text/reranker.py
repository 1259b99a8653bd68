"""A cross-encoder, which reads a question and a text together and scores how well the text answers."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer, Truncation

from tierone.domain.errors import Unavailable
from tierone.models.text.cache import Arrays, cached
from tierone.models.text.embedder import Vectors
from tierone.models.text.model_files import THREADS, find_file, fingerprint_of, open_session

_QUESTION_TOKENS, _TEXT_TOKENS = 64, 192
# Raise it with any change to how the graph is built, so that a cached one is not used.
_LAYOUT = 1


class CrossEncoder:
    """Runs any BERT with one output that is published as safetensors."""

    def __init__(self, name: str) -> None:
        config, weights, tokenizer = (
            find_file(name, file, "reranker") for file in ("config.json", "model.safetensors", "tokenizer.json")
        )
        settings = json.loads(config.read_text("utf-8"))
        if settings.get("architectures") != ["BertForSequenceClassification"]:
            raise Unavailable(f"The reranker {name} is no BERT cross-encoder: set TIERONE_RERANKER to one, or to none.")
        self.fingerprint = fingerprint_of(weights)
        parts = cached(f"reranker-{self.fingerprint}", _LAYOUT, lambda: _converted(weights, settings))
        self._session = open_session(parts["graph"].tobytes())
        self._words, self._places, self._sides = parts["word"], parts["position"], parts["token_type"]
        self._head = [(parts[f"{key}.weight"], parts[f"{key}.bias"]) for key in ("pooler.dense", "classifier")]
        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        self._threads = ThreadPoolExecutor(THREADS, "reranker")
        # A follow-up is ranked twice, with and without the question before it.
        self._remembered = lru_cache(maxsize=256)(self._score)

    def scores(self, question: str, texts: Sequence[str]) -> list[float]:
        """Gives the log odds that each text answers."""
        return list(self._threads.map(partial(self._remembered, question), texts))

    def _score(self, question: str, text: str) -> float:
        asked, read = (
            self._tokenizer.encode(words, padding=None, truncation=Truncation(most)).ids
            for words, most in ((question, _QUESTION_TOKENS), (text, _TEXT_TOKENS))
        )
        ids = [*asked, *read[1:]]
        embedded = self._words[ids] + self._places[: len(ids)] + self._sides[(np.arange(len(ids)) >= len(asked)) * 1]
        (pool, pool_shift), (out, out_shift) = self._head
        first = self._session.run(None, {"embedded": embedded[None]})[0][0, 0]
        return float((out @ np.tanh(pool @ first + pool_shift) + out_shift)[0])


def _converted(weights: Path, settings: dict[str, Any]) -> Arrays:
    """The layers as an ONNX graph, and the weights that come before and after them."""
    from tierone.models.text.bert_graph import encoder_graph

    with safe_open(weights, "numpy") as file:

        def tensor(key: str) -> Vectors:
            return np.asarray(file.get_tensor(key if key.startswith("classifier") else f"bert.{key}"), np.float32)

        head = [f"{key}.{part}" for key in ("pooler.dense", "classifier") for part in ("weight", "bias")]
        return {
            "graph": np.frombuffer(encoder_graph(tensor, settings), np.uint8),
            "word": tensor("embeddings.word_embeddings.weight").astype(np.float16),
            **{kind: tensor(f"embeddings.{kind}_embeddings.weight") for kind in ("position", "token_type")},
            **{key: tensor(key) for key in head},
        }


@cache
def load_reranker(name: str) -> CrossEncoder | None:
    return None if name.casefold() == "none" else CrossEncoder(name)
