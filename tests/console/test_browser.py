"""The console and the chat in Chromium."""

import re

import jwt
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.console.browsing import press, say
from tests.console.helpers import ANSWER, GIFT_CARDS, SECRET, UNKNOWN, URGENT
from tests.helpers import ANN
from tierone.domain.records.customers import Order, Profile
from tierone.domain.records.tickets import Resolution, TicketChange

pytestmark = pytest.mark.slow


@pytest.fixture
def desk(open_desk, shop):
    return open_desk(chat_secret=SECRET, chat_sites=[shop], chat_messages_per_minute=3, early_review_rate=1)


def test_the_whole_loop(desk, staff, new_page):
    (visitor := new_page()).goto("/chat")
    say(visitor, UNKNOWN, ANN)
    press(visitor, "None of these")
    expect(visitor.get_by_text("A person from our team will reply here")).to_be_visible()

    staff.get_by_role("link", name=UNKNOWN).click()
    staff.get_by_label("Reply", exact=True).fill(ANSWER)
    staff.get_by_label("None does").check()
    press(staff, "Send and resolve")
    expect(staff.get_by_text("All clear")).to_be_visible()
    staff.goto("/console/proposals")
    staff.keyboard.press("y")
    expect(staff.get_by_text("No proposals")).to_be_visible()

    expect(visitor.locator(".staff")).to_contain_text(ANSWER)
    visitor.reload()
    expect(visitor.locator(".staff")).to_contain_text("Alex from our team")
    press(visitor, "Yes")
    expect(visitor.get_by_text("Thanks for letting us know")).to_be_visible()

    (next_visitor := new_page()).goto("/chat")
    say(next_visitor, "Could you engrave my initials on the pen?", "bob@example.com")
    expect(next_visitor.locator("#lines .agent")).to_contain_text(ANSWER)
    assert desk.report().turns == {"clarification": 1, "escalation": 1, "automated": 1}


def test_a_good_draft_is_sent_in_two_clicks(desk, staff, ask):
    desk.customers.put(ANN, Profile(vip=True))
    ticket = desk.queue.get(ask(GIFT_CARDS).ticket_id)
    staff.reload()
    staff.get_by_role("link", name=GIFT_CARDS).click()
    press(staff, "Send and resolve")
    expect(staff.get_by_text("Sent and resolved.")).to_be_visible()
    assert desk.queue.get(ticket.id).response == ticket.draft.text


def test_a_half_typed_reply_survives_an_update_an_alert_a_reload_and_a_refusal(desk, staff, ask):
    ticket = ask(UNKNOWN, channel="email").ticket_id
    staff.goto(f"/console/tickets/{ticket}")
    staff.get_by_text("Why did it do that?").click()
    (reply := staff.get_by_label("Reply", exact=True)).fill("Half a thou")
    desk.queue.add_note(ticket, "<b>From a colleague</b>", "Sam")
    desk.queue.change(ask(URGENT, "bob@example.com").ticket_id, TicketChange(priority="urgent"))
    expect(staff.get_by_text("<b>From a colleague</b>")).to_be_visible()
    expect(staff.get_by_role("alert")).to_contain_text("A new urgent ticket")
    expect(staff.get_by_text("Handed over", exact=True)).to_be_visible()
    staff.keyboard.type("ght")
    staff.reload()
    expect(reply).to_have_value("Half a thought")
    staff.get_by_label("Find another section").fill("gift cards")
    staff.locator(".option", has_text="We sell digital gift cards").click()
    press(staff, "Add to the reply")
    expect(reply).to_have_value(re.compile(r"Half a thought\s+We sell digital gift cards"))
    desk.queue.resolve(ticket, Resolution(), "Sam")
    press(staff, "Send, keep open")
    expect(staff.locator(".composer [role=alert]")).to_contain_text("resolved")
    expect(reply).to_have_value(re.compile("Half a thought"))


def test_reviews_are_worked_from_the_keyboard_and_files_are_uploaded(desk, staff, ask, tmp_path):
    for number, question in enumerate([GIFT_CARDS, "How long is the warranty?", "Is there a Linux app?"]):
        ask(question, f"c{number}@example.com")
    staff.goto("/console/reviews")
    for keys, focused in [("jn", "Is there a Linux app?"), ("ky", "Is there a Linux app?")]:
        with staff.expect_navigation():
            staff.keyboard.type(keys)
        expect(staff.locator(".lesson:focus h2")).to_have_text(focused)
    assert [entry.detail for entry in desk.staff.audit().items[:2]] == ["correct: True", "correct: False"]
    (tmp_path / "engraving.md").write_text(f"# Engraving\n\n{ANSWER}")
    staff.goto("/console/knowledge")
    staff.get_by_label("Files or a zip").set_input_files(tmp_path / "engraving.md")
    staff.get_by_role("button", name="Upload", exact=True).click()
    expect(staff.get_by_role("link", name="Engraving")).to_be_visible()


def test_the_widget_works_on_another_site_with_no_cookies(desk, new_page, url, shop, tmp_path, clock):
    (tmp_path / "index.html").write_text(f'<!doctype html><script src="{url}/chat/widget.js" async></script>')
    (page := new_page()).goto(shop)
    chat = page.frame_locator("iframe")
    press(page, "Chat with support")
    say(chat, "<b>Gift cards</b>: do you sell them? javascript:alert(1)", ANN)
    expect(chat.locator("#lines .customer")).to_contain_text("<b>Gift cards</b>")
    expect(chat.locator("a[href^=javascript]")).to_have_count(0)
    press(chat, "Talk to a person")
    expect(chat.get_by_text("A person from our team will reply here")).to_be_visible()
    desk.queue.reply(desk.queue.page().items[0].id, "Sam here.", "Sam")
    page.reload()
    press(page, "Chat with support: a new reply")
    expect(chat.get_by_text("Sam here.")).to_be_visible()
    for words in ("One", "Two"):
        say(chat, words)
    expect(chat.get_by_role("alert")).to_contain_text("Please wait a minute")
    expect(chat.get_by_label("Your message")).to_have_value("Two")

    token = jwt.encode({"email": "ada@example.com", "exp": clock().timestamp() + 60}, SECRET)
    page.evaluate("token => Tierone.identify(token)", token)
    expect(chat.get_by_text("Sam here.")).to_be_visible()
    desk.queue.resolve(desk.queue.page().items[0].id, Resolution(), "Sam")
    expect(chat.get_by_text("You are chatting with a bot")).to_be_visible()
    say(chat, "Which plan am I on?")
    expect(chat.locator("#lines .agent").last).to_contain_text("You are on the Plus plan")
    assert page.context.cookies() == []
    assert page.frames[1].evaluate("(document.cookie = 'try=1; SameSite=None; Secure', document.cookie)") == ""


def test_axe_finds_no_serious_fault_and_no_page_is_wider_than_a_phone(desk, staff, ask):
    desk.customers.put(ANN, Profile(name="Ann Example", vip=True, locked=True, orders=[Order(id="QF-1", amount=59)]))
    answered, ticket = ask(GIFT_CARDS, "bob@example.com"), ask(f"{URGENT} {'x' * 200}").ticket_id
    desk.queue.add_note(ticket, "See https://help.quillfeather.example/", "Sam")
    desk.queue.resolve(
        ask(UNKNOWN, verified=False, channel="email").ticket_id, Resolution(response=ANSWER, source_ids=[]), "Sam"
    )
    desk.keys.add("shop", "full")
    paths = [
        *("?view=all", f"/tickets/{ticket}", "/issues", f"/issues/{answered.issue_id}", "/reviews", "/proposals"),
        *("/gaps", "/knowledge?question=gift+cards", "/knowledge/source?id=returns", "/customers", "/dashboard"),
        *(f"/customers/{desk.views.id_of(ANN)}", "/mail", "/mail/undelivered", "/webhooks", "/staff", "/keys"),
        *("/chat", "/voice", "/audit", "/account", "/tickets/missing", "/sign-in"),
    ]
    faults = []
    for path in [*(f"/console{path}" for path in paths), "/docs", "/chat"]:
        staff.set_viewport_size({"width": 1280, "height": 800})
        staff.goto(path)
        if path == "/chat":
            say(staff, "How long is the warranty?", ANN)
            say(staff, UNKNOWN)
        staff.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
        faults += [(path, *fault) for fault in serious_faults(staff)]
        staff.set_viewport_size({"width": 360, "height": 740})
        if staff.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append((path, "too wide"))
        if ticket in path or path == "/chat":
            staff.emulate_media(color_scheme="dark")
            faults += [(path, "dark", *fault) for fault in serious_faults(staff)]
            staff.emulate_media(color_scheme="light")
    assert faults == []


def serious_faults(page):
    # With `preload`, axe fetches the stylesheets again.
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
    return [(one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] in ("serious", "critical")]
