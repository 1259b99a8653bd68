"""How long each page of the console takes to serve, with 100,000 issues stored.

    python -m benchmarks.pages [ISSUES]

The demo's five weeks of history are copied under new ids until there are enough. So all of it falls within the
dashboard's periods, and some thousands of tickets are open.
"""

import json
import re
import sys
import tempfile
import time
import zlib
from pathlib import Path
from statistics import median

from fastapi.testclient import TestClient
from sqlalchemy import func, select

from tierone import Desk
from tierone.desk.demo.history import make_history
from tierone.desk.demo.sample_company import load_sample, sample_settings
from tierone.domain.records.views import QueueFilter, Search
from tierone.server.app import create_app
from tierone.stores.sql import shared
from tierone.stores.sql.all_tables import METADATA
from tierone.stores.sql.tables import IssueRow, TicketRow

REPEATS = 5
_COPIED = (
    "customers",
    "issues",
    "messages",
    "turns",
    "decisions",
    "tickets",
    "notes",
    "reviews",
    "proposals",
    "examples",
)
_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f-]{27}")


def _new_id(old: str, number: int) -> str:
    """Scattered, as real ids are."""
    return f"{zlib.crc32(f'{number}{old}'.encode()):08x}{old[8:]}"


def _copy(row: dict, number: int) -> dict:
    copy = {
        name: _new_id(value, number) if isinstance(value, str) and _ID.fullmatch(value) else value
        for name, value in row.items()
        if name != "seq"
    }
    if "email" in copy:
        copy["email"] = copy["email"].replace("@", f"{number}@")
    for name in {"inquiry", "text"} & copy.keys():
        copy[name] = f"{copy[name]} ({number})"
    return copy


def multiply(desk: Desk, issues: int) -> None:
    with desk.engine.db.write() as session:
        copies = -(-issues // session.scalar(select(func.count(IssueRow.id))))
        connection = session.connection()
        for table in (METADATA.tables[name] for name in _COPIED):
            rows = [dict(row) for row in connection.execute(select(table)).mappings()]
            # Examples of sources weigh on the learner, and on no page.
            rows = [row for row in rows if row.get("kind", "gap") == "gap"]
            for number in range(1, copies) if rows else ():
                connection.execute(table.insert(), [_copy(row, number) for row in rows])
        shared.changed(session, "lessons")


def addresses(desk: Desk) -> dict[str, str]:
    ticket = desk.views.queue(QueueFilter(), "").items[0]
    issue = desk.views.issues("resolved", Search()).items[0]
    plain = [
        *("", "?view=mine", "?view=waiting", "?view=resolved", "?view=all", "?view=all&cursor=10000"),
        *("?q=notes", "?q=unheard", "?view=all&q=unheard", "?view=all&priority=urgent&channel=phone"),
        *("/issues", "/issues?status=resolved", "/issues?status=resolved&q=unheard", "/customers"),
        *(
            "/issues?status=all",
            "/issues?status=all&q=the",
            "?view=all&q=gift+cards",
            "/customers?q=unheard",
            "/reviews",
            "/proposals",
            "/gaps",
            "/knowledge",
            "/knowledge?question=gift+cards",
        ),
        *("/knowledge/source?id=returns", "/dashboard", "/dashboard?days=91", "/mail", "/mail/undelivered"),
        *("/webhooks", "/staff", "/keys", "/chat", "/audit", "/account", "/pulse", "/sign-in"),
    ]
    return {f"/console{path}": f"/console{path}" for path in plain} | {
        "a ticket": f"/console/tickets/{ticket.id}",
        "an issue": f"/console/issues/{issue.id}",
        "a customer": f"/console/customers/{desk.views.id_of('ada@example.com')}",
        "a customer's tickets": f"/console?view=all&customer={ticket.customer.id}",
        "/chat": "/chat",
    }


def _milliseconds(client: TestClient, address: str) -> float:
    started = time.perf_counter()
    client.get(address).raise_for_status()
    return 1000 * (time.perf_counter() - started)


def measure(issues: int = 100_000) -> dict:
    with tempfile.TemporaryDirectory() as home:
        settings = sample_settings(Path(home)).without_remote_model()
        with Desk(settings) as desk:
            load_sample(desk)
        make_history(settings)
        with Desk(settings) as desk, TestClient(create_app(desk)) as client:
            multiply(desk, issues)
            desk.learn()
            client.get(f"/console/sign-in?link={desk.staff.make_link(desk.staff.all()[0])}")
            runs = {name: [_milliseconds(client, url) for _ in range(REPEATS)] for name, url in addresses(desk).items()}
            with desk.engine.db.read() as session:
                stored = {
                    "issues": session.scalar(select(func.count(IssueRow.id))),
                    "tickets": session.scalar(select(func.count(TicketRow.id))),
                    "open_tickets": session.scalar(select(func.count()).where(TicketRow.is_open())),
                }
    medians = dict(sorted(((name, round(median(times))) for name, times in runs.items()), key=lambda pair: -pair[1]))
    return stored | {
        "slowest_median_ms": max(medians.values()),
        "slowest_first_visit": max((round(times[0]), name) for name, times in runs.items()),
        "median_ms": medians,
    }


def main() -> None:
    print(json.dumps(measure(*map(int, sys.argv[1:])), indent=2))


if __name__ == "__main__":
    main()
