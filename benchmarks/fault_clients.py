"""The part of `benchmarks.faults`' load that comes through the API: messages, offers and actions.

Each kind has `clients`, which do a round of `work` again and again, and an `audit`, which gives what happened and what
is wrong.
"""

import threading
import time
from collections import Counter
from contextlib import suppress
from random import Random

import httpx
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from sqlalchemy import select

from benchmarks.action_kills import ACTIONS
from tests.helpers import eventually
from tierone.domain.records.customers import customer_id
from tierone.stores.actions.action_tables import ActionRow
from tierone.stores.sql.tables import MessageRow

# An outside system answers this long after a call has had its effect, so that a kill can fall between the two.
LATENCY, PATIENCE = 0.05, 600
TEXTS = [
    "Do you sell gift cards?",
    "My notes are not syncing to my phone",
    "That didn't help",
    "I want to talk to a person about my invoice",
    "How do I reset my password?",
    "Thanks, all sorted",
]
VAGUE = ["question about shipping", "Something is wrong with the screen", "tablet storage full"]


class Api:
    """Any one of the servers, as behind a load balancer."""

    def __init__(self, clients):
        self._clients, self._random, self.statuses = clients, Random(0), []

    def once(self, method, path, **options):
        """Nothing, if the server is not there or has failed."""
        with suppress(httpx.TransportError):
            response = self._random.choice(self._clients).request(method, path, **options)
            self.statuses.append(response.status_code)
            return None if response.is_server_error else response
        return None

    def call(self, method, path, **options):
        """Again and again until it has an answer, as a careful client would."""
        return eventually(lambda: self.once(method, path, **options), seconds=PATIENCE)

    def post(self, path, **options):
        return self.call("POST", path, **options)


class Writers:
    """Verified customers, whose messages and replies are each to be kept once."""

    def __init__(self):
        self.sent = []

    def ask(self, api, email, text, key, subject=None):
        inquiry = {"email": email, "text": text, "verified": True, "message_id": key, "subject": subject}
        reply = api.post("/support/invoke", json={"input": inquiry}).raise_for_status().json()["output"]
        self.sent.append((customer_id(email), subject, text, reply["message"]))
        return reply

    def account(self, session, told=()):
        """`told` is what customers are to have been told outside a turn."""
        owners = {owner for owner, *_ in self.sent}
        rows = [row for row in session.scalars(select(MessageRow)) if row.customer_id in owners]
        sent = Counter(one[:3] for one in self.sent)
        kept = Counter((row.customer_id, row.subject, row.text) for row in rows if row.role == "customer")
        given = Counter([*((owner, reply) for owner, *_, reply in self.sent if reply), *told])
        said = Counter((row.customer_id, row.text) for row in rows if row.role == "agent")
        return {
            "lost": (sent - kept).total(),
            "doubled": (kept - sent).total(),
            "replies_lost": (given - said).total(),
            "replies_doubled": (said - given).total(),
        }


class Messages(Writers):
    """Two clients write as each customer, and now and then resolve a ticket."""

    name, clients, customers = "messages", 8, 4

    def work(self, api, client, key, random):
        reply = self.ask(api, f"c{client % self.customers}@example.com", random.choice(TEXTS), key, subject=key)
        if reply["ticket_id"] and random.random() < 0.3:
            api.once("POST", f"/v1/tickets/{reply['ticket_id']}/resolve", json={})

    def audit(self, session):
        return {"messages": len(self.sent)}, self.account(session)


class Offers(Writers):
    """A new customer asks something vague, and picks one of the sections on offer."""

    name, clients = "offers", 1

    def __init__(self):
        super().__init__()
        self._picks = []

    def work(self, api, client, key, random):
        email = f"offer-{key}@example.com"
        if offered := self.ask(api, email, random.choice(VAGUE), "question")["suggestions"]:
            place = random.randrange(len(offered))
            reply = self.ask(api, email, str(place + 1), "pick")
            self._picks.append([one["id"] for one in reply["sources"]] == [offered[place]["source_id"]])

    def audit(self, session):
        happened = {"messages": len(self.sent), "picks": len(self._picks)}
        return happened, self.account(session) | {"picks_not_answered": self._picks.count(False)}


class Actions(Writers):
    """A new customer asks for a refund, which is approved twice over. The MCP server refuses every fourth."""

    name, clients = "actions", 1

    def __init__(self):
        super().__init__()
        self.tools, self.called = MCPServer("shop", log_level=None), threading.Event()
        self._calls, self._approved, self._asked = Counter(), set(), 0

        @self.tools.tool()
        def refund(order_id: str) -> str:
            self._calls[order_id] += 1
            self.called.set()
            time.sleep(LATENCY)
            if len(self._calls) % 4 == 0:
                raise ToolError("The card has expired.")
            return "ok"

    def work(self, api, client, key, random):
        email, self._asked = f"refund-{key}@example.com", self._asked + 1
        api.call("PUT", f"/v1/customers/{email}", json={"orders": [{"id": f"A-{self._asked}"}]}).raise_for_status()
        if action := self.ask(api, email, "Please refund my order.", "request").get("action"):
            for _ in range(2):
                api.post(f"/v1/actions/{action['id']}/approve")
            self._approved.add(action["id"])

    def audit(self, session):
        rows = list(session.scalars(select(ActionRow)))
        ended = {status: sum(row.status == status for row in rows) for status in ("done", "failed", "unknown")}
        done = [row for row in rows if row.status == "done"]
        happened = {"messages": len(self.sent), "approved": len(self._approved), "calls": self._calls.total(), **ended}
        return happened, self.account(session, [(row.customer_id, ACTIONS["refund"]["done"]) for row in done]) | {
            "proposals_too_many_or_few": abs(len(rows) - self._asked),
            "approved_and_not_ended": len(self._approved - {row.id for row in rows if row.status in ended}),
            "called_twice": sum(times > 1 for times in self._calls.values()),
            "done_without_a_call": sum(not self._calls[row.order_id] for row in done),
        }
