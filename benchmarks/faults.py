"""Customers write, pick, use help desks and get refunds while processes are killed, and then all is accounted for.

python -m benchmarks.faults [KILLS] [SECONDS]

Before each fault the load runs for SECONDS, 5 by default. The more it is, the longer a fault also waits for a call.
"""

import json
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from itertools import cycle
from random import Random

from sqlalchemy import func, select

from benchmarks.action_kills import ACTIONS
from benchmarks.fault_clients import LATENCY, PATIENCE, Actions, Api, Messages, Offers
from benchmarks.fault_help_desks import ChatwootCustomers, WallClock, ZendeskCustomers
from tests.helpers import eventually
from tests.servers import Chroma, Postgres, Tierone, Worker
from tierone import Desk, Settings
from tierone.desk.demo.sample_company import load_sample
from tierone.desk.demo.shop import serving_tools
from tierone.stores.delivery import outbox
from tierone.stores.help_desks import events
from tierone.stores.sql.database import Database
from tierone.stores.sql.tables import TicketRow, TurnRow
from tierone.stores.storage import database_url

MOST_ROUNDS = 2_000


class Load:
    """Every kind of client, with the outside systems that they need."""

    def __init__(self, stack):
        self.help_desks = [stack.enter_context(kind()) for kind in (ChatwootCustomers, ZendeskCustomers)]
        self.actions = Actions()
        self.kinds = [Messages(), Offers(), self.actions, *self.help_desks]
        tools = {"tools_url": stack.enter_context(serving_tools(self.actions.tools)), "actions": json.dumps(ACTIONS)}
        self.settings = tools | {name: value for one in self.help_desks for name, value in one.settings.items()}

    @contextmanager
    def pushing(self, api):
        """The help desks send their events meanwhile."""
        over = threading.Event()
        with ThreadPoolExecutor(len(self.help_desks)) as pool:
            pushers = [pool.submit(one.push_until, api, over) for one in self.help_desks]
            try:
                yield
            finally:
                over.set()
        for pusher in pushers:
            pusher.result()

    @contextmanager
    def writing(self, api):
        """Each client does at least one round, and finishes the one that it is in."""
        stop, clients = threading.Event(), [(kind, client) for kind in self.kinds for client in range(kind.clients)]

        def repeat(kind, client):
            random = Random(client)
            for number in range(MOST_ROUNDS):
                kind.work(api, client, f"{client}-{number}", random)
                if stop.is_set():
                    return

        with ThreadPoolExecutor(len(clients)) as pool:
            writers = [pool.submit(repeat, *one) for one in clients]
            try:
                yield
            finally:
                stop.set()
        for writer in writers:
            writer.result()


def strike(load, faults, seconds):
    """In turn at a random moment, and around the answer to a post in each help desk and to a tool's call.

    Gives how many fell around a call, by its kind.
    """
    random, aimed = Random(0), Counter()
    for (victim, how), aim in zip(faults, cycle([None, *load.help_desks, load.actions])):
        time.sleep(seconds)
        if aim:
            aim.called.clear()
            aimed[aim.name] += aim.called.wait(2 + 5 * seconds)
        time.sleep(random.uniform(0, 1.5 * LATENCY) if aim else random.uniform(0.3, 1.5))
        victim.restart(how)
    return aimed


def left_undone(load, db):
    """Events that have not been sent or applied, turns that have not ended, and posts and calls that wait."""
    unsent = sum(len(one.queued) for one in load.help_desks)
    with db.snapshot() as session:
        unfinished = session.scalar(select(func.count()).select_from(TurnRow).where(TurnRow.type.is_(None)))
        return unsent + unfinished + len(events.threads_waiting(session)) + sum(outbox.backlog(session).values())


def audit(load, api, db):
    with db.snapshot() as session:
        audits = {kind.name: kind.audit(session) for kind in load.kinds}
        tickets = Counter(session.scalars(select(TicketRow.issue_id).where(TicketRow.is_open())))
    messages = sum(happened["messages"] for happened, _ in audits.values())
    outcomes = sum(api.call("GET", "/v1/report").json()["turns"].values())
    overall = {
        "outcomes_too_many_or_few": abs(outcomes - messages),
        "issues_with_two_open_tickets": sum(count > 1 for count in tickets.values()),
        "status_500": api.statuses.count(500),
    }
    return {
        "messages": messages,
        "status_503": api.statuses.count(503),
        "load": {name: happened for name, (happened, _) in audits.items()},
        "wrong": {name: wrong for name, (_, wrong) in audits.items()} | {"overall": overall},
    }


def run(load, storage, servers, faults, seconds):
    with ExitStack() as stack:
        api = Api([stack.enter_context(server.client()) for server in servers])
        with load.pushing(api):
            with load.writing(api):
                aimed = strike(load, faults, seconds)
            db = stack.enter_context(closing(Database(database_url(Settings(**storage)), WallClock())))
            undone = 0
            try:
                eventually(lambda: not left_undone(load, db), seconds=PATIENCE)
            except AssertionError:
                undone = left_undone(load, db)
        figures = audit(load, api, db)
    figures["wrong"]["overall"]["left_undone"] = undone
    return {"faults": len(faults), "faults_around_a_call": aimed} | figures


def on_one_machine(kills: int, seconds: int = 0) -> dict:
    with ExitStack() as stack:
        storage, load = {"home": stack.enter_context(tempfile.TemporaryDirectory())}, Load(stack)
        with Desk(Settings(**storage)) as desk:
            load_sample(desk)
        server = stack.enter_context(Tierone(**storage, **load.settings))
        return run(load, storage, [server], [(server, signal.SIGKILL)] * kills, seconds)


def on_servers(kills: int, seconds: int = 0) -> dict:
    """Two servers and a worker. After every fifth kill, PostgreSQL and Chroma are restarted."""
    with ExitStack() as stack:
        postgres, chroma = stack.enter_context(Postgres()), stack.enter_context(Chroma())
        storage, load = {"database_url": postgres.url, "chroma_url": chroma.url}, Load(stack)
        with Desk(Settings(**storage)) as desk:
            load_sample(desk)
        kinds = (Tierone, Tierone, Worker)
        *servers, worker = (stack.enter_context(kind(**storage, **load.settings)) for kind in kinds)
        faults = []
        for number in range(kills):
            faults.append(([*servers, worker][number % 3], signal.SIGKILL))
            faults += [(postgres, signal.SIGQUIT), (chroma, signal.SIGKILL)] * (number % 5 == 0)
        return run(load, storage, servers, faults, seconds)


def measure(kills: int = 20, seconds: int = 5) -> dict:
    return {"one_machine": on_one_machine(kills, seconds), "servers": on_servers(kills, seconds)}


if __name__ == "__main__":
    print(json.dumps(measure(*map(int, sys.argv[1:])), indent=1))
