import jwt
import pytest
from pydantic import ValidationError

from tests.console.helpers import ANSWER, GIFT_CARDS, SECRET, UNKNOWN, Browser, add_member
from tests.helpers import ANN
from tierone import Settings
from tierone.domain.conversation.inquiry import Interaction
from tierone.domain.records.customers import Profile
from tierone.domain.records.tickets import Resolution
from tierone.server.app import create_app


class Visitor:
    def __init__(self, browser, token=None):
        token = token or browser.post("/chat/conversations", json={"email": ANN}).json()["token"]
        self.browser, self.headers = browser, {"Authorization": f"Bearer {token}"}

    def say(self, text, **fields):
        return self.browser.post("/chat/messages", json={"text": text, **fields}, headers=self.headers)

    def read(self):
        return self.browser.get("/chat/messages", headers=self.headers)

    def rate(self, line, satisfaction):
        body = {"message_id": line["id"], "satisfaction": satisfaction}
        return self.browser.post("/chat/feedback", json=body, headers=self.headers)

    @property
    def lines(self):
        return self.read().json()["items"]


@pytest.fixture
def browser(new_browser):
    return new_browser()


@pytest.fixture
def signed(clock):
    def signed(secret=SECRET, algorithm="HS256", **changes):
        claims = {"email": "Ann@Example.com", "exp": clock().timestamp() + 3600} | changes
        return jwt.encode({name: value for name, value in claims.items() if value}, secret, algorithm)

    return signed


def test_an_answer_has_its_source_and_takes_feedback_from_its_own_visitor(desk, browser):
    visitor = Visitor(browser)
    _, answer = visitor.say("How long is the warranty?").json()["items"]
    assert answer["sources"] == [{"title": "Warranty and repairs", "url": "https://help.quillfeather.example/warranty"}]
    assert answer["feedback"] == "wanted"
    assert Visitor(browser).rate(answer, "dissatisfied").status_code == 404
    assert visitor.rate(answer, "satisfied").json()["items"][1]["feedback"] == "satisfied"
    assert desk.report().resolutions.confirmed == 1


def test_a_visitor_sees_no_draft_note_or_confidence(desk, browser, signed):
    add_member(desk, "Sam")
    desk.customers.put(ANN, Profile(vip=True))
    visitor = Visitor(browser, signed())
    assert visitor.say(GIFT_CARDS).json()["with_staff"]
    [ticket] = desk.queue.page().items
    desk.queue.add_note(ticket.id, "A private remark", "Sam")
    desk.queue.resolve(ticket.id, Resolution(response="Yes, we do."), "Sam")
    _, notice, reply = visitor.lines
    assert (notice["sources"], notice["feedback"]) == ([], None)
    assert (reply["author"], reply["text"], reply["feedback"]) == ("Sam", "Yes, we do.", "wanted")
    assert set(reply) == {
        "id",
        "role",
        "author",
        "text",
        "sent_at",
        "sources",
        "feedback",
        "html",
        "choices",
        "commented",
    }
    assert "$25" in ticket.draft.text
    assert not any(words in visitor.read().text for words in ("$25", "private", "VIP", "confidence"))


def test_typing_an_address_opens_nothing(browser, ask, signed):
    ask(GIFT_CARDS)
    ask("How long is the warranty?", channel="email")
    guessable = ask(UNKNOWN, verified=False, conversation_id="1").conversation_id
    Visitor(browser).say("Is there a Linux app?")
    assert Visitor(browser).lines == []
    assert Visitor(browser, guessable).read().status_code == 401
    theirs = Visitor(browser, signed(conversation_id=guessable)).lines
    assert [line["text"] for line in theirs if line["role"] == "customer"] == [GIFT_CARDS]


def test_a_signature_must_be_the_sites_and_in_date(browser, signed, clock):
    now = clock().timestamp()
    causes = {
        signed(exp=now - 1): "expired",
        signed(exp=now * 1000): "in seconds",
        signed(exp="tomorrow"): "in seconds",
        signed(exp=None): "`exp`",
        signed(email="not an address"): "`email`",
        signed("another secret of the very same length"): "HS256",
        signed(None, "none"): "HS256",
    }
    for token, cause in causes.items():
        answer = Visitor(browser, token).say(GIFT_CARDS)
        assert (answer.status_code, cause in answer.json()["detail"]) == (401, True), cause


def test_a_linked_visitor_goes_on_and_sees_nothing_from_before(desk, browser, ask, clock):
    ask(GIFT_CARDS)
    clock.advance(hours=1)
    (visitor := Visitor(browser)).say(UNKNOWN)
    [ticket] = desk.queue.page().items
    desk.customers.link(ticket.conversation_id, ANN)
    desk.queue.reply(ticket.id, "Hello Ann.", "Sam")
    assert [line["text"] for line in visitor.lines[::2]] == [UNKNOWN, "Hello Ann."]
    desk.erasure.erase(ANN)
    assert visitor.lines == []


def test_a_person_is_asked_for_on_the_issue_in_hand_and_a_retry_sends_nothing_new(desk, browser):
    (visitor := Visitor(browser)).say(GIFT_CARDS)
    for _ in range(2):
        assert len(visitor.say("Not what I need", person=True, id="second").json()["items"]) == 4
    [ticket] = desk.queue.page().items
    assert (ticket.reasons[0], ticket.inquiry, desk.report().issues) == ("asked_for_human", GIFT_CARDS, 1)


def test_the_limits_are_stated_and_only_listed_sites_may_embed(open_desk, signed):
    desk = open_desk(chat_messages_per_minute=2, chat_sites=["https://Shop.example/"])
    with Browser(create_app(desk)) as browser:
        visitor = Visitor(browser)
        assert "4000 characters" in visitor.say("x" * 4001).text
        assert [visitor.say("Hello").status_code for _ in range(2)] == [200, 200]
        refused = visitor.say("Hello")
        assert (refused.status_code, len(visitor.lines)) == (429, 4)
        assert f"try again in {refused.headers['retry-after']} seconds" in refused.text
        starts = [browser.post("/chat/conversations", json={"email": ANN}).status_code for _ in range(6)]
        assert starts == [200] * 5 + [429]
        assert "chat_secret" in Visitor(browser, signed()).read().text
        assert browser.get("/chat").headers["content-security-policy"].endswith("ancestors 'self' https://shop.example")
        assert browser.get("/console").headers["content-security-policy"].endswith("ancestors 'none'")


@pytest.mark.parametrize("site", ["shop.example", "*", "https://shop.example/help", "https://a.example; script-src *"])
def test_a_site_is_an_origin_and_nothing_more(site):
    with pytest.raises(ValidationError, match="with no path"):
        Settings(chat_sites=[site])


def test_the_button_for_a_person_keeps_the_priority_and_makes_one_ticket(desk, browser, clock):
    (visitor := Visitor(browser)).say("Somebody else has got into my account", person=True)
    clock.advance(minutes=45)
    visitor.say("I'd like to talk to a person.", person=True)
    [ticket] = desk.queue.page().items
    assert (ticket.priority, ticket.reasons[:2]) == ("high", ["security", "asked_for_human"])


def test_staffs_records_stay_out_of_the_chat_and_their_reply_after_a_call_comes_in(desk, browser, signed):
    (visitor := Visitor(browser, signed())).say("My pen from order 5512 does not write.", person=True)
    for channel in ("chat", "phone"):
        desk.contacts.record(
            Interaction(email=ANN, channel=channel, text="Difficult caller, pen of order 5512 does not write.")
        )
    desk.queue.reply(desk.queue.page().items[0].id, "A new one is on its way.", "Sam")
    assert [line["role"] for line in visitor.lines] == ["customer", "agent", "staff"]


def test_the_name_of_a_key_is_not_shown(desk, browser, client):
    (visitor := Visitor(browser)).say("A person, please", person=True)
    client.post(f"/v1/tickets/{desk.queue.page().items[0].id}/reply", json={"response": "Hello."}).raise_for_status()
    assert (visitor.lines[-1]["role"], visitor.lines[-1]["author"]) == ("staff", None)


def test_a_rating_belongs_to_one_answer(desk, browser):
    visitor = Visitor(browser)
    first = visitor.say(GIFT_CARDS).json()["items"][-1]
    visitor.rate(first, "dissatisfied")
    visitor.say("I'd like to talk to a person.", person=True)
    desk.queue.resolve(desk.queue.page().items[0].id, Resolution(response=ANSWER), "Sam")
    assert [line["feedback"] for line in visitor.lines if line["feedback"]] == ["dissatisfied", "wanted"]
    assert len(desk.teaching.proposals().items) == 1


def test_asking_for_a_person_in_the_feedback_box_hands_over_the_answer_that_failed(desk, browser):
    visitor = Visitor(browser)
    failed = visitor.say(GIFT_CARDS).json()["items"][-1]
    visitor.say("Is there a Linux app?")
    body = {"message_id": failed["id"], "satisfaction": "dissatisfied", "comment": "Can I speak to a human please"}
    assert browser.post("/chat/feedback", json=body, headers=visitor.headers).json()["with_staff"]
    assert [ticket.inquiry for ticket in desk.queue.page().items] == [GIFT_CARDS]
