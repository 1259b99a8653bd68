"""Running the learner, and putting what it found into effect."""

from collections.abc import Sequence

from tierone.desk.runtime.engine import Engine
from tierone.domain.progress import report_progress
from tierone.knowledge.learning.hindcast import hindcast, scores_of
from tierone.knowledge.learning.ranking import fit_ranking
from tierone.knowledge.search.relevance import by_name
from tierone.stores.conversations import issues
from tierone.stores.learning import verdicts
from tierone.stores.sql import shared

_BATCH = 50


class Learning:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._db = engine, engine.db

    def learn_from(self, issue_ids: Sequence[str]) -> None:
        self._engine.bare_graph.invoke({"learn_from": list(issue_ids)})

    def finish(self) -> None:
        """Returns when all that is pending is in effect."""
        engine = self._engine
        with engine.storage.locks.hold("learning"):
            engine.catch_up()
            with self._db.read() as session:
                due = issues.lessons_due(session)
            for start in range(0, len(due), _BATCH):
                self.learn_from(due[start : start + _BATCH])
                report_progress("Learning", min(start + _BATCH, len(due)), len(due))
            engine.refit()
            self._fit_ranking()
            self._score_again()
            engine.policy.refit_budgets()
            engine.catch_up()

    def _score_again(self) -> None:
        """After an upgrade or a change of embedder, quoted drafts are made again for the cases that staff judged."""
        engine, scorer = self._engine, self._engine.policy.scorers["local"]
        with self._db.read() as session:
            stale = verdicts.evidence(session, "local", scorer).stale
            cases = verdicts.cases(session, stale)
        if stale:
            scores = scores_of(hindcast(engine.library, engine.sections, cases, learned=True))
            with self._db.write() as session:
                verdicts.save_scores(session, stale, scorer, scores)

    def _fit_ranking(self) -> None:
        library = self._engine.library
        tickets = sum(lesson.imported for lesson in library.matcher.lessons)
        with self._db.read() as session:
            fitted_on = shared.get(session, "ranking").get("tickets", 0)
        if tickets != fitted_on:
            weights = by_name(fit_ranking(library))
            with self._db.write() as session:
                shared.put(session, "ranking", {"tickets": tickets, "weights": weights})
