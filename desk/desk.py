"""The one entry point, which the commands, the routes and the evaluations all call."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from functools import cached_property, partial
from pathlib import Path
from typing import Self

import httpx

from tierone.desk.actions.approvals import Approvals
from tierone.desk.actions.autonomy import ActionControls
from tierone.desk.actions.outcomes import Outcomes
from tierone.desk.admin.controls import AdminControls
from tierone.desk.admin.erasure import Erasure
from tierone.desk.admin.keys import Keys
from tierone.desk.admin.knowledge import Knowledge
from tierone.desk.admin.past_tickets import Past
from tierone.desk.admin.sites import Sites
from tierone.desk.admin.staff_accounts import Staff
from tierone.desk.admin.upkeep import Upkeep
from tierone.desk.admin.webhooks import Webhooks
from tierone.desk.chat import Chat
from tierone.desk.help_desks.connections import Connections
from tierone.desk.help_desks.inbox import ThreadInbox
from tierone.desk.help_desks.posts import Posts
from tierone.desk.help_desks.staff import HelpDeskStaff
from tierone.desk.runtime.commands import command
from tierone.desk.runtime.deliveries import Deliveries, Sender
from tierone.desk.runtime.engine import Engine
from tierone.desk.runtime.hindsight_copy import HindsightCopy
from tierone.desk.runtime.jobs import Job, in_threads
from tierone.desk.runtime.learning import Learning
from tierone.desk.runtime.turns import Turns
from tierone.desk.staff.contacts import Contacts
from tierone.desk.staff.customers import Customers
from tierone.desk.staff.issues import Issues
from tierone.desk.staff.queue import Queue
from tierone.desk.staff.teaching import Teaching
from tierone.desk.staff.verdicts import Verdicts
from tierone.domain.conversation.inquiry import Citation, Inquiry, Reply
from tierone.domain.learning.loading import Ingested
from tierone.domain.records.report import Report
from tierone.domain.settings.settings import Settings
from tierone.knowledge.ingest.sites.scope import is_address
from tierone.stores.reporting import reports
from tierone.stores.reporting.views import Views
from tierone.stores.sql.database import Clock
from tierone.stores.storage import open_storage

SenderFactory = Callable[["Desk"], Sequence[Sender]]


class Desk:
    """A support desk on one data folder. It is safe to share between threads.

    `ask`, `ingest`, `search`, `learn`, `close` and the arguments `settings` and `clock` are public.
    The other attributes serve Tierone's own commands and routes, and may change in any release.
    """

    def __init__(
        self, settings: Settings | None = None, *, clock: Clock | None = None, senders: SenderFactory | None = None
    ) -> None:
        self.settings, self.clock = settings or Settings(), clock or partial(datetime.now, UTC)
        listeners: dict[str, list[str]] = defaultdict(list)
        with ExitStack() as stack:
            storage = open_storage(self.settings, self.clock, listeners, stack)
            self.engine = engine = Engine(self.settings, storage, stack)
            self.turns, self.knowledge, self.learning = Turns(engine), Knowledge(engine), Learning(engine)
            self.queue = Queue(engine, self.learning)
            self.issues = Issues(engine, self.queue, self.learning, self.turns)
            self.teaching, self.past = Teaching(engine, self.learning), Past(engine, self.learning)
            self.verdicts, self.sites = Verdicts(engine, self.learning), Sites(engine, self.knowledge)
            self.customers, self.contacts = Customers(engine), Contacts(engine)
            self.controls, self.keys = AdminControls(engine), Keys(engine)
            self.staff, self.views = Staff(engine), Views(engine.db, self.settings)
            self.chat, self.webhooks = Chat(engine), Webhooks(engine)
            self.threads = ThreadInbox(engine, self.turns, self.issues, HelpDeskStaff(engine, self.queue, self.issues))
            self.posts, self.connections = Posts(engine), Connections(engine)
            self.outcomes, self.autonomy = Outcomes(engine, self.queue), ActionControls(engine)
            self.approvals = Approvals(engine, self.outcomes)
            self._resources = stack
            copies = [HindsightCopy(engine, engine.services.memory)] if engine.services.memory else []
            self.deliveries = Deliveries(engine, [*copies, *(senders(self) if senders else [])])
            for sender in self.deliveries.senders.values():
                for event in sender.events:
                    listeners[event].append(sender.name)
            self.erasure, self.upkeep = Erasure(engine, self.deliveries), Upkeep(engine, self.deliveries)
            # The error budget may be another than at the last start.
            engine.policy.refit_budgets()
            self._resources = stack.pop_all()

    @command
    def ask(self, inquiry: Inquiry) -> Reply:
        """Answer one message, or hand it to staff."""
        return self.turns.finish(*self.turns.accept([inquiry]))

    @command
    def ingest(self, *paths: Path | str, base_url: str | None = None) -> Ingested:
        """Load knowledge from files, folders and help sites. A second run updates it, and removes what is gone."""
        files = [Path(path) for path in paths if not is_address(path)]
        loaded = [self.knowledge.ingest(files, base_url)] if files else []
        return sum([*loaded, *(self.sites.ingest(str(path)) for path in paths if is_address(path))], Ingested())

    def search(self, query: str, k: int = 5) -> list[Citation]:
        """The best sources, each with the chance that it answers the query."""
        return self.knowledge.search(query, k)

    @command
    def learn(self) -> None:
        """Record the outcomes that are due, and finish all pending learning."""
        self.issues.settle_quiet()
        self.learning.finish()

    @command
    def report(self, days: int | None = None) -> Report:
        budget = self.controls.budget()
        with self.engine.db.read() as session:
            return reports.report(session, session.now - timedelta(days=days) if days else None, budget)

    @cached_property
    def http(self) -> httpx.Client:
        """For the channels' calls. It is closed with the desk."""
        return self._resources.enter_context(httpx.Client())

    def model_problem(self) -> str | None:
        """Why the remote model is not being used, though one is set."""
        return self.engine.remote.problem if self.engine.remote else None

    @contextmanager
    def working(self, more: Sequence[Job] = ()) -> Iterator[None]:
        """Run the background jobs meanwhile."""
        jobs = [*self._jobs(), *more]
        with ExitStack() as running:
            if url := self.settings.database_url:
                from tierone.desk.runtime.worker import on_procrastinate

                shared, jobs = [job for job in jobs if not job.local], [job for job in jobs if job.local]
                running.enter_context(on_procrastinate(shared, url.get_secret_value(), self.engine.storage.locks))
            running.enter_context(in_threads(jobs))
            yield

    def close(self) -> None:
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _jobs(self) -> list[Job]:
        deliver = self.deliveries.deliver_to
        return [
            Job("finish", 2, partial(self.turns.finish_abandoned, timedelta(seconds=2))),
            Job("learn", 10, self.learning.finish, heavy=True),
            Job("refit", 2, self.engine.refit, heavy=True, local=True),
            Job("warm", 10, self.engine.library.warm, heavy=True, local=True),
            Job("sites", 2, self.sites.read_due),
            *([Job("threads", 1, self.threads.work_all)] if self.connections.all() else []),
            Job("settle", 60, self.issues.settle_quiet),
            Job("expire", 3600, self.erasure.expire),
            Job("scrub", 2, self.erasure.finish),
            *([Job("model", 30, self.engine.remote.watch, local=True)] if self.engine.remote else []),
            *(Job(f"deliver-{name}", 1, partial(deliver, name)) for name in self.deliveries.senders),
        ]
