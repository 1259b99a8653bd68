import json
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest

from tests.actions.conftest import ACTIONS, COVER, REFUND, TABLET, run_calls, said, status
from tests.groq.stand_in import StandIn, classify, draft, note
from tests.help_desks.chatwoot import Chatwoot
from tests.help_desks.conftest import join, running  # noqa: F401
from tests.helpers import ANN, ask_through, free_port
from tests.mail.conftest import receiver  # noqa: F401
from tierone import Inquiry, Settings
from tierone.channels.mail.outgoing import MailOut
from tierone.channels.registry import checks, jobs
from tierone.domain.records.customers import Profile

DONE = "We have refunded order A-1001."


def approved(desk, **about):
    reply = ask_through(desk)(REFUND, **about)
    desk.approvals.approve(reply.action.id, "Kim")
    return reply


def test_approval_makes_one_call_and_only_then_is_the_customer_told(desk, ask, client, tools, receiver):  # noqa: F811
    client.post("/v1/webhooks", json={"url": receiver.url}).raise_for_status()
    reply = ask(REFUND)
    with ThreadPoolExecutor(4) as pool:
        clicks = pool.map(lambda _: client.post(f"/v1/actions/{reply.action.id}/approve").status_code, range(4))
        assert (sorted(clicks), DONE in said(desk, reply)) == ([200, 409, 409, 409], False)
        list(pool.map(run_calls, [desk] * 4))

    assert tools.calls == [{"order_id": "A-1001", "amount": 349, "email": ANN, "key": reply.action.id}]
    assert (said(desk, reply)[1:], desk.queue.get(reply.ticket_id).status) == ([DONE], "resolved")
    assert MailOut(desk).prepare(desk.views.case(reply.issue_id).messages[-1].id).to == ANN
    assert [one.subject for one in desk.staff.audit().items if one.action == "approve_action"] == [reply.action.id]
    desk.deliveries.deliver_to("webhooks")
    events = [json.loads(one.body)["type"] for one in receiver.requests]
    assert [one for one in events if "action" in one] == ["action.proposed", "action.approved", "action.done"]
    assert ask(REFUND).action is None


def test_staff_can_pick_another_of_that_customers_orders_or_reject_with_a_reply(desk, ask, client, tools):
    desk.customers.put(ANN, Profile(orders=[TABLET, COVER]))
    address = f"/v1/actions/{ask('Please refund order A-1001.').action.id}"
    assert client.post(f"{address}/approve", json={"order_id": "B-2002"}).status_code == 422
    client.post(f"{address}/approve", json={"order_id": "A-1002"}).raise_for_status()
    reply = ask("Please cancel order A-1001.")
    client.post(f"/v1/actions/{reply.action.id}/reject", json={"response": "It has left."}).raise_for_status()
    run_calls(desk)
    assert [(one["order_id"], one["amount"]) for one in tools.calls] == [("A-1002", 49.5)]
    assert desk.queue.get(reply.ticket_id).response == "It has left."
    assert [(one.decided, one.unchanged) for one in desk.autonomy.earned()] == [(1, 0), (1, 0)]


@pytest.mark.parametrize("is_approved", [False, True])
@pytest.mark.parametrize("cause", ["withdrawn", "unread", "changed", "erased"])
def test_no_call_follows_a_withdrawal_a_changed_order_or_an_erasure(
    desk, ask, client, tools, clock, cause, is_approved
):
    reply = approved(desk) if is_approved else ask(REFUND)
    if cause == "changed":
        desk.customers.put(ANN, Profile(orders=[TABLET.model_copy(update={"status": "shipped"})]))
    elif cause == "erased":
        desk.erasure.erase(ANN)
    else:
        [receipt] = desk.turns.accept([Inquiry(email=ANN, text="Wait, don't refund it.", verified=True)])
        if cause == "unread":
            client.post(f"/v1/actions/{reply.action.id}/approve")
            run_calls(desk)
        desk.turns.finish(receipt)
    assert client.post(f"/v1/actions/{reply.action.id}/approve").status_code in (404, 409)
    clock.advance(minutes=1)
    run_calls(desk)
    assert (tools.calls, desk.deliveries.backlog()) == ([], {})
    assert cause == "erased" or status(desk, reply) == "lapsed"


def test_closing_the_ticket_lapses_its_proposal(desk, ask, client):
    reply = ask(REFUND)
    client.post(f"/v1/tickets/{reply.ticket_id}/resolve", json={}).raise_for_status()
    assert status(desk, reply) == "lapsed"


@pytest.mark.parametrize(("behaviour", "outcome"), [("fails", "failed"), ("hangs", "unknown"), ("killed", "unknown")])
def test_on_a_failure_staff_are_told_and_it_is_never_called_again(open_shop, tools, clock, behaviour, outcome):
    reply, tools.behaviour = approved(desk := open_shop(tools_timeout_seconds=0.5)), behaviour
    if behaviour == "killed":
        with patch.object(desk.outcomes, "finish", side_effect=SystemExit), pytest.raises(SystemExit):
            run_calls(desk)
    for _ in range(2):
        run_calls(desk)
        clock.advance(hours=1)
    assert (len(tools.calls), status(desk, reply), len(said(desk, reply))) == (1, outcome, 1)
    assert "refund_order" in desk.queue.notes(reply.ticket_id)[0].text
    assert desk.queue.get(reply.ticket_id).priority == "high"
    if outcome == "unknown":
        assert ask_through(desk)(REFUND).action is None
        desk.approvals.settle(reply.action.id, "Kim", was_done=True)
        assert said(desk, reply)[-1] == DONE


def test_a_server_that_is_down_is_waited_for_and_then_given_to_staff(open_shop, clock):
    reply = approved(desk := open_shop(tools_url=f"http://127.0.0.1:{free_port()}/mcp"))
    run_calls(desk)
    assert status(desk, reply) == "approved"
    clock.advance(minutes=11)
    run_calls(desk)
    assert (status(desk, reply), "Nothing was called" in desk.approvals.get(reply.action.id).detail) == ("failed", True)


def test_doctor_and_the_start_check_each_action_against_its_tool(open_shop, tools):
    refund = ACTIONS["refund_order"]
    actions = ACTIONS | {"refund_order": refund | {"arguments": {"order_id": "order.id"}}, "refund_all": refund}
    found = [one.detail for one in checks(Settings(tools_url=tools.url, actions=actions)) if one.name == "actions"]
    assert found == [
        "The tool refund_order needs amount and email, which the action's arguments lack.",
        "cancel_order fits its tool.",
        "The MCP server has no tool refund_all.",
    ]
    [check] = jobs(desk := open_shop(actions=actions))
    check.work()
    assert (desk.autonomy.problems(), tools.calls) == ([found[0], found[2]], [])


def test_in_a_help_desk_the_note_links_to_it_and_the_customer_is_told_there(running, join, tools):  # noqa: F811
    settings = {"tools_url": tools.url, "actions": ACTIONS, "public_url": "https://t.example"}
    chatwoot = join(running(Chatwoot), chatwoot_trust_sign_in=True, **settings)
    (desk := chatwoot.desk).customers.put(ANN, Profile(orders=[TABLET]))
    chatwoot.customer_writes(conversation := chatwoot.start(hmac_verified=True), REFUND)
    chatwoot.settle()
    [action], [note] = desk.approvals.page().items, chatwoot.said(conversation, private=True)
    assert "waits for approval" in note and f"https://t.example/console/issues/{action.issue_id}" in note
    desk.approvals.approve(action.id, "Kim")
    chatwoot.settle()
    assert (chatwoot.said(conversation)[1:], conversation["status"]) == ([DONE], "open")


def test_a_withdrawal_in_a_help_desk_counts_while_it_is_unread_and_when_it_is_unverified(running, join, tools, clock):  # noqa: F811
    chatwoot = join(running(Chatwoot), chatwoot_trust_sign_in=True, tools_url=tools.url, actions=ACTIONS)
    (desk := chatwoot.desk).customers.put(ANN, Profile(orders=[TABLET]))
    chatwoot.customer_writes(conversation := chatwoot.start(hmac_verified=True), REFUND)
    chatwoot.settle()
    action = desk.approvals.approve(desk.approvals.page().items[0].id, "Kim")
    conversation["meta"]["hmac_verified"] = False
    chatwoot.customer_writes(conversation, "Wait, don't refund it.")
    with patch.object(desk.threads, "work"):
        chatwoot.flush()
    run_calls(desk)
    clock.advance(seconds=2)
    chatwoot.settle()
    assert (tools.calls, desk.approvals.get(action.id).status) == ([], "lapsed")
    assert "was not called" in chatwoot.said(conversation, private=True)[-1]


def test_in_a_help_desk_draft_only_mode_tells_only_staff_that_it_is_done(running, join, tools):  # noqa: F811
    settings = {"tools_url": tools.url, "actions": ACTIONS, "draft_only": True}
    chatwoot = join(running(Chatwoot), chatwoot_trust_sign_in=True, **settings)
    (desk := chatwoot.desk).customers.put(ANN, Profile(orders=[TABLET]))
    chatwoot.customer_writes(conversation := chatwoot.start(hmac_verified=True), REFUND)
    chatwoot.settle()
    desk.approvals.approve(desk.approvals.page().items[0].id, "Kim")
    chatwoot.settle()
    assert (len(tools.calls), chatwoot.said(conversation)) == (1, [])
    assert DONE in chatwoot.said(conversation, private=True)[-1]


def test_the_mail_that_tells_of_it_is_framed_in_the_language_of_the_request(open_shop):
    with StandIn([]) as groq:
        desk = open_shop(**groq.settings)
        groq.expect(classify("billing", language="de", questions=[REFUND]), draft(can_answer=False), note())
        reply = ask_through(desk)("Bitte erstatten Sie meine Bestellung.", channel="email")
        desk.approvals.approve(reply.action.id, "Kim")
        run_calls(desk)
    assert said(desk, reply)[-1].startswith(f"Guten Tag,\n\n{DONE}\n\nMit freundlichen Grüßen")
