"""Counting a text's hashed n-grams.

Hashing needs no vocabulary, so nothing has to be refitted when a new word turns up. The columns are those of
scikit-learn's `HashingVectorizer`, which takes a second to import and hashes each word anew.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import mmh3
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from tierone.models.text.embedder import Vectors
from tierone.models.text.words import terms

TERM_BUCKETS, NGRAM_BUCKETS = 2**20, 2**17
_TEXT_LENGTH, _BATCH = 1_000, 500
_TOKEN = re.compile(r"\w+|[?!]")


class Row(NamedTuple):
    columns: NDArray[np.int32]
    values: Vectors


def term_counts(texts: Sequence[str]) -> csr_array:
    return tallied_terms([Counter(terms(text)) for text in texts])


def tallied_terms(tallies: Sequence[Mapping[str, int]]) -> csr_array:
    counts = np.fromiter(chain.from_iterable(tally.values() for tally in tallies), np.float32)
    return _matrix([[*map(_hash, tally)] for tally in tallies], TERM_BUCKETS, counts)


def rows_of(counts: csr_array) -> list[Row]:
    """A sparse matrix for each row would cost far more."""
    return [Row(counts.indices[row], counts.data[row]) for row in map(slice, counts.indptr, counts.indptr[1:])]


def stacked_terms(rows: Sequence[Row]) -> csr_array:
    if not rows:
        return term_counts([])
    columns, values = map(np.concatenate, zip(*rows, strict=True))
    return csr_array((values, columns, np.cumsum([0, *(len(row.columns) for row in rows)])), (len(rows), TERM_BUCKETS))


def letter_counts(texts: Sequence[str], shortest: int = 2, buckets: int = NGRAM_BUCKETS) -> csr_array:
    """Runs of up to five letters, which survive typos."""
    if len(texts) > _BATCH:
        # Until its repeats are summed, a row takes several times the room.
        batches = (texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH))
        return csr_array(vstack([letter_counts(batch, shortest, buckets) for batch in batches], format="csr"))
    words = (text[:_TEXT_LENGTH].lower().split() for text in texts)
    return _matrix([[*chain.from_iterable(_letter_runs(word, shortest) for word in own)] for own in words], buckets)


def phrase_counts(texts: Sequence[str]) -> csr_array:
    """Words and pairs of words, the small ones too: "how do I" against "please do"."""
    return run_counts((_TOKEN.findall(text[:_TEXT_LENGTH].lower()) for text in texts), 2, NGRAM_BUCKETS)


def run_counts(tokens: Iterable[Sequence[str]], longest: int, buckets: int) -> csr_array:
    """Runs of each text's tokens."""
    sizes = range(1, longest + 1)
    return _matrix(
        [[_hash(" ".join(own[at : at + n])) for n in sizes for at in range(len(own) - n + 1)] for own in tokens],
        buckets,
    )


def rarity(counts: csr_array) -> Vectors:
    """The inverse document frequency of each column."""
    found_in = np.bincount(counts.indices, minlength=counts.shape[1])
    idf: Vectors = (np.log((1 + counts.shape[0]) / (1 + found_in)) + 1).astype(np.float32)
    return idf


def weighted(counts: csr_array, idf: Vectors) -> csr_array:
    """TF-IDF rows of unit length."""
    values = (1 + np.log(counts.data)) * idf[counts.indices]
    row_of = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    lengths = np.sqrt(np.bincount(row_of, values * values, counts.shape[0])).astype(np.float32)
    return csr_array((values / lengths[row_of], counts.indices, counts.indptr), shape=counts.shape)


@lru_cache(maxsize=2**15)
def _hash(gram: str) -> int:
    return abs(mmh3.hash(gram.encode(errors="replace")))


@lru_cache(maxsize=2**13)
def _letter_runs(word: str, shortest: int) -> list[int]:
    padded = f" {word} "
    return [_hash(padded[at : at + n]) for n in range(shortest, 6) for at in range(len(padded) - n + 1)]


def _matrix(hashes: Sequence[Sequence[int]], buckets: int, counts: Vectors | None = None) -> csr_array:
    starts = np.cumsum([0, *map(len, hashes)], dtype=np.int32)
    columns = (np.fromiter(chain.from_iterable(hashes), np.uint32) % buckets).astype(np.int32)
    values = np.ones(len(columns), np.float32) if counts is None else counts
    matrix = csr_array((values, columns, starts), shape=(len(hashes), buckets))
    matrix.sum_duplicates()
    return matrix
