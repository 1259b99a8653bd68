"""A small trained head over the embedder: kernel ridge regression on vectors and n-grams."""

import csv
import hashlib
import json
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path
from scipy.linalg import lapack
from scipy.sparse import csr_array, hstack, vstack
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from tierone.models.text.embedder import Embedder, Vectors
from tierone.models.text.words import NGRAM_BUCKETS, letter_counts, phrase_counts, rarity, weighted

# How much the embedding, the letters and the phrases count in the likeness of two texts.
_MEANING, _LETTERS, _PHRASES = 0.5, 0.3, 0.2
_SHARPNESS = 1.5
_NOISE = 0.15
_BATCH = 500
_SPARSE_PARTS = ("data", "indices", "indptr")

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Features:
    """Texts as the head sees them, a row for each."""

    texts: Sequence[str]
    vectors: Vectors
    letters: csr_array
    phrases: csr_array

    @classmethod
    def of(cls, embedder: Embedder, texts: Sequence[str]) -> "Features":
        started = [embedder.start(text) for text in texts]
        letters, phrases = letter_counts(texts), phrase_counts(texts)
        return cls(texts, np.array([vector.result() for vector in started]), letters, phrases)

    @classmethod
    def packaged(cls, name: str, embedder: Embedder, texts: Sequence[str]) -> "Features":
        """For examples that ship with the package, and so may be kept in the cache."""

        def make() -> Arrays:
            letters, phrases = _parts("letters", letter_counts(texts)), _parts("phrases", phrase_counts(texts))
            return {"vectors": embedder.embed_all(texts), **letters, **phrases}

        # One text's n-grams stand for the way in which all are counted.
        counting = [counts(texts[:1]).indices.tolist() for counts in (letter_counts, phrase_counts)]
        saved = remembered(f"{name}-features", embedder, [texts, counting], make)
        return cls(texts, saved["vectors"], _whole("letters", saved), _whole("phrases", saved))

    def only(self, rows: list[int]) -> "Features":
        return Features([self.texts[row] for row in rows], self.vectors[rows], self.letters[rows], self.phrases[rows])

    def __add__(self, more: "Features") -> "Features":
        return Features(
            [*self.texts, *more.texts],
            np.vstack([self.vectors, more.vectors]),
            vstack([self.letters, more.letters], format="csr"),
            vstack([self.phrases, more.phrases], format="csr"),
        )


class Head:
    """Gives each label's chance for a text. Labels with the same prefix before a colon share one calibration."""

    def __init__(self, name: str, embedder: Embedder, examples: Features, targets: Mapping[str, Vectors]) -> None:
        self.labels = list(targets)
        self._embedder, self._vectors = embedder, examples.vectors
        self._idf = rarity(examples.letters), rarity(examples.phrases)
        ngrams = self._ngrams(examples)
        self._ngrams_by_column = ngrams.T.tocsr()
        wanted = np.column_stack(list(targets.values())).astype(np.float32)
        answers = hashlib.sha256(wanted.round(2).tobytes()).hexdigest()
        recipe = [_MEANING, _LETTERS, _PHRASES, _SHARPNESS, _NOISE, examples.texts, ngrams.nnz, self.labels, answers]
        fitted = remembered(f"{name}-head", embedder, recipe, lambda: self._fit(ngrams, wanted))
        self._weights, (self._slope, self._shift) = fitted["weights"], fitted["calibration"]

    @classmethod
    def from_file(cls, name: str, embedder: Embedder) -> "Head":
        """Trained on a packaged file with the columns `label` and `text`."""
        rows = read_examples(f"{name}.tsv")
        texts, labels = [row["text"] for row in rows], np.array([row["label"] for row in rows])
        targets = {f"{name}:{label}": (labels == label).astype(np.float32) for label in sorted(set(labels))}
        return cls(name, embedder, Features.packaged(name, embedder, texts), targets)

    def _scores(self, features: Features) -> Vectors:
        """A row for each text and a column for each label, near 1 where it applies and near 0 where not."""
        scores: Vectors = self._likeness(features.vectors, self._ngrams(features)) @ self._weights
        return scores

    def chances(self, texts: Sequence[str]) -> list[dict[str, float]]:
        rows = expit(self._scores(Features.of(self._embedder, texts)) * self._slope + self._shift).tolist()
        return [dict(zip(self.labels, row, strict=True)) for row in rows]

    def skim(self, texts: Sequence[str], labels: Sequence[str]) -> Vectors:
        """Each text's best score for these labels by its wording alone: rough, but it spares the embedder."""
        blank = np.zeros((len(texts), self._vectors.shape[1]), np.float32)
        scores = self._scores(Features(texts, blank, letter_counts(texts), phrase_counts(texts)))
        highest: Vectors = scores[:, [self.labels.index(label) for label in labels]].max(axis=1)
        return highest

    def _ngrams(self, features: Features) -> csr_array:
        letters, phrases = weighted(features.letters, self._idf[0]), weighted(features.phrases, self._idf[1])
        return hstack([letters * _LETTERS**0.5, phrases * _PHRASES**0.5], format="csr")

    def _likeness(self, vectors: Vectors, ngrams: csr_array) -> Vectors:
        alike = _MEANING * (vectors @ self._vectors.T) + (ngrams @ self._ngrams_by_column).toarray()
        kernel: Vectors = np.exp(_SHARPNESS * (alike - 1))
        return kernel

    def _fit(self, ngrams: csr_array, wanted: Vectors) -> Arrays:
        """The examples' weights, and the slopes and shifts that turn scores into chances."""
        size = len(wanted)
        kernel = np.empty((size, size), np.float32, order="F")
        for start in range(0, size, _BATCH):
            batch = slice(start, start + _BATCH)
            kernel[:, batch] = self._likeness(self._vectors[batch], ngrams[batch]).T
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
        return {"weights": weights, "calibration": calibration}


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


def remembered(name: str, embedder: Embedder, recipe: object, make: Callable[[], Arrays]) -> Arrays:
    """Arrays from the user's cache folder, made anew when their recipe has changed. They hold numbers only."""
    path = user_cache_path("tierone") / f"{name}-{embedder.fingerprint}.npz"
    digest = hashlib.sha256(json.dumps(recipe).encode()).hexdigest()
    with suppress(OSError, EOFError, ValueError, BadZipFile), path.open("rb") as stored, np.load(stored) as saved:
        if saved["digest"] == digest:
            return dict(saved)
    arrays = make()
    # A cache that cannot be written only makes the next start slower.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            np.savez(file, allow_pickle=False, digest=digest, **arrays)
        Path(file.name).replace(path)
    return arrays


def _parts(name: str, counts: csr_array) -> Arrays:
    return {f"{name}_{part}": getattr(counts, part) for part in _SPARSE_PARTS}


def _whole(name: str, saved: Arrays) -> csr_array:
    parts = tuple(saved[f"{name}_{part}"] for part in _SPARSE_PARTS)
    return csr_array(parts, shape=(len(saved["vectors"]), NGRAM_BUCKETS))
