"""A desk for evaluations: on a folder that is thrown away, with a clock that is set by hand and nothing to send."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tierone.desk.desk import Desk
from tierone.domain.errors import Refused
from tierone.domain.learning.teaching import Gap
from tierone.domain.policy.controls import Automation
from tierone.domain.progress import watching
from tierone.domain.settings.settings import Settings
from tierone.knowledge.ingest.exports.reading import is_export
from tierone.knowledge.ingest.rows.answer_cases import read_answer_cases
from tierone.knowledge.ingest.rows.past_tickets import holds_questions, read_questions
from tierone.knowledge.ingest.suites import SUITES, read_suite
from tierone.knowledge.learning.gaps import gap_of, grouped
from tierone.stores.conversations import customers, erasure
from tierone.stores.folder import DataFolder
from tierone.stores.sql.database import Database, sqlite_url

__all__ = [
    "SUITES",
    "Origin",
    "Scratch",
    "holds_questions",
    "is_export",
    "read_answer_cases",
    "read_questions",
    "read_suite",
    "scratch_desk",
]

Origin = Callable[[Path], None] | Sequence[Path]
"""What a scratch desk starts from: a function that copies a desk into a folder, or else files of knowledge."""

_MOST_GAP_QUESTIONS = 2_000


@dataclass
class Clock:
    now: datetime

    def __call__(self) -> datetime:
        return self.now


@dataclass(frozen=True)
class Scratch:
    desk: Desk
    clock: Clock
    forgotten: int
    """Issues that were taken out of the copy, because they come after its start."""

    @property
    def model(self) -> str:
        return self.desk.settings.model if self.desk.settings.has_remote_model else "local"

    @property
    def model_use(self) -> Counter[str]:
        """The remote model's `calls`, `input_tokens`, `output_tokens` and `failures`."""
        remote = self.desk.engine.remote
        return Counter(remote.used if remote else {})

    def cautions(self) -> Iterator[str]:
        """What kept the agent from doing its best."""
        if problem := self.desk.model_problem():
            yield f"The remote model failed, and the local models stood in: {problem}"
        if mode := self.desk.engine.policy.rules.draft_only:
            scope = "" if mode is True else f" for {', '.join(mode)}"
            yield f"Draft-only mode is on{scope}, so those drafts count as handed over."

    def learn(self) -> None:
        """Without showing its progress, which would break into the run's own."""
        with watching(None):
            self.desk.learn()

    def known_examples(self, texts: Iterable[str]) -> int:
        """How many of these questions the agent has already been given the answer to."""
        known = {text.casefold() for text in self.desk.engine.library.matcher.texts.texts}
        return sum(text.casefold() in known for text in texts)

    def gaps(self, questions: Sequence[str]) -> list[Gap]:
        latest = questions[-_MOST_GAP_QUESTIONS:]
        return [*map(gap_of, grouped(latest, self.desk.engine.library.question_vectors(latest)))]

    @contextmanager
    def drafting_only(self) -> Iterator[None]:
        before = self.desk.controls.automation().draft_only
        self.desk.controls.set_automation(Automation(draft_only=True))
        yield
        self.desk.controls.set_automation(Automation(draft_only=before))

    def language_of(self, text: str) -> str:
        return self.desk.engine.classifier.read(text).language

    def forget(self, email: str) -> None:
        """So that this customer's returns move no threshold for the next. The folder needs no scrubbing."""
        with self.desk.engine.db.write() as session:
            erasure.erase(session, email, customers.ids_with_address(session, email), None)


@contextmanager
def scratch_desk(settings: Settings, origin: Origin, start: datetime | None = None) -> Iterator[Scratch]:
    """With a `start` in the past, it has today's knowledge and only the history from before then."""
    # Whatever it starts with must be older than the first thing that it learns.
    clock, forgotten = Clock((start or datetime.now(UTC)) - timedelta(seconds=1)), 0
    with tempfile.TemporaryDirectory(prefix="tierone-scratch-") as folder:
        if callable(origin):
            origin(Path(folder))
            if start:
                with closing(Database(sqlite_url(DataFolder(Path(folder)).database), clock)) as db, db.write() as copy:
                    forgotten = erasure.rewind(copy, start)
        with Desk(settings.for_scratch(Path(folder)), clock=clock) as desk:
            if not callable(origin) and origin and (errors := desk.ingest(*origin).errors):
                raise Refused("\n".join(errors))
            # The same files must give the same figures, and reviews are drawn at random.
            desk.engine.services.random.seed(0)
            desk.learn()
            clock.now = start or datetime.now(UTC)
            yield Scratch(desk, clock, forgotten)
