"""A small trained head over the embedder: kernel ridge regression on vectors and n-grams."""

import csv
from collections.abc import Mapping, Sequence
from importlib.resources import files

import numpy as np
from scipy.sparse import csr_array, hstack

from tierone.domain.chances import logistic
from tierone.models.text.cache import Arrays, cached
from tierone.models.text.embedder import Embedder, Vectors, unit
from tierone.models.text.ngrams import NGRAM_BUCKETS, letter_counts, phrase_counts, rarity, rows_of, weighted

# How much the embedding, the letters and the phrases count in the likeness of two texts.
_MEANING, _LETTERS, _PHRASES = 0.5, 0.3, 0.2
_SHARPNESS = 1.5
_NOISE = 0.15
_BATCH = 500
_SPARSE_PARTS = ("data", "indices", "indptr")


class Head:
    """Gives each label's chance for a text. Labels with the same prefix before a colon share one calibration."""

    def __init__(self, name: str, embedder: Embedder, texts: Sequence[str], targets: Mapping[str, Vectors]) -> None:
        self.labels, self._embedder = list(targets), embedder
        # One text's n-grams stand for the way in which all are counted.
        counting = [texts, _LETTERS, _PHRASES, *(c(texts[:1]).indices.tolist() for c in (letter_counts, phrase_counts))]
        counted = cached(f"{name}-ngrams", counting, lambda: self._count(texts))
        self._idf = counted["idf"]
        self._ngrams_by_column = csr_array(tuple(map(counted.get, _SPARSE_PARTS)), (2 * NGRAM_BUCKETS, len(texts)))
        wanted = np.column_stack(list(targets.values())).astype(np.float32)
        recipe = [counting, _MEANING, _SHARPNESS, _NOISE, self.labels, np.flatnonzero(wanted).tolist()]
        fitted = cached(f"{name}-{embedder.fingerprint}", recipe, lambda: self._fit(texts, wanted))
        self.vectors = unit(fitted["vectors"].astype(np.float32))
        self._weights, (self._slope, self._shift) = fitted["weights"], fitted["calibration"]

    @classmethod
    def from_file(cls, name: str, embedder: Embedder) -> "Head":
        """Trained on a packaged file with the columns `label` and `text`."""
        rows = read_examples(f"{name}.tsv")
        texts, labels = [row["text"] for row in rows], np.array([row["label"] for row in rows])
        targets = {f"{name}:{label}": (labels == label).astype(np.float32) for label in sorted(set(labels))}
        return cls(name, embedder, texts, targets)

    def chances(self, texts: Sequence[str]) -> list[dict[str, float]]:
        started, ngrams = [self._embedder.start(text) for text in texts], self._ngrams(texts)
        by_wording = self._by_wording(ngrams)
        scores = self._likeness(np.array([vector.result() for vector in started]), by_wording) @ self._weights
        return [
            dict(zip(self.labels, row, strict=True)) for row in logistic(scores * self._slope + self._shift).tolist()
        ]

    def skim(self, texts: Sequence[str], labels: Sequence[str]) -> Vectors:
        """Each text's scores for these labels by its wording alone: rough, but it spares the embedder."""
        likeness = np.exp(_SHARPNESS * (self._by_wording(self._ngrams(texts)) - 1))
        scores: Vectors = likeness @ self._weights[:, [self.labels.index(label) for label in labels]]
        return scores

    def _count(self, texts: Sequence[str]) -> Arrays:
        self._idf = np.array([rarity(letter_counts(texts)), rarity(phrase_counts(texts))])
        by_column = self._ngrams(texts).T.tocsr()
        return {"idf": self._idf, **{part: getattr(by_column, part) for part in _SPARSE_PARTS}}

    def _ngrams(self, texts: Sequence[str]) -> csr_array:
        letters, phrases = weighted(letter_counts(texts), self._idf[0]), weighted(phrase_counts(texts), self._idf[1])
        return hstack([letters * _LETTERS**0.5, phrases * _PHRASES**0.5], format="csr")

    def _by_wording(self, ngrams: csr_array) -> Vectors:
        """A row at a time, since a product of two sparse matrices is slow where its result is dense."""
        return np.array([row.values @ self._ngrams_by_column[row.columns] for row in rows_of(ngrams)])

    def _likeness(self, vectors: Vectors, by_wording: Vectors) -> Vectors:
        kernel: Vectors = np.exp(_SHARPNESS * (_MEANING * (vectors @ self.vectors.T) + by_wording - 1))
        return kernel

    def _fit(self, texts: Sequence[str], wanted: Vectors) -> Arrays:
        """The examples' vectors and weights, and the slopes and shifts that turn scores into chances."""
        from scipy.linalg import lapack
        from sklearn.linear_model import LogisticRegression

        exact = self._embedder.embed_all(texts)
        # A byte for each number keeps the shipped files small, and loses less than the embedder's own rounding.
        rounded = np.round(127 * exact / np.abs(exact).max(axis=1, keepdims=True)).astype(np.int8)
        self.vectors, ngrams, size = unit(rounded.astype(np.float32)), self._ngrams(texts), len(texts)
        kernel = np.empty((size, size), np.float32, order="F")
        for start in range(0, size, _BATCH):
            batch = slice(start, start + _BATCH)
            kernel[:, batch] = self._likeness(self.vectors[batch], self._by_wording(ngrams[batch])).T
        kernel[np.diag_indices(size)] += _NOISE
        # In place, since this matrix is most of the memory that a fit takes.
        factor, _ = lapack.spotrf(kernel, overwrite_a=True)
        weights, _ = lapack.spotrs(factor, wanted)
        inverse_factor, _ = lapack.strtri(factor, overwrite_c=True)
        # What each example would score had it been left out, which ridge regression gives for free.
        left_out = wanted - weights / np.einsum("ij,ij->i", inverse_factor, inverse_factor)[:, None]
        groups = np.array([label.partition(":")[0] for label in self.labels])
        calibration = np.empty((2, len(groups)), np.float32)
        for group in set(groups):
            own = groups == group
            line = LogisticRegression(C=100).fit(left_out[:, own].reshape(-1, 1), wanted[:, own].ravel() > 0.5)
            calibration[:, own] = [[line.coef_.item()], [line.intercept_.item()]]
        return {"vectors": rounded, "weights": weights, "calibration": calibration}


def best(chances: Mapping[str, float], prefix: str) -> tuple[str, float]:
    """The likeliest of the labels that exclude each other, and its chance."""
    options = {label.partition(":")[2]: chance for label, chance in chances.items() if label.startswith(f"{prefix}:")}
    winner = max(options, key=options.__getitem__)
    return winner, options[winner] / max(sum(options.values()), 1)


def read_examples(name: str) -> list[dict[str, str]]:
    """The rows of a packaged file, or of every file in a packaged folder."""
    path = files("tierone.models") / "examples" / name
    paths = sorted(path.iterdir(), key=str) if path.is_dir() else [path]
    texts = (path.read_text("utf-8").splitlines() for path in paths)
    return [row for lines in texts for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)]
