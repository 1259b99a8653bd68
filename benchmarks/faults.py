"""Eight clients write as four customers while processes are killed, and then every message is accounted for.

python -m benchmarks.faults [KILLS]
"""

import json
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from random import Random

import httpx

from tests.helpers import eventually
from tests.servers import Chroma, Postgres, Server, Tierone, Worker
from tierone import Desk, Settings
from tierone.desk.demo.sample_company import load_sample

CLIENTS, CUSTOMERS, MOST_MESSAGES = 8, 4, 2_000
TEXTS = [
    "Do you sell gift cards?",
    "My notes are not syncing to my phone",
    "That didn't help",
    "I want to talk to a person about my invoice",
    "How do I reset my password?",
    "Thanks, all sorted",
]


def write(number: int, servers: list[Tierone], stop: threading.Event, statuses: Counter) -> dict[str, dict]:
    """Sends each message until it has a reply, as a careful client would, and now and then resolves a ticket."""
    random, replies = Random(number), {}
    with ExitStack() as stack:
        clients = [stack.enter_context(server.client()) for server in servers]
        while not stop.is_set() and len(replies) < MOST_MESSAGES:
            key = f"{number}-{len(replies)}"
            inquiry = {"email": f"c{number % CUSTOMERS}@example.com", "text": random.choice(TEXTS), "verified": True}
            inquiry |= {"message_id": key, "subject": key}

            def send(inquiry: dict = inquiry) -> dict | None:
                with suppress(httpx.TransportError):
                    response = random.choice(clients).post("/support/invoke", json={"input": inquiry})
                    statuses[response.status_code] += 1
                    return response.json()["output"] if response.is_success else None
                return None

            replies[key] = reply = eventually(send, seconds=600)
            if reply["ticket_id"] and random.random() < 0.3:
                with suppress(httpx.TransportError):
                    statuses[
                        random.choice(clients).post(f"/v1/tickets/{reply['ticket_id']}/resolve", json={}).status_code
                    ] += 1
    return replies


def audit(server: Tierone, replies: dict[str, dict]) -> dict[str, int]:
    with server.client() as client:
        records = [client.get(f"/v1/customers/c{number}@example.com").json() for number in range(CUSTOMERS)]
        outcomes = sum(client.get("/v1/report").json()["turns"].values())
    messages = [message for record in records for message in record["messages"]]
    kept = Counter(message["subject"] for message in messages if message["role"] == "customer")
    tickets = Counter(one["issue_id"] for record in records for one in record["tickets"] if one["status"] != "resolved")
    answers = sum(message["role"] == "agent" for message in messages)
    return {
        "messages": len(replies),
        "lost": len(replies.keys() - kept),
        "doubled": sum(count > 1 for count in kept.values()),
        "outcomes_too_many_or_few": abs(outcomes - len(replies))
        + abs(answers - sum(bool(r["message"]) for r in replies.values())),
        "issues_with_two_open_tickets": sum(count > 1 for count in tickets.values()),
    }


def run(servers: list[Tierone], faults: list[tuple[Server, signal.Signals | None]]) -> dict[str, int]:
    random, stop, statuses = Random(0), threading.Event(), Counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        writers = [pool.submit(write, number, servers, stop, statuses) for number in range(CLIENTS)]
        try:
            for victim, how in faults:
                time.sleep(random.uniform(0.3, 1.5))
                victim.restart(how)
        finally:
            stop.set()
        replies = {key: reply for writer in writers for key, reply in writer.result().items()}
    return audit(servers[0], replies) | {
        "faults": len(faults),
        "status_500": statuses[500],
        "status_503": statuses[503],
    }


def on_one_machine(kills: int) -> dict[str, int]:
    with tempfile.TemporaryDirectory() as home:
        with Desk(Settings(home=home)) as desk:
            load_sample(desk)
        with Tierone(home=home) as server:
            return run([server], [(server, signal.SIGKILL)] * kills)


def on_servers(kills: int) -> dict[str, int]:
    """Two servers and a worker. After every fifth kill, PostgreSQL and Chroma are restarted."""
    with ExitStack() as stack:
        postgres, chroma = stack.enter_context(Postgres()), stack.enter_context(Chroma())
        shared = {"database_url": postgres.url, "chroma_url": chroma.url}
        with Desk(Settings(**shared)) as desk:
            load_sample(desk)
        *servers, worker = (stack.enter_context(kind(**shared)) for kind in (Tierone, Tierone, Worker))
        faults: list[tuple[Server, signal.Signals | None]] = []
        for number in range(kills):
            faults.append(([*servers, worker][number % 3], signal.SIGKILL))
            faults += [(postgres, signal.SIGQUIT), (chroma, signal.SIGKILL)] * (number % 5 == 0)
        return run(servers, faults)


def measure(kills: int = 20) -> dict:
    return {"one_machine": on_one_machine(kills), "servers": on_servers(kills)}


if __name__ == "__main__":
    print(json.dumps(measure(*map(int, sys.argv[1:])), indent=1))
