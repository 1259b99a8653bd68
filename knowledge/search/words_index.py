"""BM25 over hashed terms."""

import numpy as np
from scipy.sparse import csr_array

from tierone.models.text.embedder import Vectors

_SATURATION, _LENGTH_EFFECT = 1.2, 0.75
_SHORT_QUERY = 8


class WordsIndex:
    def __init__(self, counts: csr_array) -> None:
        """`counts` has a row for each source and a column for each term."""
        self._size = counts.shape[0]
        lengths = counts.sum(axis=1)
        damping = _SATURATION * (
            1 - _LENGTH_EFFECT + _LENGTH_EFFECT * lengths / max(lengths.sum() / max(self._size, 1), 1)
        )
        strength = counts.data / (counts.data + np.repeat(damping, np.diff(counts.indptr)))
        self._by_term = csr_array((strength.astype(np.float32), counts.indices, counts.indptr), counts.shape).T.tocsr()

    def has(self, terms: csr_array) -> bool:
        return bool(np.diff(self._by_term[terms.indices].indptr).all())

    def rarity(self, terms: csr_array) -> Vectors:
        found_in = np.diff(self._by_term[terms.indices].indptr)
        rarity: Vectors = np.log(1 + (self._size - found_in + 0.5) / (found_in + 0.5))
        return rarity

    def scores(self, terms: csr_array) -> Vectors:
        """About the share of the query's weight that each source has, so that scores compare between queries.

        A long mail has many words that no source has, and its share is scaled up for that.
        """
        postings, rarity = self._by_term[terms.indices], self.rarity(terms)
        scale = np.sqrt(max(len(rarity), _SHORT_QUERY) / _SHORT_QUERY) / max(rarity.sum(), 1e-9)
        scores: Vectors = (rarity * scale).astype(np.float32) @ postings
        return scores
