"""The one test that calls Groq itself."""

import pytest

from tests.helpers import ANN, ask_through


def test_groq_takes_every_kind_of_request(real_groq_key, open_desk):
    if not real_groq_key:
        pytest.skip("GROQ_API_KEY is not set")
    desk = open_desk(groq_api_key=real_groq_key, turn_deadline_seconds=90)
    ask = ask_through(desk)

    def turn(text):
        thread = {"configurable": {"thread_id": ask(text).conversation_id}}
        return desk.engine.graph.get_state(thread).values

    answered = turn("Do you sell gift cards?")
    assert (answered["meter"]["failure"], answered["questions"][0]["draft"]["writer"]) == (None, "groq")
    assert 0 < desk.report().tokens < 8_000
    handed_over = turn("I want to talk to a person.")
    assert (handed_over["meter"]["failure"], handed_over["reply"]["type"]) == (None, "escalation")
    assert not desk.customers.summarise(ANN).summary.startswith(("1 issue, ", "2 issues, "))
