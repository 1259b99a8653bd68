"""Keeping Chroma in step with SQL.

Vectors are written before the rows that name them and removed after, and search ignores a vector that no row names.
So a crash at any point leaves the old knowledge or the new.
"""

from collections.abc import Collection, Sequence

import numpy as np

from tierone.domain.learning.sources import Source
from tierone.knowledge.ingest.chunks import Analysis, analyse
from tierone.models.text.embedder import Embedder, Vectors
from tierone.stores.knowledge.vectors import Chroma, VectorIndex, key_of


class Index:
    def __init__(self, chroma: Chroma, embedder: Embedder) -> None:
        self.embedder = embedder
        # Another embedder gets collections of its own, which are filled from SQL.
        self.chunks = VectorIndex(chroma, f"chunks-{embedder.fingerprint}", searchable=True)
        self.examples = VectorIndex(chroma, f"examples-{embedder.fingerprint}", searchable=False)
        self.headings = VectorIndex(chroma, f"headings-{embedder.fingerprint}", searchable=False)

    def add(self, sources: Sequence[Source]) -> list[Analysis]:
        analysed = [analyse(source) for source in sources]
        self._fill(self.chunks, [text for _, texts, _ in analysed for text in texts])
        self._fill(self.headings, [text for _, _, headings in analysed for text in headings])
        self._fill(self.examples, [text for source in sources for text in (source.title, *source.questions) if text])
        return [analysis for analysis, _, _ in analysed]

    def chunk_vectors(self, texts: Sequence[str]) -> Vectors:
        return self._vectors(self.chunks, texts)

    def heading_vectors(self, texts: Sequence[str]) -> Vectors:
        return self._vectors(self.headings, texts)

    def example_vectors(self, texts: Sequence[str]) -> Vectors:
        return self._vectors(self.examples, texts)

    def keep_only(self, keys: Collection[str], examples: Collection[str]) -> None:
        """`keys` are those of the chunks and of the headings."""
        for index in (self.chunks, self.headings):
            index.remove(list(index.keys().difference(keys)))
        self.examples.remove(list(self.examples.keys().difference(map(key_of, examples))))

    def copy_to(self, other: "Index") -> None:
        self.chunks.copy_to(other.chunks)
        self.headings.copy_to(other.headings)
        self.examples.copy_to(other.examples)

    def _fill(self, index: VectorIndex, texts: Sequence[str]) -> None:
        by_key = {key_of(text): text for text in texts}
        missing = sorted(index.missing(list(by_key)))
        index.put(missing, self.embedder.embed_all([by_key[key] for key in missing]))

    def _vectors(self, index: VectorIndex, texts: Sequence[str]) -> Vectors:
        """From Chroma, which is given any that it lacks."""
        keys = [key_of(text) for text in texts]
        found = index.get(keys)
        if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in found}:
            vectors = self.embedder.embed_all(list(missing.values()))
            index.put(list(missing), vectors)
            found.update(zip(missing, vectors, strict=True))
        return np.array([found[key] for key in keys], np.float32).reshape(-1, self.embedder.size)
