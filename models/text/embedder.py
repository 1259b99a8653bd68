"""Sentence vectors from a small transformer, through ONNX Runtime."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from tierone.models.text.model_files import THREADS, find_file, fingerprint_of, open_session

Vectors = NDArray[np.float32]

MAX_TOKENS = 256


class Embedder:
    """Gives unit vectors, so a dot product is a cosine.

    Texts are run one at a time: a quantised model scales by the whole batch, so in a batch a text's
    vector would depend on its neighbours.
    """

    def __init__(self, name: str, file: str) -> None:
        model = find_file(name, file, "embedder")
        self._session = open_session(model)
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(find_file(name, "tokenizer.json", "embedder"))).compile()
        self.fingerprint = fingerprint_of(model)
        threads = ThreadPoolExecutor(THREADS, "embedder")
        # A turn's message is embedded by the classifier, the search and the issue match.
        self.start = lru_cache(maxsize=4096)(lambda text: threads.submit(self._embed, text))
        """Begin on a text's vector, on another core, while the caller does something else."""
        self.size = len(self.embed("size"))

    def embed(self, text: str) -> Vectors:
        return self.start(text).result()

    def knows(self, word: str) -> bool:
        """Whether a word, or the one that it is a form of, is common enough to be one token."""
        bare = re.sub(r"(?:s|ed|ing)$", "", word)
        forms = {word, bare, f"{bare}e", re.sub(r"(.)\1$", r"\1", bare)} if bare != word else {word}
        return any(len(self._tokenizer.encode(form, padding=None).ids) == 3 for form in forms)

    def embed_all(self, texts: Sequence[str]) -> Vectors:
        """On threads of their own, so that no turn queues behind an ingest."""
        with ThreadPoolExecutor(THREADS) as pool:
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
