"""The searchable knowledge, rebuilt from SQL whenever that changes."""

import threading
from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np

from tierone.domain.conversation.drafts import Passage
from tierone.domain.conversation.inquiry import Citation
from tierone.domain.errors import NotFound
from tierone.domain.learning.sources import Source
from tierone.domain.progress import report_progress
from tierone.domain.settings.rule_settings import Rules
from tierone.knowledge.ingest.chunks import Analysis, chunks_of, sections_of
from tierone.knowledge.search.catalogue import Catalogue, Entry
from tierone.knowledge.search.examples import TextTable, top
from tierone.knowledge.search.index import Index
from tierone.knowledge.search.matcher import Lesson, Matcher, Query
from tierone.knowledge.search.passages import Article, passage
from tierone.knowledge.search.relevance import DEFAULT
from tierone.models.text.embedder import Vectors
from tierone.models.text.words import tallied_terms
from tierone.stores.knowledge import sources
from tierone.stores.knowledge.vectors import key_of
from tierone.stores.learning.lessons import learned_examples
from tierone.stores.sql.database import Database
from tierone.stores.sql.tables import SourceRow

_NEAREST_CHUNKS = 60
_ARTICLES_KEPT = 512


class Library:
    def __init__(self, db: Database, index: Index) -> None:
        self._db, self.index = db, index
        self._rebuilding = threading.Lock()
        self._article = lru_cache(maxsize=_ARTICLES_KEPT)(self._read_article)
        self._warmed: Catalogue | None = None
        self.ranking = DEFAULT
        self.matcher = Matcher(Catalogue([]), [], TextTable.empty(index.embedder.size), index.example_vectors)

    def query(self, text: str) -> Query:
        vector = self.index.embedder.embed(text)
        return Query(text, vector, self.index.chunks.nearest(vector, _NEAREST_CHUNKS))

    def search(self, text: str, count: int, without: Collection[str] = ()) -> list[Citation]:
        """The best sources, with no floor."""
        return self.matcher.search(self.query(text), count, self.ranking, without)

    def passages(self, text: str, candidates: Sequence[Citation], rules: Rules) -> list[Passage]:
        """What a draft may be made from, the best first."""
        room = {"faq": rules.max_faqs, "doc": rules.max_docs, "resolution": rules.max_resolutions}
        kept = []
        for hit in candidates:
            room[hit.type] -= 1
            if hit.relevance >= rules.relevance_floor and room[hit.type] >= 0:
                kept.append(hit)
        embedder = self.index.embedder
        articles = [(hit, self.article(hit.id)) for hit in kept[: rules.max_sources]]
        return [Passage(source=hit, text=passage(article, text, embedder)) for hit, article in articles if article]

    def article(self, source_id: str) -> Article | None:
        """Nothing, if it has been deleted."""
        catalogue = self.matcher.catalogue
        try:
            return self._article(source_id, catalogue.entries[catalogue.place[source_id]].digest)
        except (KeyError, NotFound):
            return None

    def warm(self) -> None:
        """Read the sources that are most asked about, so that their first customers need not wait for it."""
        matcher = self.matcher
        if self._warmed is not matcher.catalogue:
            for place in top(matcher.examples.counts[:-1].astype(np.float32), _ARTICLES_KEPT):
                self.article(matcher.catalogue.entries[place].citation.id)
            self._warmed = matcher.catalogue

    def rebuild(self, *, afresh: bool = False) -> None:
        """Build a matcher from what SQL holds now, and swap it in whole."""
        with self._rebuilding:
            old = self.matcher
            with self._db.read() as session:
                lessons = [Lesson(*row) for row in learned_examples(session)]
            catalogue = self._catalogue(Catalogue([]) if afresh else old.catalogue)
            self.matcher = Matcher(catalogue, lessons, old.texts, self.index.example_vectors)
            # What was unlearned may be the words of someone who asked to be erased.
            unlearned = {lesson.text for lesson in old.lessons}.difference(self.matcher.texts.texts)
            self.index.examples.remove([key_of(text) for text in unlearned])

    def tidy(self, before: Matcher) -> None:
        """Drop the vectors that this earlier matcher needed and the present one does not."""
        now = self.matcher
        self.index.chunks.remove(list(before.catalogue.owners.keys() - now.catalogue.owners.keys()))
        self.index.examples.remove([key_of(text) for text in set(before.texts.texts).difference(now.texts.texts)])

    def reindex(self) -> None:
        """Give Chroma every vector that SQL calls for, and take all others from it."""
        with self._db.read() as session:
            ids = list(sources.digests(session))
        keys: set[str] = set()
        for number, batch in enumerate(sources.batches(ids, 100)):
            with self._db.read() as session:
                held = [sources.source_of(row) for row in sources.rows(session, batch)]
            keys.update(key for analysis in self._analyse_again(held) for key in analysis.chunk_keys)
            report_progress("Indexing", number * 100 + len(batch), len(ids))
        self.rebuild(afresh=True)
        self.index.example_vectors(self.matcher.texts.texts)
        self.index.keep_only(keys, self.matcher.texts.texts)

    def question_vectors(self, texts: Sequence[str]) -> Vectors:
        """From the examples where they are among them. No new one is stored."""
        table, embedder = self.matcher.texts, self.index.embedder
        row = {text: number for number, text in enumerate(table.texts)}
        vectors = [table.vectors[row[text]] if text in row else embedder.embed(text) for text in texts]
        return np.array(vectors, np.float32).reshape(-1, embedder.size)

    def _analyse_again(self, held: Sequence[Source]) -> list[Analysis]:
        """Saves the chunks' keys too, since this release may cut a source differently from the one that stored it."""
        analyses = self.index.add(held)
        with self._db.write() as session:
            for source, analysis in zip(held, analyses, strict=True):
                sources.save_analysis(session, source, analysis.model_dump())
        return analyses

    def _catalogue(self, old: Catalogue) -> Catalogue:
        entries = {entry.digest: entry for entry in old.entries}
        with self._db.read() as session:
            digests = sources.digests(session)
            changed = [key for key, digest in digests.items() if digest not in entries]
            for batch in sources.batches(changed):
                entries |= {entry.digest: entry for entry in self._entries(list(sources.rows(session, batch)))}
        if not changed and len(digests) == len(old.entries):
            return old
        return Catalogue([entries[digest] for digest in digests.values() if digest in entries])

    def _entries(self, rows: Sequence[SourceRow]) -> list[Entry]:
        chunk_keys = [row.analysis["chunk_keys"] for row in rows]
        openings = self.index.chunks.get([keys[0] for keys in chunk_keys])
        if lost := [row for row, keys in zip(rows, chunk_keys, strict=True) if keys[0] not in openings]:
            # Chroma's folder is gone or the embedder is new.
            analyses = dict(zip(lost, self._analyse_again([sources.source_of(row) for row in lost]), strict=True))
            chunk_keys = [analyses[row].chunk_keys if row in analyses else row.analysis["chunk_keys"] for row in rows]
            openings = self.index.chunks.get([keys[0] for keys in chunk_keys])
        words = tallied_terms([row.analysis["words"] for row in rows])
        return [
            Entry(
                Citation(id=row.id, type=row.type, title=row.title, url=row.url, relevance=0),
                row.digest,
                row.updated_at,
                row.questions,
                keys,
                openings[keys[0]],
                words[number : number + 1],
            )
            for number, (row, keys) in enumerate(zip(rows, chunk_keys, strict=True))
        ]

    def _read_article(self, source_id: str, digest: str) -> Article:
        """`digest` only keys the cache."""
        with self._db.read() as session:
            source = sources.get(session, source_id)
        sections = sections_of(source)
        chunks = chunks_of(source, sections)
        headings = [section.headings[-1] if section.headings else source.title for section in sections]
        vectors = self.index.chunk_vectors([chunk.text for chunk in chunks])
        return Article(source, sections, chunks, vectors, np.array([self.index.embedder.embed(h) for h in headings]))
