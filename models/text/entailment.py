"""An entailment model, which reads two texts and says whether the second follows from the first."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache, partial
from math import erf, sqrt
from typing import NamedTuple

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer, Truncation

from tierone.domain.chances import softmax
from tierone.domain.errors import Unavailable
from tierone.models.text.embedder import Vectors
from tierone.models.text.model_files import THREADS, find_file, fingerprint_of, open_session

_PREMISE_TOKENS, _CLAIM_TOKENS = 200, 96


class Inference(NamedTuple):
    entailment: float
    contradiction: float


class EntailmentModel:
    """Runs any DeBERTa-v3 for natural language inference that is published as safetensors."""

    def __init__(self, name: str) -> None:
        from tierone.models.text.deberta_graph import deberta_graph, distance_inputs

        config, weights, tokenizer = (
            find_file(name, file, "entailment") for file in ("config.json", "model.safetensors", "tokenizer.json")
        )
        settings = json.loads(config.read_text("utf-8"))
        labels = {label.lower(): int(place) for place, label in settings.get("id2label", {}).items()}
        if settings.get("model_type") != "deberta-v2" or not labels.keys() >= set(Inference._fields):
            raise Unavailable(f"{name} is no DeBERTa-v3 entailment model: set TIERONE_ENTAILMENT to one.")
        self._labels = [labels[label] for label in Inference._fields]
        with safe_open(weights, "numpy") as file:

            def tensor(key: str, prefix: str = "deberta.") -> Vectors:
                return np.asarray(file.get_tensor(prefix + key), np.float32)

            self._session = open_session(deberta_graph(tensor, settings))
            self._words = file.get_tensor("deberta.embeddings.word_embeddings.weight").astype(np.float16)
            self._head = [
                (tensor(f"{key}.weight", ""), tensor(f"{key}.bias", "")) for key in ("pooler.dense", "classifier")
            ]
        self._distances = partial(distance_inputs, config=settings)
        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        self._threads = ThreadPoolExecutor(THREADS, "entailment")
        # Customers ask the same things, and get the same sentences.
        self._remembered = lru_cache(maxsize=1_024)(self._infer)
        self.fingerprint = fingerprint_of(weights)

    def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        """Each pair is a premise and a claim."""
        longest_first = sorted(pairs, key=lambda pair: -len(pair[0] + pair[1]))
        running = {pair: self._threads.submit(self._remembered, *pair) for pair in longest_first}
        return [running[pair].result() for pair in pairs]

    def _infer(self, premise: str, claim: str) -> Inference:
        given, claimed = (
            self._tokenizer.encode(words, padding=None, truncation=Truncation(most)).ids
            for words, most in ((premise, _PREMISE_TOKENS), (claim, _CLAIM_TOKENS))
        )
        ids = [*given, *claimed[1:]]
        inputs = {"embedded": self._words[ids].astype(np.float32)[None], **self._distances(len(ids))}
        (pool, pool_shift), (out, out_shift) = self._head
        pooled = pool @ self._session.run(None, inputs)[0][0, 0] + pool_shift
        gelu = pooled * np.array([(1 + erf(value / sqrt(2))) / 2 for value in pooled])
        return Inference(*softmax(out @ gelu + out_shift)[self._labels].tolist())


@cache
def load_entailment(name: str) -> EntailmentModel | None:
    return None if name.casefold() == "none" else EntailmentModel(name)
