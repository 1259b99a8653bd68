"""Several messages: which issue each joins, and how contacts are counted."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta

import pytest

from tests.helpers import ANN, ask_through
from tierone.domain.conversation.inquiry import Interaction
from tierone.domain.conversation.issues import Issue
from tierone.domain.records.customers import customer_id
from tierone.domain.records.tickets import Resolution
from tierone.stores.conversations import issues

NOT_SYNCING = "My notes are not syncing to my phone"


def outcomes(desk, email=ANN):
    return [(one.decision, one.outcome, one.confirmed) for one in desk.customers.export(email).decisions]


def test_a_message_in_fragments_is_one_issue_and_one_contact(desk, ask, clock):
    for text in ("hi", "my invoice", "the VAT number on it is wrong"):
        clock.advance(seconds=2)
        reply = ask(text)

    assert [issue.contact_count for issue in desk.customers.export(ANN).issues] == [1]
    assert reply.contact_count == 1
    assert len(outcomes(desk)) == 1


def test_three_easy_questions_in_one_chat_are_three_issues(ask):
    replies = [
        ask(text) for text in ("Do you sell gift cards?", "How do I reset my password?", "Does it work with a Mac?")
    ]

    assert [(one.type, one.contact_count) for one in replies] == [("automated", 1)] * 3
    assert len({one.issue_id for one in replies}) == 3


def test_a_new_question_after_a_resolved_hand_off_is_answered_normally(desk, ask, clock):
    first = ask("My tablet arrived with a cracked screen. I want to speak to a human.")
    desk.queue.resolve(first.ticket_id, Resolution(response="We have sent you a new one."), "sam")
    clock.advance(days=6)

    reply = ask("Do you sell gift cards?")

    assert (reply.type, reply.contact_count) == ("automated", 1)
    assert reply.issue_id != first.issue_id


def test_thanks_resolves_and_thanks_but_is_a_return(desk, ask, clock):
    first = ask(NOT_SYNCING)
    thanks = ask("All sorted, cheers.")
    assert (thanks.type, thanks.issue_id) == ("acknowledgement", first.issue_id)
    assert outcomes(desk) == [("held", "resolved", True)]

    clock.advance(days=2)
    back = ask("Cheers, but it broke again.")

    assert (back.issue_id, back.contact_count) == (first.issue_id, 2)
    assert outcomes(desk)[0] == ("held", "recontacted", False)
    assert desk.customers.export(ANN).issues[0].status != "resolved"


def test_a_failed_answer_gets_the_next_thing_to_try_and_then_a_person(desk, ask):
    first, second, third = ask(NOT_SYNCING), ask("That didn't help"), ask("Still not working")

    assert (first.type, second.type) == ("automated", "automated")
    assert [first.sources[0].id, second.sources[0].id] == ["notes-not-syncing", "rebuild-sync"]
    assert "failed_attempts" in third.reasons
    assert desk.queue.get(third.ticket_id).note.count("which did not help") == 2
    assert outcomes(desk) == [("escalated", None, False)]


def test_nonsense_gets_one_question_and_a_clear_question_is_still_answered(ask):
    replies = [ask(text) for text in ("blorp", "blorp", "How do I reset my password?")]

    assert [reply.type for reply in replies] == ["clarification", "escalation", "automated"]


def test_the_answer_to_a_question_is_the_same_contact_however_late(ask, clock):
    asked = ask("I have a question")
    clock.advance(days=3)

    reply = ask("Do you sell gift cards?", channel="email")

    assert asked.type == "clarification"
    assert (reply.type, reply.issue_id, reply.contact_count) == ("automated", asked.issue_id, 1)


def test_one_billing_problem_over_three_channels_escalates_at_the_third_contact(desk, ask, clock):
    said = [
        ("chat", "How long does a refund take to arrive?"),
        ("email", "When will my refund reach my bank account?"),
        ("phone", "Asking how long the refund will take to arrive."),
        ("chat", "Is there any news on when my refund arrives?"),
    ]
    replies = []
    for channel, text in said:
        replies.append(ask(text, channel=channel))
        clock.advance(days=1)

    assert [one.type for one in replies] == ["automated", "automated", "escalation", "acknowledgement"]
    assert [one.contact_count for one in replies] == [1, 2, 3, 4]
    assert replies[2].reasons == ["repeat_contact"]
    assert "chat, email and phone" in desk.queue.get(replies[2].ticket_id).note


def test_coming_back_after_staff_resolved_it_is_handed_over_again(desk, ask, clock):
    first = ask(f"{NOT_SYNCING}. Can I talk to a human?")
    desk.queue.resolve(first.ticket_id, Resolution(response="We have rebuilt your sync."), "sam")
    clock.advance(days=6)
    back = ask("My notes have stopped syncing again")
    assert (back.issue_id, "reopened" in back.reasons) == (first.issue_id, True)
    assert back.ticket_id != first.ticket_id

    desk.queue.resolve(back.ticket_id, Resolution(), "sam")
    clock.advance(days=8)
    assert ask(NOT_SYNCING).issue_id != first.issue_id


def test_silence_resolves_an_issue_apart_from_confirmation(desk, ask, clock):
    ask(NOT_SYNCING)
    clock.advance(days=6)
    desk.learn()
    assert outcomes(desk) == [("held", None, False)]

    clock.advance(days=1)
    desk.learn()
    assert outcomes(desk) == [("held", "resolved", False)]
    assert desk.report().resolutions.model_dump() == {"confirmed": 0, "quiet": 1, "by_staff": 0, "unresolved": 0}


def test_an_angry_return_is_a_churn_risk(desk, ask, clock):
    ask(NOT_SYNCING)
    clock.advance(days=1)
    ask("My notes STILL won't sync. This is ridiculous, I'm going to cancel and go elsewhere.")

    assert outcomes(desk)[0] == ("held", "churn_risk", False)


def test_a_customer_with_two_open_tickets_goes_to_staff_unless_the_queue_is_full(open_desk, clock):
    ask = ask_through(open_desk())
    for text in ("Can you recommend a restaurant in Lisbon?", "Do you sponsor football clubs?"):
        assert ask(text).type == "escalation"
        clock.advance(hours=1)
    assert ask("Do you sell gift cards?").reasons == ["open_tickets"]

    desk = open_desk(queue_capacity=3)
    clock.advance(hours=1)
    assert ask_through(desk)("Does it work with a Mac?").type == "automated"
    assert desk.customers.export(ANN).decisions[-1].waived == ["open_tickets"]
    assert ask_through(desk)("Let me talk to a human", "bob@example.com").type == "escalation"


def test_messages_that_arrive_out_of_order_are_counted_by_their_time(desk, ask, clock):
    start = clock() - timedelta(hours=5)
    counts = [ask("Do you sell gift cards?", sent_at=start + timedelta(minutes=at)).contact_count for at in (50, 0, 25)]

    assert counts == [1, 2, 1]
    asked = [one.sent_at for one in desk.customers.export(ANN).messages if one.role == "customer"]
    assert asked == [start + timedelta(minutes=at) for at in (0, 25, 50)]


def test_messages_at_once_on_two_channels_are_all_kept(desk, ask):
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda n: ask("Do you sell gift cards?", channel=["chat", "email"][n % 2]), range(8)))

    record = desk.customers.export(ANN)
    assert [issue.contact_count for issue in record.issues] == [2]
    assert {reply.issue_id for reply in replies} == {record.issues[0].id}
    assert len(record.messages) == 16


def test_a_call_counts_as_a_contact_and_makes_no_decision(desk, ask, clock):
    first = ask(NOT_SYNCING)
    clock.advance(days=1)

    placed = desk.contacts.record(Interaction(email=ANN, channel="phone", text="Says her notes do not sync."))

    assert (placed.issue_id, placed.contact_count) == (first.issue_id, 2)
    assert outcomes(desk) == [("held", "recontacted", False)]


def test_a_conversation_goes_on_after_a_restart(open_desk):
    first = ask_through(open_desk())(NOT_SYNCING)
    desk = open_desk()
    thread = {"configurable": {"thread_id": customer_id(ANN)}}
    assert [line["content"] for line in desk.engine.graph.get_state(thread).values["messages"]] == [
        NOT_SYNCING,
        first.message,
    ]

    second = ask_through(desk)("That didn't help")

    assert second.issue_id == first.issue_id
    assert second.sources[0].id != first.sources[0].id


def test_the_checkpoint_keeps_one_state_with_a_window_of_messages(desk, ask):
    for _ in range(12):
        ask("Do you sell gift cards?")

    [state] = desk.engine.graph.get_state_history({"configurable": {"thread_id": customer_id(ANN)}})
    assert len(state.values["messages"]) == 20


def test_no_model_runs_under_the_write_lock_when_a_call_is_recorded(desk, ask, monkeypatch):
    ask(NOT_SYNCING)
    embedder, writing, under_lock = desk.engine.services.embedder, [], []
    write, start = desk.engine.db.write, embedder.start

    @contextmanager
    def watched():
        with write() as session:
            writing.append(True)
            yield session
            writing.pop()

    monkeypatch.setattr(desk.engine.db, "write", watched)
    monkeypatch.setattr(embedder, "start", lambda text: (under_lock.append(bool(writing)), start(text))[1])
    desk.contacts.record(Interaction(email=ANN, channel="phone", text="Says her notes do not sync."))
    assert set(under_lock) == {False}


@pytest.mark.parametrize("days", [8, 40])
def test_the_answer_to_the_agents_question_is_no_return_however_late(desk, ask, clock, days):
    first = ask("got a problem")
    clock.advance(days=days)
    desk.learn()
    assert desk.report().resolutions.quiet == 1

    late = ask(NOT_SYNCING)

    assert (first.type, late.issue_id, late.contact_count) == ("clarification", first.issue_id, 1)
    assert [outcome for _, outcome, _ in outcomes(desk)] == ["resolved"]
    assert desk.views.case(first.issue_id).issue.status == "open"


def test_a_part_of_a_message_can_say_that_the_answer_failed(desk, ask):
    first = ask("My tablet won't charge")
    ask("It still won't charge after that. Also, do you ship to Canada?")

    assert (first.type, desk.report().issues) == ("automated", 2)
    assert desk.views.case(first.issue_id).issue.attempts[0].failed


def test_a_threat_to_leave_in_the_same_sitting_is_the_outcome_of_its_contact(desk, ask):
    ask(NOT_SYNCING)
    ask("Fix it or I'm leaving")

    assert outcomes(desk) == [("escalated", "churn_risk", False)]


def test_an_issue_is_rejoined_behind_many_later_ones(desk, ask, clock):
    first = ask(NOT_SYNCING)
    with desk.engine.db.write() as session:
        for number in range(30):
            clock.advance(minutes=1)
            later = Issue(
                category="faq", question=f"Is my gift card {number} valid?", opened_at=clock(), last_at=clock()
            )
            issues.save(
                session, customer_id(ANN), later.model_copy(update={"has_subject": True, "topic": later.question})
            )
    clock.advance(days=1)

    back = ask("My notes still do not sync")

    assert (back.issue_id, back.contact_count) == (first.issue_id, 2)
