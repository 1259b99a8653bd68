"""A source with its sections and their vectors, as the ranking of sections reads it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from urllib.parse import quote

import numpy as np

from tierone.domain.conversation.drafts import Passage
from tierone.domain.conversation.inquiry import Citation, CitedSection
from tierone.domain.learning.sources import Source
from tierone.knowledge.ingest.chunks import Chunk, chunks_of, heading_of, readable
from tierone.knowledge.ingest.sections import sections_of
from tierone.knowledge.search.index import Index
from tierone.models.text.embedder import Vectors
from tierone.models.text.words import runs_of, terms


class Article:
    def __init__(self, source: Source, index: Index) -> None:
        self.source, self.sections = source, sections_of(source)
        self.chunks = chunks_of(source, self.sections)
        self.ids = [f"{source.id}#{section.key}" for section in self.sections]
        self.headings = [heading_of(source, section) for section in self.sections]
        self.chunk_vectors = index.chunk_vectors([chunk.text for chunk in self.chunks])
        self.heading_vectors = index.heading_vectors(self.headings)
        self.title_vector = index.example_vectors([source.title or self.headings[0]])[0]
        self.first_chunks = np.searchsorted([chunk.section for chunk in self.chunks], range(len(self.sections)))
        self.terms = [
            frozenset(terms(readable(" ".join([source.title, *one.headings, one.text])))) for one in self.sections
        ]
        self.all_terms = frozenset().union(*self.terms)

    @cached_property
    def runs(self) -> list[set[tuple[str, ...]]]:
        return [runs_of(readable(section.text)) for section in self.sections]

    def passage(self, number: int, relevance: float = 0.0) -> Passage:
        source, section = self.source, self.sections[number]
        url = f"{source.url.partition('#')[0]}#{quote(section.anchor)}" if source.url and section.anchor else source.url
        cited = CitedSection(id=self.ids[number], heading=self.headings[number], url=url)
        return Passage(
            source=Citation(
                id=source.id, type=source.type, title=source.title, url=source.url, relevance=relevance, section=cited
            ),
            text=section.text,
            whole=len(self.sections) == 1,
        )

    def closeness(self, vector: Vectors) -> Vectors:
        """Gives the cosine of each section's nearest chunk."""
        return np.maximum.reduceat(self.chunk_vectors @ vector, self.first_chunks)

    def share_of(self, weights: Mapping[str, float]) -> Vectors:
        """Gives the share of these terms' weight that each section has."""
        has = [sum(weight for term, weight in weights.items() if term in own) for own in self.terms]
        return np.array(has, np.float32) / max(sum(weights.values()), 1e-9)

    def chunks_from_nearest(self, number: int, vector: Vectors) -> Sequence[Chunk]:
        """Gives a section's chunks, the nearest first."""
        own = [place for place, chunk in enumerate(self.chunks) if chunk.section == number]
        return [self.chunks[own[at]] for at in np.argsort(-self.chunk_vectors[own] @ vector, kind="stable")]
