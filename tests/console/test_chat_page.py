"""The chat page in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.console.browsing import press, say
from tests.console.helpers import GIFT_CARDS, SECRET, UNKNOWN
from tests.helpers import ANN, eventually

pytestmark = pytest.mark.slow


@pytest.fixture
def desk(open_desk):
    return open_desk(chat_secret=SECRET)


@pytest.fixture
def chat(new_page):
    (page := new_page()).set_viewport_size({"width": 360, "height": 740})
    page.goto("/chat")
    return page


def test_steps_emphasis_and_the_one_link_show_as_such(chat):
    say(chat, "How do I reset my password?", ANN)
    answer = chat.locator("#lines .agent")
    expect(answer.locator("ol li strong").first).to_have_text("Forgot password")
    expect(answer.locator("a")).to_have_count(1)


def test_an_offer_is_buttons_and_a_pick_gets_the_section(desk, chat):
    say(chat, UNKNOWN, ANN)
    choice = chat.locator(".choices button").first
    opening = choice.locator("small").inner_text()[-30:].rstrip("…")
    choice.click()
    expect(chat.locator("#lines .agent").last).to_contain_text("Did this help?")
    expect(chat.locator("#lines .agent").last).to_contain_text(opening.split()[-1])
    expect(choice).to_be_disabled()
    assert desk.report().endings.answered_after_pick == 1


def test_enter_works_while_sending_and_a_half_typed_message_survives_a_reload(chat):
    held = []
    chat.route("**/chat/messages", lambda route: held.append(route), times=1)
    chat.get_by_label("Your email address").fill(ANN)
    for words in (GIFT_CARDS, "Is there a Linux app?"):
        chat.get_by_label("Your message").fill(words)
        chat.keyboard.press("Enter")
    expect(chat.locator("#sending .line")).to_have_count(2)
    eventually(lambda: chat.wait_for_timeout(20) or held)[0].continue_()
    expect(chat.locator("#lines .agent")).to_have_count(2)
    chat.get_by_label("Your message").fill("Half a thou")
    chat.reload()
    expect(chat.get_by_label("Your message")).to_have_value("Half a thou")


def test_an_error_is_a_sentence_that_clears_itself_and_loses_nothing(chat):
    chat.clock.install()
    chat.reload()
    chat.route("**/chat/messages", lambda route: route.abort(), times=1)
    say(chat, GIFT_CARDS, ANN)
    expect(chat.get_by_role("alert")).to_contain_text("We could not be reached.")
    expect(chat.get_by_label("Your message")).to_have_value(GIFT_CARDS)
    chat.clock.fast_forward(11_000)
    expect(chat.get_by_role("alert")).to_be_hidden()


def test_two_tabs_and_ending_the_chat_lose_no_reply(desk, chat):
    (other := chat.context.new_page()).goto("/chat")
    say(chat, "I want to talk to a person", ANN)
    say(other, "It is about my pen")
    expect(other.locator("#lines .customer")).to_have_count(2)
    press(other, "End chat")
    expect(other.get_by_role("dialog")).to_contain_text("will not be emailed")
    other.get_by_role("dialog").get_by_role("button", name="End chat").click()
    expect(other.locator("#lines .line")).to_have_count(0)
    [ticket] = desk.queue.page().items
    desk.queue.reply(ticket.id, "Which **pen**? <img src=x>", "Sam")
    expect(other.locator(".staff .bubble")).to_have_text("Which pen? <img src=x>")


def test_a_bad_token_falls_back_to_a_guest_chat(chat):
    chat.goto("/chat#token=expired")
    expect(chat.get_by_role("status")).to_contain_text("chatting as a guest")
    say(chat, GIFT_CARDS, ANN)
    expect(chat.locator("#lines .agent")).to_contain_text("digital gift cards")


def test_on_a_site_that_is_not_listed_the_widget_says_why_and_shows_no_frame(chromium, url, shop, tmp_path):
    (tmp_path / "index.html").write_text(f'<!doctype html><script src="{url}/chat/widget.js"></script>')
    with chromium.new_context() as context:
        (page := context.new_page()).goto(shop)
        with page.expect_console_message(lambda line: f'Add "{shop}" to chat_sites' in line.text):
            press(page, "Chat with support")
        expect(page.get_by_role("alert")).to_be_visible()
        expect(page.locator("iframe")).to_be_hidden()


def test_an_admin_rewords_a_notice_with_a_preview(staff, ask):
    staff.goto("/console/voice")
    staff.get_by_label("Signature").fill("The Quill team")
    staff.locator("[name='notice:greeting']").fill("Ahoy from {compny}!")
    expect(staff.get_by_role("alert")).to_contain_text("has no {compny}")
    staff.locator("[name='notice:greeting']").fill("Ahoy from {company}!")
    staff.get_by_label("Company", exact=True).fill("Quill")
    expect(staff.get_by_label("Preview")).to_contain_text("Ahoy from Quill!")
    staff.get_by_role("button", name="Save").first.click()
    expect(staff.get_by_text("Saved.")).to_be_visible()
    assert ask("Hello").message == "Ahoy from Quill!"
    assert ask(GIFT_CARDS, channel="email").message.endswith("The Quill team")
