"""What a sentence does (asks, withdraws, or neither) and what it is about, whatever the team's actions are.

The head goes mostly by meaning, which says little of "don't" or "how do I". So a linear model of word order votes too.
"""

import re
from collections.abc import Sequence
from functools import cache
from random import Random

import numpy as np
from scipy.sparse import csr_array, hstack

from tierone.domain.chances import softmax
from tierone.models.local.head import Head, read_examples
from tierone.models.text.cache import Arrays, cached
from tierone.models.text.embedder import Embedder, Vectors
from tierone.models.text.ngrams import letter_counts, run_counts, weighted

_FILLINGS, _BUCKETS, _FREEDOM = 6, 2**15, 50
# How much the words, the letters and the embedding count in the linear model, and how much the head counts beside it.
_MIX = {"act": (1, 0.3, 0.4, 0.3), "topic": (0.6, 0.8, 1, 0.5)}


def _marked(text: str) -> str:
    """With one spelling for "not" and for numbers, and a mark where each clause begins."""
    text = re.sub(r"n't\b|(?:(?<=\bdo)|(?<=\bdid)|(?<=\bwo)|(?<=\bca))nt\b", " not", text.lower()).replace("'", "")
    text = re.sub(r"\b(?:pls|plz)\b", "please", re.sub(r"[\w-]{0,20}\d[\w-]*", "0", text))
    return "^ " + re.sub(r"[.,!;:]+", " ^ ", text).replace("?", " ? ^ ")


class RequestModel:
    def __init__(self, embedder: Embedder) -> None:
        rows = _examples()
        texts, self._embedder = [row["text"] for row in rows], embedder
        labels = {kind: np.array([f"{kind}:{row[kind]}" for row in rows]) for kind in _MIX}
        targets = {str(name): (own == name).astype(np.float32) for own in labels.values() for name in np.unique(own)}
        self._head = Head("requests", embedder, texts, targets)
        self.ordinary: Vectors = self._head.vectors.mean(axis=0)
        """The average example. What all requests share says nothing of which one is meant."""

        def fit() -> Arrays:
            from sklearn.linear_model import LogisticRegression

            inputs = _inputs(texts, self._head.vectors)
            lines = [
                LogisticRegression(C=_FREEDOM, tol=1e-3, max_iter=300).fit(inputs[kind], labels[kind]) for kind in _MIX
            ]
            return {
                kind: np.c_[line.coef_, line.intercept_].T.astype(np.float16)
                for kind, line in zip(_MIX, lines, strict=True)
            }

        recipe = [rows, [*map(_marked, texts)], _MIX, _BUCKETS, _FREEDOM]
        fitted = cached(f"requests-wording-{embedder.fingerprint}", recipe, fit)
        self._weights = {kind: np.ascontiguousarray(fitted[kind], np.float32) for kind in _MIX}

    def chances(self, texts: Sequence[str]) -> list[dict[str, float]]:
        """By labels such as `act:request` and `topic:refund`."""
        found = self._head.chances(texts)
        for kind, inputs in _inputs(texts, np.array([self._embedder.embed(one) for one in texts])).items():
            weights, say = self._weights[kind], _MIX[kind][-1]
            names = [label for label in self._head.labels if label.startswith(kind)]
            for chances, row in zip(found, softmax(inputs @ weights[:-1] + weights[-1]), strict=True):
                chances |= {
                    name: say * chances[name] + (1 - say) * float(own) for name, own in zip(names, row, strict=True)
                }
        return found


def _inputs(texts: Sequence[str], vectors: Vectors) -> dict[str, csr_array]:
    counted = run_counts((_marked(text).split() for text in texts), 3, _BUCKETS), letter_counts(texts, 3, _BUCKETS)
    parts = [*(weighted(counts.sign(), np.ones(_BUCKETS, np.float32)) for counts in counted), csr_array(vectors)]
    return {
        kind: csr_array(hstack([part * weight for part, weight in zip(parts, mix, strict=False)]), dtype=np.float32)
        for kind, mix in _MIX.items()
    }


def _examples() -> list[dict[str, str]]:
    rows, phrases, draw = read_examples("requests.tsv"), read_examples("request_topics.tsv"), Random(0)
    for frame in read_examples("request_frames.tsv"):
        for one in draw.sample(phrases, _FILLINGS):
            rows.append({"act": frame["act"], "topic": one["topic"], "text": frame["text"].format(**one)})
    return rows


request_model = cache(RequestModel)
