"""A small trained head over the embedder: kernel ridge regression on vectors and n-grams."""

import csv
import hashlib
import json
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from scipy.linalg import lapack
from scipy.sparse import csr_array, hstack
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from tierone.models.embedder import Embedder, Vectors
from tierone.models.words import letter_counts, phrase_counts, rarity, weighted

# How much the embedding, the letters and the phrases count in the likeness of two texts.
_MEANING, _LETTERS, _PHRASES = 0.5, 0.3, 0.2
_SHARPNESS = 1.5
_NOISE = 0.15
_BATCH = 500


class Head:
    """Gives each label's chance for a text. Labels with the same prefix before a colon share one calibration."""

    def __init__(
        self, name: str, embedder: Embedder, texts: Sequence[str], vectors: Vectors, targets: Mapping[str, Vectors]
    ) -> None:
        self.labels = list(targets)
        self._embedder, self._vectors = embedder, vectors
        letters, phrases = letter_counts(texts), phrase_counts(texts)
        self._idf = rarity(letters), rarity(phrases)
        ngrams = self._ngrams(letters, phrases)
        self._ngrams_by_column = ngrams.T.tocsr()
        wanted = np.column_stack(list(targets.values())).astype(np.float32)
        recipe = [_MEANING, _LETTERS, _PHRASES, _SHARPNESS, _NOISE, list(texts), self.labels, wanted.round(2).tolist()]
        fitted = remembered(name, embedder, recipe, lambda: self._fit(ngrams, wanted))
        self._weights, self._slope, self._shift = fitted[:-2], fitted[-2], fitted[-1]

    @classmethod
    def from_file(cls, name: str, embedder: Embedder) -> "Head":
        """Trained on a packaged file with the columns `label` and `text`."""
        rows = read_examples(f"{name}.tsv")
        texts, labels = [row["text"] for row in rows], np.array([row["label"] for row in rows])
        targets = {f"{name}:{label}": (labels == label).astype(np.float32) for label in sorted(set(labels))}
        return cls(name, embedder, texts, remembered_vectors(name, embedder, texts), targets)

    def scores(self, texts: Sequence[str]) -> Vectors:
        """A row for each text and a column for each label, near 1 where it applies and near 0 where not."""
        vectors = np.array([self._embedder.embed(text) for text in texts])
        scores: Vectors = (
            self._likeness(vectors, self._ngrams(letter_counts(texts), phrase_counts(texts))) @ self._weights
        )
        return scores

    def chances(self, texts: Sequence[str]) -> list[dict[str, float]]:
        rows = expit(self.scores(texts) * self._slope + self._shift).tolist()
        return [dict(zip(self.labels, row, strict=True)) for row in rows]

    def _ngrams(self, letters: csr_array, phrases: csr_array) -> csr_array:
        parts = [weighted(letters, self._idf[0]) * _LETTERS**0.5, weighted(phrases, self._idf[1]) * _PHRASES**0.5]
        return hstack(parts, format="csr")

    def _likeness(self, vectors: Vectors, ngrams: csr_array) -> Vectors:
        alike = _MEANING * (vectors @ self._vectors.T) + (ngrams @ self._ngrams_by_column).toarray()
        kernel: Vectors = np.exp(_SHARPNESS * (alike - 1))
        return kernel

    def _fit(self, ngrams: csr_array, wanted: Vectors) -> Vectors:
        """The examples' weights, then a row of slopes and a row of shifts that turn scores into chances."""
        size = len(wanted)
        kernel = np.empty((size, size), np.float32, order="F")
        for start in range(0, size, _BATCH):
            batch = slice(start, start + _BATCH)
            kernel[:, batch] = self._likeness(self._vectors[batch], ngrams[batch]).T
        kernel[np.diag_indices(size)] += _NOISE
        # In place, since this matrix is most of the memory that a fit takes.
        factor, _ = lapack.spotrf(kernel, overwrite_a=True)
        weights, _ = lapack.spotrs(factor, wanted)
        inverse, _ = lapack.spotri(factor, overwrite_c=True)
        # What each example would score had it been left out, which ridge regression gives for free.
        left_out = wanted - weights / inverse.diagonal()[:, None]
        groups = np.array([label.partition(":")[0] for label in self.labels])
        calibration = np.empty((2, len(groups)), np.float32)
        for group in set(groups):
            own = groups == group
            line = LogisticRegression(C=100).fit(left_out[:, own].reshape(-1, 1), wanted[:, own].ravel() > 0.5)
            calibration[:, own] = [[line.coef_.item()], [line.intercept_.item()]]
        return np.vstack([weights, calibration])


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


def remembered_vectors(name: str, embedder: Embedder, texts: list[str]) -> Vectors:
    return remembered(f"{name}-vectors", embedder, texts, lambda: embedder.embed_all(texts))


def remembered(name: str, embedder: Embedder, recipe: object, make: Callable[[], Vectors]) -> Vectors:
    """An array from the user's cache folder, made anew when its recipe has changed. It holds numbers only."""
    path = user_cache_path("tierone") / f"{name}-{embedder.fingerprint}.npz"
    digest = hashlib.sha256(json.dumps(recipe).encode()).hexdigest()
    with suppress(OSError), np.load(path) as saved:
        if saved["digest"] == digest:
            return np.asarray(saved["array"])
    array = make()
    # A cache that cannot be written only makes the next start slower.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            np.savez(file, digest=digest, array=array)
        Path(file.name).replace(path)
    return array
