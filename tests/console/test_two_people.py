"""Nothing is sent or saved blind, with two members of staff in two browsers."""

import pytest
from playwright.sync_api import expect

from tests.console.browsing import press, sign_in
from tests.console.helpers import ANSWER, GIFT_CARDS, UNKNOWN, add_member
from tests.helpers import ANN
from tierone.domain.records.customers import visitor_id
from tierone.domain.records.tickets import Resolution

pytestmark = pytest.mark.slow


@pytest.fixture
def colleague(desk, new_page, staff):
    add_member(desk, "Sam", "admin")
    return sign_in(new_page(), "Sam")


def sent_by_staff(desk):
    return [one.text for one in desk.customers.export(ANN).messages if one.role == "staff"]


def test_a_reply_waits_until_what_came_in_has_been_seen(desk, staff, colleague, ask):
    ticket = ask(UNKNOWN).ticket_id
    for page, words in ((staff, "Yes, we can."), (colleague, "No, we cannot.")):
        page.goto(f"/console/tickets/{ticket}")
        page.get_by_label("Reply", exact=True).fill(words)
    expect(staff.get_by_text("Sam also has this open")).to_be_visible()
    press(colleague, "Send, keep open")
    expect(colleague.get_by_text("Sent. The ticket waits")).to_be_visible()
    press(staff, "Send and resolve")
    expect(staff.locator(".refusal")).to_contain_text("Sam: “No, we cannot.”")
    expect(staff.get_by_label("Reply", exact=True)).to_have_value("Yes, we can.")
    expect(staff.get_by_text("Sam has claimed this ticket")).to_be_visible()

    staff.locator(".said.customer .bubble").select_text()
    ask("Stop, I have changed my mind.")
    expect(staff.locator("#arrivals")).to_contain_text("Stop, I have changed my mind.")
    assert staff.evaluate("String(getSelection())") == UNKNOWN
    assert sent_by_staff(desk) == ["No, we cannot."]
    press(staff, "I have read it")
    press(staff, "Send and resolve")
    expect(colleague.get_by_text("Its ticket is closed")).to_be_visible()
    assert sent_by_staff(desk) == ["No, we cannot.", "Yes, we can."]


def test_an_article_or_a_setting_is_not_saved_over_a_newer_one_unseen(desk, staff, colleague):
    for page, words in ((staff, "Alex's words."), (colleague, "Sam's words.")):
        page.goto("/console/knowledge/source?id=returns")
        page.get_by_label("Text").fill(words)
    with colleague.expect_navigation():
        press(colleague, "Save")
    press(staff, "Save")
    expect(staff.locator(".refusal")).to_contain_text("+ Sam's words.")
    assert desk.knowledge.get("returns").text == "Sam's words."
    with staff.expect_navigation():
        press(staff, "Save")
    assert desk.staff.audit().items[0].detail == "text: Sam's words. → Alex's words."

    for page, percent in ((staff, "8"), (colleague, "2")):
        page.goto("/console/dashboard")
        page.get_by_label("Error budget").fill(percent)
    with colleague.expect_navigation():
        press(colleague, "Save")
    press(staff, "Save")
    expect(staff.locator(".refusal")).to_contain_text("0.02 → 0.08")


def test_a_second_decision_is_no_false_success(desk, staff, colleague, ask):
    ask(GIFT_CARDS, "bob@example.com")
    desk.queue.resolve(ask(UNKNOWN).ticket_id, Resolution(response=ANSWER), "Sam")
    for path, button, refusal in (("proposals", "Approve", "approved already"), ("reviews", "Right", "right already")):
        for page in (staff, colleague):
            page.goto(f"/console/{path}")
        with colleague.expect_navigation():
            press(colleague, button)
        press(staff, button)
        expect(staff.locator(".refusal")).to_contain_text(refusal)


def test_taking_over_sends_nothing_and_leaves_a_colleagues_ticket_alone(desk, staff, colleague, ask):
    issue = ask(GIFT_CARDS).issue_id
    for page in (staff, colleague):
        page.goto(f"/console/issues/{issue}")
    colleague.get_by_label("Step in").fill("Half a thought")
    colleague.get_by_role("button", name="Take over", exact=True).click()
    expect(colleague.get_by_label("Reply", exact=True)).to_have_value("Half a thought")
    staff.get_by_role("button", name="Take over", exact=True).click()
    expect(staff.locator(".refusal")).to_contain_text("Sam has this ticket")

    colleague.on("dialog", lambda dialog: dialog.accept())
    press(colleague, "Resolve without sending")
    expect(colleague.get_by_text("kept as a private note")).to_be_visible()
    assert (sent_by_staff(desk), desk.customers.export(ANN).notes[0].text) == ([], "Half a thought")


def test_a_key_or_a_webhook_is_made_once(desk, staff):
    staff.on("dialog", lambda dialog: dialog.accept())
    for path, field, value, make, remove, held in (
        ("keys", "Name", "shop", "Make it", "Revoke", desk.keys.all),
        ("webhooks", "Address", "https://hooks.example/", "Add", "Remove", desk.webhooks.all),
    ):
        staff.goto(f"/console/{path}")
        staff.get_by_label(field).fill(value)
        press(staff, make)
        # The new page must have loaded, or its own change to the history would pass for the next navigation.
        expect(staff.get_by_role("button", name=remove)).to_be_visible()
        staff.wait_for_load_state()
        with staff.expect_event("load"):
            press(staff, remove)
        staff.reload()
        assert held() == []


def test_a_select_saves_only_when_told_to(desk, staff, ask):
    ticket = ask(UNKNOWN).ticket_id
    staff.goto(f"/console/tickets/{ticket}")
    before = desk.queue.get(ticket).priority
    staff.get_by_label("Priority", exact=True).press("Home")
    desk.queue.add_note(ticket, "Seen by a refresh.", "Sam")
    expect(staff.get_by_text("Seen by a refresh.")).to_be_visible()
    assert desk.queue.get(ticket).priority == before
    with staff.expect_navigation():
        press(staff, "Save the priority")
    assert desk.staff.audit().items[0].detail == f"priority: {before} → urgent"


def test_a_visitor_is_not_linked_to_a_typo_and_is_erased_alone(desk, staff, ask):
    ask(GIFT_CARDS)
    visitor = visitor_id(ask(UNKNOWN, verified=False).conversation_id)
    staff.goto(f"/console/customers/{visitor}")
    staff.get_by_text("Link to a customer").click()
    staff.get_by_label("Their address").fill("anne@example.com")
    press(staff, "I have checked who this is")
    expect(staff.locator(".refusal")).to_contain_text("There is no customer anne@example.com")

    asked = []
    staff.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    with staff.expect_navigation():
        press(staff, "Erase this conversation")
    assert "This unverified conversation will go, with 1 issue, 2 messages," in asked[0]
    assert desk.customers.export(ANN).messages[0].text == GIFT_CARDS
    for path in ("?view=all", "/issues?status=all", "/gaps", "/reviews", "/proposals", "/dashboard"):
        staff.goto(f"/console{path}")
        assert "engraved" not in staff.content()
