"""The questions that nothing answered, filling them, and undoing that."""

from contextlib import suppress
from datetime import datetime
from itertools import islice

from tierone.desk.runtime.engine import Engine
from tierone.desk.runtime.learning import Learning
from tierone.domain.errors import Conflict, NotFound
from tierone.domain.learning.teaching import FilledGap, Gap
from tierone.knowledge.learning.gaps import gap_of, grouped
from tierone.knowledge.search.catalogue import Catalogue
from tierone.knowledge.search.section_search import SectionQuery
from tierone.stores.conversations import issues
from tierone.stores.escalation import tickets
from tierone.stores.knowledge import sources
from tierone.stores.learning import lessons

_MOST_QUESTIONS = 2_000


class Gaps:
    def __init__(self, engine: Engine, learning: Learning) -> None:
        self._engine, self._db, self._learning = engine, engine.db, learning
        self._searched: tuple[Catalogue | None, dict[str, datetime | None]] = (None, {})

    def listed(self, limit: int) -> list[Gap]:
        """Questions that staff said nothing answers, and those of open tickets for which nothing was found."""
        groups, asked_at = self._groups()
        still_open = (own for own in groups if not self._is_answered(own[0], asked_at[own[0]]))
        return [gap_of(own) for own in islice(still_open, limit)]

    def fill(self, question: str, source_id: str) -> FilledGap:
        """Each question of this one's gap becomes an example of the source."""
        group = next((own for own in self._groups()[0] if question in own), [question])
        with self._db.read() as session:
            sources.require(session, [source_id])
            waiting = [
                one.issue_id for one in tickets.without_source(session, _MOST_QUESTIONS // 10) if one.question in group
            ]
            found = list(dict.fromkeys([*lessons.issues_with_gap(session, {*group}), *waiting]))
        self._set_answer(found, source_id)
        return FilledGap(source_id=source_id, question=question, issue_ids=found)

    def filled(self) -> list[FilledGap]:
        """The latest first. The questions that each source was given are grouped as the gaps were."""
        with self._db.read() as session:
            latest = lessons.of_filled_gaps(session, _MOST_QUESTIONS)
        found = []
        for source_id, asked in latest.items():
            questions = list(asked.values())
            for group in grouped(questions, self._engine.library.question_vectors(questions)):
                issue_ids = [key for key, question in asked.items() if question in group]
                found.append(FilledGap(source_id=source_id, question=group[0], issue_ids=issue_ids))
        return found

    def undo(self, issue_id: str) -> FilledGap:
        """The questions of this issue's gap are unanswered again."""
        with self._db.read() as session:
            if not (row := issues.get(session, issue_id)).answered_by:
                raise Conflict("This issue is in no gap that has been filled.")
            alone = FilledGap(source_id=row.answered_by, question=row.question, issue_ids=[issue_id])
        gap = next((one for one in self.filled() if issue_id in one.issue_ids), alone)
        self._set_answer(gap.issue_ids, None)
        return gap

    def _set_answer(self, issue_ids: list[str], source_id: str | None) -> None:
        for issue_id in issue_ids:
            with suppress(NotFound), self._db.write() as session:
                row = issues.locked(session, issue_id)
                row.answered_by, row.lessons_due = source_id, row.lessons_due + 1
        self._learning.learn_from(issue_ids)
        self._engine.refit()

    def _groups(self) -> tuple[list[list[str]], dict[str, datetime]]:
        self._engine.refit()
        library = self._engine.library
        with self._db.read() as session:
            unanswered = tickets.without_source(session, _MOST_QUESTIONS // 10)
        asked_at = {one.text: one.learned_at for one in library.matcher.lessons if one.source_id is None}
        questions = [*library.matcher.gaps[-_MOST_QUESTIONS:], *(one.question for one in unanswered)]
        asked_at |= {one.question: one.asked_at for one in reversed(unanswered)}
        return grouped(questions, library.question_vectors(questions)), asked_at

    def _is_answered(self, question: str, asked_at: datetime) -> bool:
        """Whether the agent would now answer it, from a source that has changed since."""
        catalogue = self._engine.library.matcher.catalogue
        if not any(entry.updated_at > asked_at for entry in catalogue.entries):
            return False
        if self._searched[0] is not catalogue:
            self._searched = (catalogue, {})
        if question not in (known := self._searched[1]):
            search = self._engine.sections
            found = search.retrieve(SectionQuery(question, question))
            found = search.rerank(question, found) if found and self._changed(found[0].source.id) > asked_at else found
            is_sure = found and found[0].chance >= self._engine.settings.confidence_line
            known[question] = self._changed(found[0].source.id) if is_sure else None
        return (known[question] or asked_at) > asked_at

    def _changed(self, source_id: str) -> datetime:
        catalogue = self._engine.library.matcher.catalogue
        return catalogue.entries[catalogue.place[source_id]].updated_at
