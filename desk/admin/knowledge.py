"""Loading, changing and searching the knowledge."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from tierone.desk.runtime.engine import Engine
from tierone.domain.conversation.drafts import Passage
from tierone.domain.conversation.inquiry import Citation
from tierone.domain.errors import NotFound, Refused, UnreadableFile
from tierone.domain.learning.loading import Ingested
from tierone.domain.learning.sources import Source
from tierone.domain.progress import report_progress
from tierone.domain.records.changes import changed_lines, require_version
from tierone.knowledge.ingest.articles.documents import DOCUMENTS
from tierone.knowledge.ingest.sources import FileResult, read_sources
from tierone.knowledge.search.section_search import SectionQuery
from tierone.models.local.splitter import Splitter
from tierone.stores.knowledge import sources

_BATCH = 16


class Knowledge:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._db = engine, engine.db

    def ingest(
        self, paths: Sequence[Path], base_url: str | None, *, track: bool = True, keep_others: bool = False
    ) -> Ingested:
        """With `track`, each source remembers its file, so that a later run can remove what is gone.

        With `keep_others`, a file does not replace a source that has its name and another title.
        """
        roots = [path.expanduser().resolve() for path in paths]
        results = _read_all(roots, base_url)
        apart = self._set_apart(results) if keep_others else []
        files = {source.id: result.file for result in results for source in result.sources}
        failed = [result.file for result in results if result.error]
        with self._engine.storage.locks.hold("knowledge"):
            with self._db.read() as session:
                held, origins = sources.digests(session), sources.origins(session)
            found = [source for result in results for source in result.sources]
            changed = [source for source in found if held.get(source.id) != sources.digest_of(source)]
            synced = {key for key, origin in origins.items() if track and _within(origin, roots)}
            gone = [key for key in synced if key not in files and not _within(origins[key], failed)]
            new_origins = {key: str(file) if track else None for key, file in files.items()}
            self.apply(changed, gone, {key: new for key, new in new_origins.items() if origins.get(key, "") != new})
        updated = [source.id for source in changed if source.id in held]
        return Ingested(
            added=len(changed) - len(updated),
            updated=len(updated),
            unchanged=len(found) - len(changed),
            removed=len(gone),
            errors=[str(result.error) for result in results if result.error],
            warnings=[*apart, *(note for result in results for note in result.notes)]
            + [f"{key} replaced the one from {origins[key]}" for key in updated if origins[key] and key not in synced],
        )

    def _set_apart(self, results: Sequence[FileResult]) -> list[str]:
        titles, notes = {one.id: one.title for one in self.titles()}, []
        for source in (one for result in results if result.file.suffix.lower() in DOCUMENTS for one in result.sources):
            names = (f"{source.id}-{number}" if number > 1 else source.id for number in count(1))
            free = next(name for name in names if titles.get(name, source.title) == source.title)
            if free != source.id and free not in titles:
                notes.append(f'"{source.title}" was added as {free}, since {source.id} is "{titles[source.id]}".')
            source.id = free
        return notes

    def get(self, source_id: str) -> Source:
        with self._db.read() as session:
            return sources.get(session, source_id)

    def titles(self) -> list[Citation]:
        """Every source, without its text."""
        self._engine.catch_up()
        return [entry.citation for entry in self._engine.library.matcher.catalogue.entries]

    def find(self, source_id: str) -> Source | None:
        with suppress(NotFound):
            return self.get(source_id)
        return None

    def put(self, source: Source, last_seen: str | None = None) -> Source | None:
        """Gives the source that it replaced. `last_seen` is the version that was edited."""
        with self._engine.storage.locks.hold("knowledge"):
            held = self.find(source.id)
            if held != source:
                require_version(last_seen, held, _overtaken(source, held))
            self.apply([source], [], {})
        return held

    def delete(self, source_id: str) -> None:
        with self._engine.storage.locks.hold("knowledge"):
            self.apply([], [self.get(source_id).id], {})

    def search(self, query: str, most: int) -> list[Citation]:
        self._engine.catch_up()
        return self._engine.library.search(query, most)

    def passages(self, query: str, *, rerank: bool = True) -> list[Passage]:
        """The sections that may answer this question, the best first."""
        self._engine.catch_up()
        search, focus = self._engine.sections, Splitter(self._engine.services.embedder).questions_in(query)[0].focus
        found = search.retrieve(SectionQuery(query, focus))
        return search.rerank(focus, found) if rerank else found

    def section(self, section_id: str) -> Passage | None:
        return self._engine.sections.section(section_id)

    def apply(self, changed: Sequence[Source], gone: Sequence[str], origins: Mapping[str, str | None]) -> None:
        """The slow work comes first, and then one transaction, so that a crash leaves the old state or the new.

        The caller holds the lock on the knowledge.
        """
        self._engine.catch_up()
        library, analyses = self._engine.library, []
        before = library.matcher
        for batch in sources.batches(changed, _BATCH):
            analyses += library.index.add(batch)
            report_progress("Indexing", len(analyses), len(changed))
        with self._db.write() as session:
            sources.remove(session, gone)
            for source, analysis in zip(changed, analyses, strict=True):
                sources.save(session, source, analysis.model_dump())
            for key, origin in origins.items():
                sources.move(session, key, origin)
        self._engine.catch_up()
        library.tidy(before)


def _overtaken(edited: Source, held: Source | None) -> str:
    if not held:
        return "Nothing was saved, because someone deleted this source meanwhile. Save again to bring it back."
    lines = changed_lines(*(f"{one.title}\n{one.url or ''}\n{one.text}" for one in (edited, held)))
    cause = "Nothing was saved, because someone saved a newer version. Yours (−) differs from theirs (+) like this:"
    return "\n".join([cause, *lines, "Add what you want to keep, and save again to replace theirs."])


def _read_all(roots: Sequence[Path], base_url: str | None) -> list[FileResult]:
    results: dict[Path, FileResult] = {}
    owners: dict[str, Path] = {}
    for root in roots:
        read = 0
        for read, result in enumerate(read_sources(root, base_url), 1):
            taken = [one.id for one in result.sources if owners.get(one.id, result.file) != result.file]
            if taken:
                cause = f"the id {taken[0]!r} is already taken by {owners[taken[0]]}; ingest a folder that holds both"
                result = FileResult(result.file, [], UnreadableFile(result.file, cause))
            owners |= {source.id: result.file for source in result.sources}
            results.setdefault(result.file, result)
            report_progress("Reading files", read, 0)
        if not read:
            raise Refused(f"{root} holds no file of a kind that can be ingested, so nothing was changed.")
    return list(results.values())


def _within(origin: str | None, paths: Collection[Path]) -> bool:
    return origin is not None and any(Path(origin).is_relative_to(path) for path in paths)
