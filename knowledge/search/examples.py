"""Example questions, and the vote of those nearest to a query."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from tierone.knowledge.search.words_index import WordsIndex
from tierone.models.text.embedder import Vectors
from tierone.models.text.ngrams import letter_counts, rarity, term_counts, weighted

Numbers = NDArray[np.intp]

_NEIGHBOURS = 128
_MEANING = 0.65
_SHARPNESS = 2.0
_NOISE = 0.2
# With this many near examples for each source, the examples are trusted over the sources' own text.
_DENSE = 12


@dataclass(frozen=True)
class TextTable:
    """A row of features for each text."""

    texts: Sequence[str]
    vectors: Vectors
    letters: csr_array
    words: csr_array

    @classmethod
    def empty(cls, size: int) -> "TextTable":
        return cls([], np.empty((0, size), np.float32), letter_counts([]), term_counts([]))

    def holding(self, texts: Sequence[str], embed: Callable[[list[str]], Vectors]) -> "TextTable":
        """A table of these texts, which reuses the rows that this one has."""
        row = {text: number for number, text in enumerate(self.texts)}
        new = [text for text in dict.fromkeys(texts) if text not in row]
        row |= {text: len(self.texts) + number for number, text in enumerate(new)}
        rows = np.array([row[text] for text in texts], np.intp)
        vectors, letters, words = self.vectors, self.letters, self.words
        if new:
            vectors = np.vstack([vectors, embed(new)])
            letters = vstack([letters, letter_counts(new)], format="csr")
            words = vstack([words, term_counts(new)], format="csr")
        # A long history's table is large, and most refits only add to its end.
        if np.array_equal(rows, np.arange(len(vectors))):
            return TextTable(texts, vectors, letters, words)
        return TextTable(texts, vectors[rows], letters[rows], words[rows])


@dataclass(frozen=True)
class Vote:
    labels: Numbers
    """Of the neighbours."""
    shares: Vectors
    """For each label. They add up to about 1 for a query that the examples cover, and to less for a strange one."""
    nearest: Vectors
    """The cosine of each label's nearest example."""
    density: float
    """From 0, where sources have only their titles, to 1."""


class Examples:
    """A label is a source's place in the catalogue. The one after the last means "nothing answers this"."""

    def __init__(self, table: TextTable, labels: Numbers, sources: int) -> None:
        self.table, self._labels = table, labels
        self._idf = rarity(table.letters)
        self.counts = np.bincount(labels, minlength=sources + 1)
        of_label = csr_array(
            (np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))), (sources + 1, len(labels))
        )
        self.words = WordsIndex((of_label @ table.words)[:sources])

    def vote(self, text: str, vector: Vectors) -> Vote:
        """Kernel ridge regression on the nearest examples alone.

        It is as accurate as one fit on all of them, and its cost does not grow with their number.
        """
        cosines = self.table.vectors @ vector
        near = top(cosines, _NEIGHBOURS)
        labels, size = self._labels[near], len(self.counts)
        if not len(near):
            return Vote(labels, np.zeros(size, np.float32), np.zeros(size, np.float32), 0.0)
        vectors = np.vstack([self.table.vectors[near], vector])
        letters = _dense(weighted(vstack([self.table.letters[near], letter_counts([text])], format="csr"), self._idf))
        kernel = np.exp(_SHARPNESS * (_MEANING * (vectors @ vectors.T) + (1 - _MEANING) * (letters @ letters.T) - 1))
        np.fill_diagonal(kernel, 1 + _NOISE)
        to_query = kernel[-1, :-1]
        weights = np.linalg.solve(kernel[:-1, :-1], to_query)
        nearest = np.full(size, cosines[near].min())
        np.maximum.at(nearest, labels, cosines[near])
        company = np.where(labels == size - 1, 1, np.bincount(labels)[labels])
        density = np.average(np.log(company), weights=to_query**2) / np.log(_DENSE)
        return Vote(labels, np.bincount(labels, weights, size).astype(np.float32), nearest, min(float(density), 1.0))


def top(scores: Vectors, count: int) -> Numbers:
    """The places of the highest scores, in no order."""
    return np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))


def _dense(rows: csr_array) -> Vectors:
    """Only the columns that two rows share, since no other adds to a product between rows."""
    ordered = np.sort(rows.indices.astype(np.int32))
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    shared = repeated[np.diff(repeated, prepend=-1) > 0]
    column = np.zeros(rows.shape[1], np.int32)
    column[shared] = np.arange(1, len(shared) + 1)
    dense = np.zeros((rows.shape[0], len(shared) + 1), np.float32)
    dense[np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr)), column[rows.indices]] = rows.data
    return dense[:, 1:]
