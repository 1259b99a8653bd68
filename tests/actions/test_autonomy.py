from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.actions.conftest import COVER, REFUND, TABLET, run_calls, said, status
from tests.console.browsing import chromium, new_page, press, shop, staff, url  # noqa: F401
from tests.helpers import ANN, ask_through
from tierone.domain.actions.autonomy import agreement_bound
from tierone.domain.records.actions import Limits
from tierone.domain.records.customers import Profile

LIMITS = {"max_amount": 100, "currency": "USD", "per_customer": 1, "per_day": 3}


@pytest.fixture
def desk(open_shop):
    """Two approvals earn autonomy here."""
    return open_shop(action_agreement=0.4, action_review_rate=1)


def request(desk, who, order=COVER, text=REFUND):
    desk.customers.put(email := f"{who}@example.com", Profile(orders=[order]))
    return ask_through(desk)(text, email)


def earn(desk):
    for who in ("first", "second"):
        desk.approvals.approve(request(desk, who).action.id, "Kim")


@pytest.fixture
def granted(desk, tools):
    earn(desk)
    desk.autonomy.grant("refund_order", Limits(**LIMITS))
    run_calls(desk)
    tools.calls.clear()


def test_it_takes_25_approvals_in_a_row_to_show_nine_in_ten():
    assert agreement_bound(24, 24) < 0.9 <= agreement_bound(25, 25)


def test_it_is_off_until_it_is_earned_and_an_admin_grants_it(desk, client, tools):
    assert client.put("/v1/autonomy/refund_order", json=LIMITS).status_code == 409
    earn(desk)
    assert status(desk, request(desk, "early")) == "proposed"
    client.put("/v1/autonomy/refund_order", json=LIMITS).raise_for_status()
    reply = request(desk, "later")
    assert (reply.ticket_id, reply.action.status, "refund" in reply.message) == (None, "approved", False)
    run_calls(desk)
    assert (said(desk, reply)[-1], len(tools.calls)) == ("We have refunded order A-1002.", 3)


@pytest.mark.usefixtures("granted")
def test_what_is_outside_the_limits_or_not_plain_waits_for_staff(desk):
    replies = [
        request(desk, "dear", TABLET),
        request(desk, "abroad", COVER.model_copy(update={"currency": "KWD"})),
        request(desk, "first", COVER.model_copy(update={"id": "A-1003"}), "Please refund order A-1003."),
        request(desk, "part", text="Please refund $10 of order A-1002."),
        request(desk, "robbed", text="Somebody has broken into my account. Please refund my order."),
    ]
    assert [status(desk, one) for one in replies] == ["proposed"] * 5


@pytest.mark.usefixtures("granted")
def test_requests_that_arrive_together_do_not_pass_a_limit(desk, tools):
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda number: request(desk, f"c{number}"), range(8)))
    run_calls(desk)
    assert (len(tools.calls), sum(bool(one.ticket_id) for one in replies)) == (3, 5)


@pytest.mark.usefixtures("granted")
@pytest.mark.parametrize("cause", ["stopped", "fails"])
def test_the_switch_stops_a_call_that_is_waiting_and_a_failure_goes_to_staff(desk, client, tools, cause):
    reply, tools.behaviour = request(desk, "late"), cause
    client.put("/v1/autonomy", json={"stopped": cause == "stopped"}).raise_for_status()
    run_calls(desk)
    assert (len(tools.calls), "a person will reply" in said(desk, reply)[-1]) == (cause == "fails", True)
    assert [one.issue_id for one in desk.queue.page("pending").items] == [reply.issue_id]


@pytest.mark.usefixtures("granted")
def test_a_bad_review_ends_it_and_what_it_had_earned(desk, client):
    reply = request(desk, "later")
    run_calls(desk)
    assert [one.id for one in desk.autonomy.to_review(5)] == [reply.action.id]
    client.post(f"/v1/actions/{reply.action.id}/review", json={"correct": False}).raise_for_status()
    assert status(desk, request(desk, "last")) == "proposed"
    assert client.put("/v1/autonomy/refund_order", json=LIMITS).status_code == 409


@pytest.mark.slow
def test_in_a_browser_one_click_approves_but_not_past_an_unread_message(desk, ask, staff):  # noqa: F811
    earn(desk)
    reply = ask(REFUND)
    staff.goto(f"/console/tickets/{reply.ticket_id}")
    card = staff.get_by_role("region", name="Action: Refund order")
    expect(card).to_contain_text(f"refund_order(order_id: A-1001, amount: 349.00, email: {ANN})")
    ask("It should go to my new card.")
    press(staff, "Approve")
    expect(card.get_by_role("alert")).to_contain_text("my new card")
    press(staff, "Approve")
    expect(card).to_contain_text("Being called")
    run_calls(desk)
    expect(staff.locator("#timeline")).to_contain_text("We have refunded order A-1001.")

    staff.goto("/console/dashboard")
    staff.get_by_label("Largest order").fill("100")
    staff.get_by_label("Currency").fill("USD")
    press(staff, "Let it run alone")
    press(staff, "Stop all autonomy")
    expect(staff.locator("#autonomy")).to_contain_text("All autonomy is stopped")


@pytest.mark.usefixtures("granted")
def test_what_staff_rejected_does_not_run_alone_when_it_is_asked_again(desk):
    reply = request(desk, "again", text="Please refund $10 of order A-1002.")
    desk.approvals.reject(reply.action.id, "Kim")
    desk.queue.hand_back(reply.ticket_id)
    assert status(desk, request(desk, "again")) == "proposed"
