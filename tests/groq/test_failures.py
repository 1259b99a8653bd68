"""Whatever Groq does, the customer gets the local answer or a person."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.groq.stand_in import StandIn, Step, classify, draft, error, evaluate
from tests.helpers import ask_through, free_port
from tierone import Settings
from tierone.domain.conversation.turn import Meter
from tierone.domain.errors import ModelFailed
from tierone.models.remote import caller as calling
from tierone.models.remote.caller import ModelCaller
from tierone.models.remote.circuit_breaker import FAILURES_BEFORE_REST, REST_SECONDS, Breaker, Fault
from tierone.models.remote.outputs import Probe

HOURS = "When do you open?"
QUOTED = "Our support team works Monday to Friday"


def failures(kind):
    """Each with as many steps as there will be tries."""
    return {
        "json_validate_failed": [error(kind, 400, "json_validate_failed")] * 2,
        "context_length_exceeded": [error(kind, 400, "context_length_exceeded")],
        "model_decommissioned": [error(kind, 400, "model_decommissioned")],
        "another 400": [error(kind, 400)],
        "401": [error(kind, 401, "invalid_api_key")],
        "403": [error(kind, 403)],
        "404": [error(kind, 404, "model_not_found")],
        "413": [error(kind, 413, "rate_limit_exceeded", retry_after=1)],
        "429": [error(kind, 429, "rate_limit_exceeded", retry_after=60)],
        "498": [error(kind, 498)] * 2,
        "500": [error(kind, 500)] * 2,
        "a proxy's page": [Step(kind, status=502, body="<html>Bad gateway</html>")] * 2,
        "no completion": [Step(kind, body={"choices": []})] * 2,
        "dropped": [Step(kind, stall="drop")] * 2,
        "prose": [Step(kind, content="Sure! Here is my answer.")] * 2,
        "other JSON": [Step(kind, content='{"answer": 1}')] * 2,
        "cut off, though it parses": [Step(kind, finish_reason="length")] * 2,
        "a spending limit": [error(kind, 400, "blocked_api_access")],
    }


class Time:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def slept(monkeypatch):
    """The waits of the caller, which are recorded and not made."""
    waits = []
    monkeypatch.setattr(calling, "time", type("Time", (), {"sleep": lambda seconds: waits.append(seconds)}))
    return waits


@pytest.fixture
def moment():
    return Time()


@pytest.fixture
def caller(groq, moment, slept):
    with closing(ModelCaller(Settings(**groq.settings), Breaker(moment))) as caller:
        yield caller


def call(caller, seconds=20):
    return caller.call(Probe, "Reply in JSON.", {}, Meter.start(seconds))


@pytest.mark.parametrize("failure", failures("classify"))
def test_each_failure_at_each_stage_ends_in_the_local_answer(groq, desk, ask, slept, monkeypatch, failure):
    stages = [classify(), draft(), evaluate()]
    for number, stage in enumerate(stages):
        monkeypatch.setattr(desk.engine.remote, "_breaker", Breaker())
        groq.expect(*stages[:number], *failures(stage.kind)[failure])
        reply = ask(HOURS, f"customer{number}@example.com")
        assert reply.type == "automated"
        assert reply.message.startswith(QUOTED)


def test_with_no_local_answer_it_is_a_hand_off_that_does_not_repeat_groqs_words(groq, client, slept):
    groq.expect(*[error("classify", 500, message="failed on: PRIVATE")] * 2)
    inquiry = {"email": "ann@example.com", "text": "Is the Quill waterproof enough for diving?", "verified": True}
    reply = client.post("/support/invoke", json={"input": inquiry}).json()["output"]
    assert "model_error" in reply["reasons"]
    assert reply["message"]
    ticket = client.get(f"/v1/tickets/{reply['ticket_id']}").text
    assert "Groq answered 500" in ticket
    assert "PRIVATE" not in ticket


@pytest.mark.parametrize(
    "fields", [{"quotations": [{"section": "S99", "words": "Monday"}]}, {"quotations": []}, {"reply": " "}]
)
def test_a_draft_with_a_false_citation_or_none_gives_way_to_the_local_one(groq, ask, fields):
    groq.expect(classify(), Step("draft", fields))
    assert ask(HOURS).message.startswith(QUOTED)


def test_a_category_that_does_not_exist_is_not_used(groq, ask):
    groq.expect(classify("weather"), classify("weather"))
    assert ask(HOURS).intent.category == "faq"


@pytest.mark.parametrize("stall", ["hang", "trickle"])
def test_a_model_that_never_finishes_is_left_at_the_deadline(groq, open_desk, stall):
    """Case 18."""
    desk = open_desk(turn_deadline_seconds=3, **groq.settings)
    groq.expect(Step("classify", stall=stall))
    assert QUOTED in ask_through(desk)(HOURS).message


def test_with_nothing_listening_the_local_models_answer(open_desk, slept):
    desk = open_desk(groq_api_key="key", groq_api_base=f"http://127.0.0.1:{free_port()}")
    assert QUOTED in ask_through(desk)(HOURS).message


def test_no_call_starts_when_the_turn_has_no_time_left(caller):
    with pytest.raises(ModelFailed, match="out of time"):
        call(caller, seconds=0.5)


@pytest.mark.parametrize("cut", [Step("probe", finish_reason="length"), error("probe", 400, "json_validate_failed")])
def test_a_reply_that_was_cut_off_is_asked_for_with_more_room(groq, caller, cut):
    groq.expect(cut, Step("probe"))
    assert call(caller).ok
    assert [one.body["max_tokens"] for one in groq.calls] == [500, 1_000]


def test_a_spending_limit_is_named(groq, caller):
    groq.expect(error("probe", 400, "blocked_api_access"))
    for _ in range(2):
        with pytest.raises(ModelFailed, match="spending limit"):
            call(caller)
    assert "spending limit" in caller.problem


def test_a_short_retry_after_is_waited_out(groq, caller, slept):
    groq.expect(error("probe", 429, retry_after=3), Step("probe"))
    assert call(caller).ok
    assert max(slept) == 3


def test_a_long_retry_after_stops_all_calls_until_it_is_over(groq, caller, moment):
    groq.expect(error("probe", 429, retry_after=60))
    for moment.now in (0, 1, 50):
        with pytest.raises(ModelFailed, match="pause of 60 s"):
            call(caller)
    moment.now = 60
    groq.expect(Step("probe"))
    assert call(caller).ok
    assert caller.problem is None


def test_a_service_that_keeps_failing_is_rested_and_then_tried_once(groq, caller, moment):
    groq.expect(*[error("probe", 503)] * FAILURES_BEFORE_REST)
    for _ in range(5):
        with pytest.raises(ModelFailed, match="503"):
            call(caller)
    assert caller.problem == "Groq answered 503"
    moment.now += REST_SECONDS
    groq.expect(Step("probe"), Step("probe"))
    assert [call(caller).ok, call(caller).ok, caller.problem] == [True, True, None]


def test_after_a_rest_only_one_customer_waits_to_find_out(moment):
    breaker = Breaker(moment)
    for _ in range(FAILURES_BEFORE_REST):
        breaker.failed(Fault("down"))
    moment.now += REST_SECONDS
    assert breaker.admit(5) == 0
    with pytest.raises(ModelFailed, match="down"):
        breaker.admit(5)


def test_a_late_success_does_not_end_a_pause(moment):
    breaker = Breaker(moment)
    breaker.failed(Fault("busy", pause=60))
    breaker.succeeded()
    with pytest.raises(ModelFailed, match="busy"):
        breaker.admit(5)


def test_requests_that_are_too_large_rest_nobody_else(groq, caller):
    groq.expect(*[error("probe", 413)] * 5)
    for _ in range(5):
        with pytest.raises(ModelFailed, match="too large"):
            call(caller)
    assert caller.problem is None


@pytest.mark.parametrize(
    ("wrong", "remedy"),
    [({"groq_api_key": "gsk_old"}, "GROQ_API_KEY"), ({"model": "qwen/qwen3-32b"}, "TIERONE_MODEL")],
)
class TestAWrongSetting:
    @pytest.fixture
    def desk(self, open_desk, groq, wrong):
        return open_desk(**groq.settings | wrong)

    def test_it_shows_in_healthz_before_any_customer_writes(self, groq, desk, client, ask, remedy):
        desk.engine.remote.watch()
        health = client.get("/healthz").json()
        assert health["status"] == "degraded"
        assert remedy in health["problem"]
        assert QUOTED in ask(HOURS).message
        assert groq.kinds == ["probe"]


@pytest.mark.parametrize("reply", [Step("probe", content="Hello!"), error("probe", 400, "json_validate_failed")])
def test_the_watch_takes_any_reply_as_proof_and_then_makes_no_more_calls(groq, caller, reply):
    groq.expect(reply)
    for _ in range(3):
        caller.watch()
    assert (caller.problem, groq.kinds) == (None, ["probe"])


def test_the_watch_notices_when_a_problem_is_over(groq, caller, moment):
    groq.expect(error("probe", 401), Step("probe"))
    caller.watch()
    assert caller.problem
    moment.now += 600
    caller.watch()
    assert caller.problem is None


def test_many_customers_are_answered_at_once(open_desk):
    with StandIn(delay=0.1) as groq, ThreadPoolExecutor(8) as pool:
        ask = ask_through(open_desk(**groq.settings, turn_deadline_seconds=60))
        replies = list(pool.map(lambda number: ask(HOURS, f"customer{number}@example.com"), range(8)))
    assert [reply.message.startswith("Thanks for your question!") for reply in replies] == [True] * 8
    assert len(groq.calls) == 24
