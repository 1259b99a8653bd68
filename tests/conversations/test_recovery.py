"""Nothing that was accepted is lost."""

from datetime import timedelta

import pytest

from tests.helpers import ANN, ask_through, eventually
from tierone import Inquiry
from tierone.domain.errors import Unavailable


def accepted(desk, text):
    return desk.turns.accept([Inquiry(email=ANN, text=text, verified=True)])[0]


def roles(desk):
    return [message.role for message in desk.customers.export(ANN).messages]


def test_a_message_left_by_a_crash_is_answered_by_the_background_work(open_desk, clock):
    accepted(open_desk(), "Do you sell gift cards?")
    desk = open_desk()
    clock.advance(seconds=5)

    with desk.working():
        eventually(lambda: roles(desk) == ["customer", "agent"])

    assert "gift cards" in desk.customers.export(ANN).messages[1].text


def test_a_message_left_by_a_crash_goes_before_the_customers_next(open_desk):
    receipt = accepted(open_desk(), "My notes are not syncing to my phone")
    desk = open_desk()

    second = ask_through(desk)("That didn't help")

    assert desk.turns.finish(receipt).issue_id == second.issue_id
    assert roles(desk).count("agent") == 2


def test_a_fault_in_a_stage_ends_in_a_hand_off(desk, ask, monkeypatch, caplog):
    monkeypatch.setattr(desk.engine.services.models.reader, "classify", lambda turn: 1 / 0)

    reply = ask("Do you sell gift cards?")

    assert (reply.type, reply.reasons) == ("escalation", ["model_error"])
    assert desk.queue.get(reply.ticket_id).inquiry == "Do you sell gift cards?"
    assert "turn failed" in caplog.text


def test_a_message_that_an_outage_keeps_stopping_goes_to_staff(desk, ask, monkeypatch):
    def down(*_):
        raise Unavailable("Chroma cannot be used.")

    monkeypatch.setattr(desk.engine.library.index.chunks, "nearest", down)
    with pytest.raises(Unavailable):
        ask("Do you sell gift cards?")
    for _ in range(3):
        with pytest.raises(Unavailable):
            desk.turns.finish_abandoned(timedelta())

    desk.turns.finish_abandoned(timedelta())

    assert [ticket.reasons for ticket in desk.queue.page().items] == [["model_error"]]
    assert roles(desk) == ["customer", "agent"]


@pytest.mark.parametrize(("role", "method"), [("reader", "classify"), ("notes", "note")])
def test_a_report_of_fraud_stays_pressing_whichever_stage_fails(desk, ask, monkeypatch, role, method):
    monkeypatch.setattr(getattr(desk.engine.services.models, role), method, lambda *_: 1 / 0)
    reply = ask("Somebody else has got into my account and is buying things with my card")
    assert (reply.reasons, reply.priority) == (["model_error", "security"], "high")
