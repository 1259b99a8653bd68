"""Sentence vectors from a small transformer, through ONNX Runtime."""

import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from tierone.domain.errors import Unavailable

Vectors = NDArray[np.float32]

MAX_TOKENS = 256
_THREADS = min(os.cpu_count() or 1, 8)


class Embedder:
    """Gives unit vectors, so a dot product is a cosine.

    Texts are run one at a time: a quantised model scales by the whole batch, so in a batch a text's
    vector would depend on its neighbours.
    """

    def __init__(self, name: str, file: str) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        model = _find(name, file)
        options = onnxruntime.SessionOptions()
        # Texts run side by side. Threads inside one short text would only contend with that.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(_find(name, "tokenizer.json"))).compile()
        with model.open("rb") as weights:
            self.fingerprint = hashlib.file_digest(weights, "sha256").hexdigest()[:12]
        threads = ThreadPoolExecutor(_THREADS, "embedder")
        # A turn's message is embedded by the classifier, the search and the issue match.
        self.start = lru_cache(maxsize=4096)(lambda text: threads.submit(self._embed, text))
        """Begin on a text's vector, on another core, while the caller does something else."""
        self.size = len(self.embed("size"))

    def embed(self, text: str) -> Vectors:
        return self.start(text).result()

    def embed_all(self, texts: Sequence[str]) -> Vectors:
        """On threads of their own, so that no turn queues behind an ingest."""
        with ThreadPoolExecutor(_THREADS) as pool:
            return np.array(list(pool.map(self._embed, texts)), np.float32).reshape(-1, self.size)

    def _embed(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text, padding=None, truncation=Truncation(MAX_TOKENS)).ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return unit(self._session.run(None, {name: feed[name] for name in self._inputs})[0][0].mean(axis=0))


@cache
def load_embedder(name: str, file: str) -> Embedder:
    """One for each process, however many desks it opens."""
    return Embedder(name, file)


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def _find(name: str, file: str) -> Path:
    """The file from a folder of that name, else from the download cache, else from Hugging Face."""
    if Path(name, file).is_file():
        return Path(name, file)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, file)
        return Path(cached if isinstance(cached, str) else hf_hub_download(name, file))
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's and the system's.
        raise Unavailable(
            f"The embedder {name} could not be downloaded: put its {file} and tokenizer.json in a folder "
            "and set TIERONE_EMBEDDER to that folder."
        ) from error
