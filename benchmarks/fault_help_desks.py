"""The part of `benchmarks.faults`' load that comes through the stand-ins for Chatwoot and Zendesk."""

import threading
import time
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from random import Random

from sqlalchemy import select

from benchmarks.fault_clients import LATENCY, PATIENCE, VAGUE
from tests.help_desks.chatwoot import ACCOUNT, Chatwoot
from tests.help_desks.zendesk import ANN, Zendesk
from tests.helpers import eventually
from tierone.channels.chatwoot.sender import as_text
from tierone.channels.zendesk.sender import as_html
from tierone.stores.sql.tables import MessageRow, TicketRow

ANSWERED, HANDED_OFF = ["Do you sell gift cards?", "Great, thanks!"], ["I want to talk to a person."]
PICK = object()


class WallClock:
    def __call__(self):
        return datetime.now(UTC)

    def advance(self, **_):
        """It moves by itself."""


def choice_lists(conversation):
    return [one for one in conversation["all"] if one["content_type"] == "input_select"]


class Customers:
    """Mixed into a stand-in. Each client opens a thread, and writes its script there, each line after a reply."""

    def __init__(self):
        super().__init__(WallClock())
        self._random = Random(0)
        self.called, self._lock, self._written, self._pushed = threading.Event(), threading.Lock(), {}, 0

    @property
    def clients(self):
        return len(self.scripts)

    def answer(self, method, path, headers, body):
        with self._lock:
            given = super().answer(method, path, headers, body)
        if self.is_post(method, path):
            self.called.set()
            time.sleep(LATENCY)
        return given

    def push_until(self, api, over):
        """Each event is sent until it is accepted, and one in five then once more."""
        self.client, random = api, Random(0)
        while not over.wait(0.05):
            while self.queued:
                for _ in range(1 + (random.random() < 0.2)):
                    self.push(self.queued[0]).raise_for_status()
                self._pushed += 1
                self.queued.pop(0)

    def work(self, api, client, key, random):
        thread = None
        for line in self.scripts[client]:
            with self._lock:
                # After enough picks, the agent has learned the answer and offers nothing.
                if line is PICK and not choice_lists(thread):
                    return
                replies = len(self.said(thread)) if thread else 0
                thread, words = self.say(thread, line)
                self._written.setdefault(thread["id"], (thread, []))[1].append(words)
            # The audit counts a reply that never comes.
            with suppress(AssertionError):
                eventually(lambda thread=thread, replies=replies: self.said(thread)[replies:], seconds=PATIENCE)

    def audit(self, session):
        sent, posted, notes = Counter(), Counter(), Counter()
        for key, (thread, lines) in self._written.items():
            sent.update((f"{self.prefix}{key}", line) for line in lines)
            posted.update((f"{self.prefix}{key}", text) for text in self.said(thread))
            notes.update((f"{self.prefix}{key}", text) for text in self.said(thread, private=True))
        rows = list(session.scalars(select(MessageRow).where(MessageRow.thread_id.startswith(self.prefix))))
        kept = Counter((row.thread_id, row.text) for row in rows if row.role == "customer")
        replies = Counter((row.thread_id, self.as_posted(row.text)) for row in rows if row.role == "agent")
        handed = set(session.scalars(select(TicketRow.thread_id).where(TicketRow.thread_id.startswith(self.prefix))))
        opened = {f"{self.prefix}{key}" for key, (thread, _) in self._written.items() if thread["status"] == "open"}
        happened = {"threads": len(self._written), "events": self._pushed, "messages": sent.total()}
        return happened | {"replies": replies.total(), "hand_offs": len(handed)}, {
            "lost": (sent - kept).total(),
            "doubled": (kept - sent).total(),
            "unanswered": max(sent.total() - replies.total(), 0),
            "replies_not_posted": (replies - posted).total(),
            "posts_doubled": (posted - replies).total() + notes.total() - len(notes),
            "hand_offs_not_made": len(handed - (opened & {key for key, _ in notes})),
        }


class ChatwootCustomers(Customers, Chatwoot):
    name, prefix, as_posted = "chatwoot", f"chatwoot/{ACCOUNT}/", staticmethod(as_text)
    scripts = (ANSWERED, HANDED_OFF, [VAGUE[0], PICK])

    def is_post(self, method, path):
        return method == "POST" and path.endswith("/messages")

    def say(self, conversation, line):
        conversation = conversation or self.start()
        if line is PICK:
            offer = choice_lists(conversation)[0]
            # Picks that disagree keep the question open for later customers.
            picked = self._random.choice(offer["content_attributes"]["items"][:-1])
            self.submit(conversation, offer, [picked])
            return conversation, picked["value"]
        self.customer_writes(conversation, line)
        return conversation, line

    def audit(self, session):
        happened, wrong = super().audit(session)
        messages = [one for conversation in self.conversations.values() for one in conversation["all"]]
        return happened | {"picks": sum("submitted_values" in one["content_attributes"] for one in messages)}, wrong


class ZendeskCustomers(Customers, Zendesk):
    name, prefix, as_posted = "zendesk", "zendesk/", staticmethod(as_html)
    scripts = (ANSWERED, HANDED_OFF)

    def is_post(self, method, path):
        return method == "PUT"

    def say(self, ticket, line):
        if not ticket:
            return self.start(line, subject=line), line
        self.write(ticket, ANN, line)
        return ticket, line
