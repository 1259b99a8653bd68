"""The searchable knowledge, rebuilt from SQL whenever that changes."""

import threading
from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np

from tierone.domain.conversation.inquiry import Citation
from tierone.domain.errors import NotFound
from tierone.domain.learning.sources import Source
from tierone.domain.progress import report_progress
from tierone.knowledge.ingest.chunks import VERSION, Analysis
from tierone.knowledge.search.articles import Article
from tierone.knowledge.search.catalogue import Catalogue, Entry
from tierone.knowledge.search.examples import TextTable, top
from tierone.knowledge.search.index import Index
from tierone.knowledge.search.matcher import Matcher, Query
from tierone.knowledge.search.relevance import DEFAULT
from tierone.models.local.language import language_of
from tierone.models.text.embedder import Vectors
from tierone.models.text.ngrams import rows_of, tallied_terms
from tierone.stores.knowledge import sources
from tierone.stores.knowledge.vectors import key_of
from tierone.stores.learning.lessons import learned_examples
from tierone.stores.sql.database import Database
from tierone.stores.sql.tables import SourceRow

_NEAREST_CHUNKS = 60
_ARTICLES_KEPT = 512
_TITLES_READ, _SHORTEST_SAMPLE = 40, 60


class Library:
    def __init__(self, db: Database, index: Index) -> None:
        self._db, self.index = db, index
        self._rebuilding = threading.Lock()
        self._article = lru_cache(maxsize=_ARTICLES_KEPT)(self._read_article)
        self._warmed: Catalogue | None = None
        self._outdated: set[str] = set()
        self.ranking = DEFAULT
        self.matcher = Matcher(Catalogue([]), [], TextTable.empty(index.embedder.size), index.example_vectors)

    def query(self, text: str) -> Query:
        vector = self.index.embedder.embed(text)
        return Query(text, vector, self.index.chunks.nearest(vector, _NEAREST_CHUNKS))

    def search(self, text: str, count: int, without: Collection[str] = ()) -> list[Citation]:
        """The best sources, with no floor."""
        return self.matcher.search(self.query(text), count, self.ranking, without).hits

    def language(self) -> str:
        """That of most of its titles, as an ISO 639-1 code."""
        titles = ". ".join(entry.citation.title for entry in self.matcher.catalogue.entries[:_TITLES_READ])
        return "en" if len(titles) < _SHORTEST_SAMPLE else language_of(titles).replace("und", "en")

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
                lessons = learned_examples(session)
            catalogue = self._catalogue(Catalogue([]) if afresh else old.catalogue)
            self.matcher = Matcher(catalogue, lessons, old.texts, self.index.example_vectors)
            self.index.chunks.remove(list(self._outdated - catalogue.owners.keys()))
            self._outdated.clear()
            # What was unlearned may be the words of someone who asked to be erased.
            unlearned = {lesson.text for lesson in old.lessons}.difference(self.matcher.texts.texts)
            self.index.examples.remove([key_of(text) for text in unlearned])

    def tidy(self, before: Matcher) -> None:
        """Drop the vectors that this earlier matcher needed and the present one does not."""
        now = self.matcher
        self.index.chunks.remove(list(before.catalogue.owners.keys() - now.catalogue.owners.keys()))
        then, kept = ({key for one in state.catalogue.entries for key in one.heading_keys} for state in (before, now))
        self.index.headings.remove(list(then - kept))
        self.index.examples.remove([key_of(text) for text in set(before.texts.texts).difference(now.texts.texts)])

    def reindex(self) -> None:
        """Give Chroma every vector that SQL calls for, and take all others from it."""
        with self._db.read() as session:
            ids = list(sources.digests(session))
        keys: set[str] = set()
        for number, batch in enumerate(sources.batches(ids, 100)):
            with self._db.read() as session:
                held = [sources.source_of(row) for row in sources.rows(session, batch)]
            keys.update(key for one in self._analyse_again(held) for key in (*one.chunk_keys, *one.heading_keys))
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
        stored = {row.id: Analysis(**row.analysis) for row in rows if row.analysis.get("version") == VERSION}
        openings = self.index.chunks.get([analysis.chunk_keys[0] for analysis in stored.values()])
        if lost := [row for row in rows if row.id not in stored or stored[row.id].chunk_keys[0] not in openings]:
            # An earlier release cut them, Chroma's folder is gone, or the embedder is new.
            again = self._analyse_again([sources.source_of(row) for row in lost])
            stored |= {row.id: analysis for row, analysis in zip(lost, again, strict=True)}
            openings |= self.index.chunks.get([analysis.chunk_keys[0] for analysis in again])
            old_keys = {key for row in lost for key in row.analysis["chunk_keys"]}
            self._outdated |= old_keys.difference(*(analysis.chunk_keys for analysis in again))
        words = rows_of(tallied_terms([stored[row.id].words for row in rows]))
        return [
            Entry(
                Citation(id=row.id, type=row.type, title=row.title, url=row.url, relevance=0),
                row.digest,
                row.updated_at,
                row.questions,
                opening=openings[stored[row.id].chunk_keys[0]],
                words=words[number],
                **stored[row.id].model_dump(exclude={"version", "words"}),
            )
            for number, row in enumerate(rows)
        ]

    def _read_article(self, source_id: str, digest: str) -> Article:
        """`digest` only keys the cache."""
        with self._db.read() as session:
            source = sources.get(session, source_id)
        return Article(source, self.index)
