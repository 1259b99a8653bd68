"""Tickets, and the agent's silence while staff own an issue."""

from datetime import UTC, datetime

import pytest

from tests.helpers import ANN, ask_through
from tierone.domain.errors import Conflict
from tierone.domain.records.customers import customer_id
from tierone.domain.records.tickets import Resolution, TicketChange


@pytest.fixture
def while_drafting(desk, monkeypatch):
    """Does something, once, in the middle of the next turn."""

    def arrange(action):
        model, pending = desk.engine.services.models.writer, [action]
        draft = model.draft

        def interrupted(turn):
            while pending:
                pending.pop()()
            return draft(turn)

        monkeypatch.setattr(model, "draft", interrupted)

    return arrange


def said(desk):
    return [(message.role, message.text) for message in desk.customers.export(ANN).messages]


def test_staff_who_reply_while_the_first_draft_is_written_win(desk, ask, while_drafting):
    while_drafting(lambda: desk.issues.take_over_conversation(customer_id(ANN), "sam", "It left this morning."))

    reply = ask("Where is my parcel?")

    [ticket] = desk.queue.page().items
    assert (reply.type, reply.message, reply.ticket_id) == ("acknowledgement", "", ticket.id)
    assert (ticket.assignee, ticket.inquiry) == ("sam", "Where is my parcel?")
    assert said(desk) == [("customer", "Where is my parcel?"), ("staff", "It left this morning.")]
    assert [(one.status, one.contact_count) for one in desk.customers.export(ANN).issues] == [("with_staff", 1)]


def test_taking_over_an_issue_wins_in_the_middle_of_a_turn(desk, ask, while_drafting):
    first = ask("My notes are not syncing to my phone")
    while_drafting(lambda: desk.issues.take_over(first.issue_id, "sam"))

    reply = ask("That didn't help")

    assert (reply.type, reply.message, reply.issue_id) == ("acknowledgement", "", first.issue_id)
    assert [role for role, _ in said(desk)] == ["customer", "agent", "customer"]


def test_a_ticket_goes_from_pending_to_resolved(desk, ask):
    ticket_id = ask("I need a human. My pen is not writing.").ticket_id

    assert desk.queue.claim(ticket_id, "sam").status == "assigned"
    with pytest.raises(Conflict, match="sam has claimed"):
        desk.queue.claim(ticket_id, "kim")
    assert desk.queue.reply(ticket_id, "Which tip does it have?", "sam").status == "waiting"
    assert ask("The black one").message == ""
    assert desk.queue.get(ticket_id).status == "assigned"
    assert desk.queue.change(ticket_id, TicketChange(assignee=None)).status == "pending"
    assert desk.queue.resolve(ticket_id, Resolution(response="A new one is on its way."), "kim").status == "resolved"
    with pytest.raises(Conflict, match="resolved already"):
        desk.queue.reply(ticket_id, "One more thing.", "kim")


def test_sending_or_resolving_twice_counts_once(desk, ask):
    ticket_id = ask("A person, please.").ticket_id
    for _ in range(2):
        desk.queue.reply(ticket_id, "Here I am.", "sam")
    for _ in range(2):
        desk.queue.resolve(ticket_id, Resolution(response="Here I am."), "sam")

    assert said(desk).count(("staff", "Here I am.")) == 1
    with pytest.raises(Conflict, match="another way"):
        desk.queue.resolve(ticket_id, Resolution(response="Something else."), "sam")


def test_a_message_to_an_open_ticket_raises_its_priority(desk, ask):
    first = ask("Can I talk to a person about my order QF-10421?")
    second = ask("I never made order QF-10421, someone has stolen my card!")

    assert (second.ticket_id, first.priority) == (first.ticket_id, "low")
    assert second.priority in ("high", "urgent")
    assert "security" in desk.queue.get(first.ticket_id).reasons


def test_an_issue_settled_by_phone_can_be_resolved(desk, ask):
    issue_id = ask("My notes are not syncing to my phone").issue_id

    issue = desk.issues.resolve(issue_id, Resolution(), "sam")

    assert (issue.status, issue.resolved_by) == ("resolved", "staff")
    assert desk.queue.page("pending").items == []
    assert desk.customers.export(ANN).decisions[0].outcome == "resolved"


def test_outside_opening_hours_it_says_when_the_team_is_back(open_desk, clock):
    clock.now = datetime(2026, 12, 12, 22, 10, tzinfo=UTC)
    desk = open_desk(opening_hours="Mon-Fri 09:00-17:00", time_zone="Europe/Berlin")

    reply = ask_through(desk)("Get me an agent.")

    assert "Monday at 09:00" in reply.message
    assert "minutes" not in reply.message


def test_the_quoted_wait_comes_from_the_queue_and_recent_handling(desk, ask, clock):
    for number in range(5):
        reply = ask("A person, please.", f"early{number}@example.com")
        assert reply.estimated_wait_seconds is None
        clock.advance(minutes=10)
        desk.queue.resolve(reply.ticket_id, Resolution(response="Hello."), "sam")

    waits = [ask("A person, please.", f"late{number}@example.com") for number in range(3)]

    assert [one.estimated_wait_seconds for one in waits] == [600, 1200, 1800]
    assert "about 30 minutes" in waits[2].message
