from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from tests.actions.conftest import ACTIONS, COVER, REFUND, TABLET, status
from tests.helpers import ANN, ask_through
from tierone import Desk, Settings
from tierone.domain.actions.calls import call_for, choose_order, order_picked
from tierone.domain.learning.eval_cases import Expected
from tierone.domain.records.customers import Profile
from tierone.domain.settings.action_settings import ActionRule
from tierone.evals.suite import differences

RULE = ActionRule(**ACTIONS["refund_order"])
BOTH = Profile(orders=[TABLET, COVER])


def test_a_request_is_told_from_a_question_and_from_its_opposite(desk, ask):
    wanted = {
        "The screen arrived cracked. I'd like my money back.": "refund_order",
        "can you cancel order A-1001": "cancel_order",
        "Do you give refunds?": None,
        "How do I cancel an order?": None,
        "Don't refund it.": None,
        "When will my refund arrive?": None,
        "Please cancel my subscription.": None,
        "Please refund my order. Actually, never mind.": None,
    }
    for number, (text, name) in enumerate(wanted.items()):
        desk.customers.put(email := f"c{number}@example.com", Profile(orders=[TABLET]))
        assert (text, getattr(ask(text, email).action, "name", None)) == (text, name)


def test_an_action_on_a_topic_of_the_teams_own_is_recognised(open_shop):
    rule = {"examples": ["Please freeze my card", "Block my bank card"], "arguments": {"email": "customer.email"}}
    ask = ask_through(open_shop(actions={"freeze_card": rule | {"done": "Frozen."}}))
    texts = ["How does freezing a card work?", "Please send me a new cable.", "Could you freeze my card for me?"]
    assert [bool(ask(text).action) for text in texts] == [False, False, True]


def test_only_the_clause_that_asks_says_what_is_asked_for(ask):
    assert ask("Leave my membership as it is, but do refund the tablet.").action.name == "refund_order"


def test_a_proposal_is_on_a_ticket_and_promises_nothing(ask, client, tools):
    reply = ask(REFUND)
    [item] = client.get("/v1/actions?status=proposed").json()["items"]
    assert (item["name"], item["ticket_id"], item["words"]) == ("refund_order", reply.ticket_id, REFUND)
    assert item["arguments"] == {"order_id": "A-1001", "amount": "349.00", "email": ANN}
    assert (reply.type, "refund" in reply.message, tools.calls) == ("escalation", False, [])


@pytest.mark.parametrize(
    ("text", "about"),
    [
        (REFUND, {"verified": False}),
        ("Please refund order B-2002 for bob@example.com.", {}),
        ("Please refund $5000 for my order.", {}),
    ],
)
def test_nothing_is_proposed_for_a_stranger_another_customers_order_or_an_amount_in_words(desk, ask, text, about):
    desk.customers.put("bob@example.com", Profile(orders=[COVER.model_copy(update={"id": "B-2002"})]))
    reply = ask(text, **about)
    assert (reply.type, desk.approvals.page().items) == ("escalation", [])


@pytest.mark.parametrize("channel", ["chat", "email"])
@pytest.mark.parametrize(("answer", "order"), [("2", "A-1001"), ("the cover please", "A-1002"), ("no idea", None)])
def test_it_asks_once_which_order(desk, ask, answer, order, channel):
    desk.customers.put(ANN, BOTH)
    question = ask(REFUND, channel=channel)
    assert question.type == "clarification" and "1. Order A-1002 (Cover)" in question.message
    reply = ask(answer, channel=channel)
    assert (reply.type, reply.issue_id) == ("escalation", question.issue_id)
    assert (reply.action and reply.action.arguments["order_id"]) == order


def test_a_repeated_request_is_one_proposal_and_no_request_for_the_next_order(desk, ask):
    desk.customers.put(ANN, BOTH)
    replies = [ask(text) for text in ("Please refund order A-1001.", "Please refund order A-1001!", REFUND)]
    assert [bool(one.action) for one in replies] == [True, False, False]
    assert ask("Please also refund order A-1002.").action.arguments["amount"] == "49.50"


@pytest.mark.parametrize(
    ("text", "after"),
    [
        ("Stop, don't refund it!", "lapsed"),
        ("Never mind, it turned up.", "lapsed"),
        ("Any news?", "proposed"),
        ("Bitte doch keine Erstattung, ich behalte das Gerät.", "lapsed"),
    ],
)
def test_a_withdrawal_lapses_it(desk, ask, text, after):
    reply = ask(REFUND)
    ask(text)
    assert status(desk, reply) == after


def test_an_evaluation_can_assert_a_proposal_and_has_no_tools(desk, tmp_path):
    with Desk(desk.settings.for_scratch(tmp_path / "scratch")) as scratch:
        scratch.customers.put(ANN, Profile(orders=[TABLET]))
        reply = ask_through(scratch)(REFUND)
        assert scratch.settings.tools_url is None
    assert list(differences(Expected(action="refund_order", arguments={"order_id": "A-1001"}), reply)) == []
    assert list(differences(Expected(action=[]), reply)) == ["expected action none, got refund_order"]


@pytest.mark.parametrize("change", [{"arguments": {"amount": "message.amount"}}, {"done": "{total}"}, {"examples": []}])
def test_a_wrong_action_is_refused_in_the_settings(change):
    with pytest.raises(ValidationError):
        Settings(actions={"refund_order": ACTIONS["refund_order"] | change})


@given(
    st.lists(st.sampled_from(["refund", "order", "A-1001", "B-7777", "$49.50", "$9", "2", "last", "1 Dec"]) | st.text())
)
def test_whatever_is_written_every_argument_is_from_the_record(words):
    text = " ".join(words)
    chosen = [*choose_order(RULE, BOTH, text, [], ()).orders, order_picked(text, ["A-1002", "A-1001"], BOTH.orders)]
    for order in filter(None, chosen):
        arguments = call_for("refund_order", RULE, ANN, BOTH, order).arguments
        assert (arguments["order_id"], Decimal(arguments["amount"])) in [(one.id, one.amount) for one in BOTH.orders]
