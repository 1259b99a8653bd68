"""A clock that steps back."""

import time
from datetime import timedelta

import pytest
from fastapi import HTTPException

from tests.helpers import ANN, eventually
from tests.sites.serving import Site, page
from tierone import Inquiry
from tierone.channels.mail.outgoing import MailOut
from tierone.desk.runtime.jobs import Job
from tierone.domain.conversation.inquiry import Interaction
from tierone.domain.errors import Outage, Throttled, Unavailable
from tierone.domain.records.customers import customer_id
from tierone.server.middleware.throttle import Throttle
from tierone.stores.conversations import chats
from tierone.stores.delivery import outbox


def test_a_conversation_keeps_its_order(desk, ask, clock):
    first = ask("A person, please.")
    clock.advance(minutes=1)
    desk.queue.add_note(first.ticket_id, "two", "sam")
    clock.advance(hours=-1)
    desk.queue.reply(first.ticket_id, "three", "sam")
    ask("four", sent_at=clock.now - timedelta(seconds=20))
    desk.queue.add_note(first.ticket_id, "five", "sam")
    desk.contacts.record(Interaction(email=ANN, channel="phone", text="six"))
    desk.contacts.record(Interaction(email=ANN, channel="phone", text="before", sent_at=clock.now - timedelta(days=1)))

    record = desk.customers.export(ANN)
    notes = desk.views.case(first.issue_id).notes
    timed = [*((one.sent_at, one.text) for one in record.messages if one.role != "agent")]
    timed += [(one.created_at, one.text) for one in notes]
    assert [text for _, text in sorted(timed)] == ["before", "A person, please.", "two", "three", "four", "five", "six"]


def test_a_follow_up_goes_to_the_issue_that_was_last_spoken_of(ask, clock):
    ask("Do you sell gift cards?")
    clock.advance(hours=-2)
    latest = ask("My notes are not syncing to my phone")

    assert ask("That didn't help").issue_id == latest.issue_id


def test_a_message_that_a_crash_left_is_finished(desk, clock):
    desk.turns.accept([Inquiry(email=ANN, text="Do you sell gift cards?", verified=True)])
    clock.advance(hours=-1)

    desk.turns.finish_abandoned(timedelta(seconds=2))

    assert [one.role for one in desk.customers.export(ANN).messages] == ["customer", "agent"]


class Receiver:
    name, events = "receiver", ()

    def __init__(self, in_order):
        self.in_order, self.error, self.tries = in_order, None, 0

    def send(self, delivery):
        self.tries += 1
        if self.error:
            raise self.error


@pytest.mark.parametrize(("in_order", "error"), [(True, Unavailable), (False, Unavailable), (False, Outage)])
def test_the_outbox_goes_on_and_still_pauses_between_tries(open_desk, clock, in_order, error):
    receiver = Receiver(in_order)
    desk = open_desk(sample=False, senders=lambda _: [receiver])
    with desk.engine.db.write() as session:
        outbox.send(session, receiver.name, "news", "1")
    receiver.error = error("It is down.")

    for tries, step in enumerate([timedelta(minutes=1), timedelta(hours=1)], 1):
        clock.now -= step
        for _ in range(2):
            desk.deliveries.deliver_to(receiver.name)
        assert receiver.tries == tries


def test_a_help_desks_pause_is_kept_but_not_drawn_out(desk, clock):
    with pytest.raises(Throttled), desk.connections.calling("zendesk"):
        raise Throttled("Zendesk asks for a pause.", 60)
    with pytest.raises(Throttled), desk.connections.calling("zendesk"):
        pass
    clock.advance(hours=-1)

    with desk.connections.calling("zendesk"):
        pass

    assert desk.connections.get("zendesk").error is None


def test_a_reply_is_not_taken_as_read_in_a_chat_that_closed_before_it(open_desk, clock):
    desk = open_desk(mail_address="help@example.com")
    ticket_id = desk.ask(Inquiry(email=ANN, text="A person, please.", verified=True)).ticket_id
    clock.advance(minutes=1)
    with desk.engine.db.write() as session:
        chats.note_presence(session, customer_id(ANN))
    clock.advance(hours=-1)
    desk.queue.reply(ticket_id, "Here I am.", "sam")

    assert MailOut(desk).prepare(desk.customers.export(ANN).messages[-1].id).text == "Here I am."


@pytest.fixture
def step_back(monkeypatch):
    """Sets this process's own clock back by an hour."""
    real = time.time
    return lambda: monkeypatch.setattr(time, "time", lambda: real() - 3_600)


def test_jobs_go_on(desk, step_back):
    runs = []
    with desk.working([Job("count", 1, lambda: runs.append(1))]):
        eventually(lambda: runs)
        step_back()
        before = len(runs)
        eventually(lambda: len(runs) >= before + 3)


def test_a_throttle_lets_go_after_its_window(step_back, monkeypatch):
    throttle, real = Throttle(2, "Too many."), time.monotonic
    for key in ("ann", "ann", "bob"):
        throttle.count(key)
    step_back()

    with pytest.raises(HTTPException) as refusal:
        throttle.count("ann")
    assert 0 < int(refusal.value.headers["Retry-After"]) <= 60
    monkeypatch.setattr(time, "monotonic", lambda: real() + 60)
    throttle.count("ann")


def test_a_site_is_read_again(open_desk, clock):
    desk = open_desk(sample=False, site_pause_seconds=0)
    with Site() as site:
        site.pages = {"/": page("Help", " ", ["/a"]), "/a": page("A")}
        desk.ingest(site.url)
        clock.advance(days=-30)
        desk.sites.read_due()

    assert desk.sites.all()[0].due_at == clock.now + timedelta(hours=desk.settings.site_refresh_hours)
