"""One message, and what comes of it."""

import pytest

from tests.helpers import ANN, ask_through
from tierone.domain.learning.sources import Source
from tierone.domain.records.customers import Profile
from tierone.domain.settings.voice import Voice


def test_a_question_gets_whole_steps_and_their_link(ask):
    reply = ask("How do I reset my password?")

    assert (reply.type, reply.reasons, reply.ticket_id) == ("automated", [], None)
    assert reply.sources[0].id == "reset-password"
    assert all(f"\n{step}. " in reply.message for step in range(1, 6))
    assert "https://help.quillfeather.example/reset-password" in reply.message
    assert not {"#", "*"} & set(reply.message)
    assert (reply.contact_count, reply.threshold_used) == (1, 3)


def test_a_question_that_nothing_answers_becomes_a_ticket_with_a_note(desk, ask):
    reply = ask("Can you recommend a good restaurant near your warehouse?")

    ticket = desk.queue.get(reply.ticket_id)
    assert reply.type == "escalation"
    assert reply.reasons == ticket.reasons == ["cannot_handle", "low_confidence"]
    assert (ticket.status, ticket.team, reply.estimated_wait_seconds) == ("pending", "general_support", None)
    assert [line.partition(":")[0] for line in ticket.note.splitlines()] == [
        "Wants",
        "Why escalated",
        "Tried",
        "Suggested",
    ]
    assert "restaurant" in ticket.note


def test_asking_for_a_person_gives_one_ticket_and_one_acknowledgement(desk, ask):
    first, second = ask("A person, please."), ask("A person, please.")

    assert (first.type, first.reasons) == ("escalation", ["asked_for_human"])
    assert (second.type, second.message, second.ticket_id) == (
        "acknowledgement",
        Voice().say("still_waiting"),
        first.ticket_id,
    )
    assert len(desk.queue.page().items) == 1
    assert [one.text for one in desk.customers.export(ANN).messages if one.role == "agent"] == [
        first.message,
        second.message,
    ]


def test_a_calm_report_of_a_break_in_is_at_least_high(desk, ask):
    rant = ask("This colour is hideous. Who on earth chose it? Honestly, what a joke!", "bob@example.com")
    break_in = ask("Somebody else has got into my account")

    assert "security" in break_in.reasons
    assert break_in.priority in ("high", "urgent")
    assert [ticket.id for ticket in desk.queue.page().items] == [break_in.ticket_id, rant.ticket_id]


def test_a_complaint_goes_to_its_team_with_an_unsent_draft(desk, ask):
    reply = ask("I want to make a formal complaint about how rudely your staff treated me.")

    ticket = desk.queue.get(reply.ticket_id)
    assert "complaint" in reply.reasons
    assert ticket.team == "customer_success"
    assert "sorry" in ticket.draft.text
    assert ticket.draft.text != reply.message


def test_every_reason_that_applies_is_reported(desk, ask):
    desk.customers.put(ANN, Profile(vip=True))

    reply = ask("This is outrageous, I am furious. Get me a manager right now or I will sue you.")

    assert {"vip", "asked_for_human", "legal", "frustrated"} <= set(reply.reasons)


def test_a_replaced_page_counts_at_once(desk, ask):
    def returns(days):
        text = f"You can return any item within {days} days of delivery."
        return Source(id="returns", title="How long you have to return an item", text=text)

    desk.knowledge.put(returns(60))
    assert "60 days" in ask("How long do I have to return it?").message
    desk.knowledge.put(returns(30))
    assert "30 days" in ask("How long do I have to return it?", "bob@example.com").message
    desk.knowledge.delete("returns")
    assert "returns" not in [one.id for one in ask("How long do I have to return it?", "cy@example.com").sources]


@pytest.mark.parametrize("mode", [True, ["account"]])
def test_draft_only_mode_keeps_the_draft_for_staff(open_desk, mode):
    desk = open_desk(draft_only=mode)

    reply = ask_through(desk)("How do I reset my password?")

    assert reply.reasons == ["draft_only"]
    assert "Forgot password" not in reply.message
    assert "Forgot password" in desk.queue.get(reply.ticket_id).draft.text
    other = ask_through(desk)("Which countries do you ship to?", "bob@example.com")
    assert other.type == ("escalation" if mode is True else "automated")


def test_with_no_knowledge_everything_goes_to_staff(open_desk):
    reply = ask_through(open_desk(sample=False))("How do I reset my password?")

    assert (reply.type, reply.confidence, reply.sources) == ("escalation", None, [])


def test_the_same_message_id_gives_the_first_reply_again_also_after_a_restart(open_desk):
    first = ask_through(open_desk())("Do you sell gift cards?", message_id="m1")
    desk = open_desk()

    assert ask_through(desk)("Do you sell gift cards?", message_id="m1") == first
    assert len(desk.customers.export(ANN).messages) == 2
    assert ask_through(desk)("Do you sell gift cards?", "bob@example.com", message_id="m1").issue_id != first.issue_id
