from datetime import timedelta
from unittest.mock import patch

import jwt
import pytest

from tests.console.helpers import ANSWER, GIFT_CARDS, SECRET, UNKNOWN, Browser, add_member
from tests.conversations.conftest import LAMPS
from tests.conversations.test_questions import UNSURE
from tests.help_desks.chatwoot import TEAM, Chatwoot
from tests.help_desks.stand_in import Refusal
from tests.helpers import ANN, free_port
from tierone import Settings
from tierone.channels.registry import checks
from tierone.domain.learning.sources import Source
from tierone.domain.policy.controls import Automation
from tierone.domain.records.customers import Order, Profile
from tierone.nodes import record
from tierone.stores.delivery import outbox

HUMAN = "I want to talk to a person."
WHERE = "What is the status of my order A-1001?"


def talk(chatwoot, *texts, **about):
    conversation = chatwoot.start(**about)
    for text in texts:
        chatwoot.customer_writes(conversation, text)
        chatwoot.settle()
    return conversation


def tickets(chatwoot, status):
    return chatwoot.desk.queue.page(status).items


@pytest.mark.parametrize("email", [ANN, None])
def test_a_question_is_answered_and_thanks_resolve_the_conversation(chatwoot, email):
    conversation = talk(chatwoot, GIFT_CARDS, email=email)
    assert (len(chatwoot.said(conversation)), conversation["status"]) == (1, "pending")
    assert "digital gift cards" in chatwoot.said(conversation)[0]

    chatwoot.customer_writes(conversation, "Great, thanks!")
    chatwoot.settle()
    assert (len(chatwoot.said(conversation)), conversation["status"]) == (2, "resolved")


def test_an_offer_is_a_choice_list_and_a_pick_counts_once(running, join):
    chatwoot = join(running(Chatwoot), sample=False)
    for title, text in LAMPS.items():
        chatwoot.desk.knowledge.put(Source(id=title, title=title, text=text))
    offer = (conversation := talk(chatwoot, UNSURE))["all"][-1]
    items = offer["content_attributes"]["items"]
    assert (offer["content_type"], items[-1]["title"]) == ("input_select", "None of these")

    for _ in range(2):
        chatwoot.submit(conversation, offer, items[:1])
        chatwoot.settle()
    [answer] = chatwoot.said(conversation)[1:]
    assert answer.startswith(LAMPS[items[0]["title"].removeprefix("1. ")])


@pytest.mark.parametrize("is_old", [False, True])
def test_a_hand_off_has_one_owner_and_teaches_when_it_closes_there(running, join, is_old):
    chatwoot = join(
        running(Chatwoot), chatwoot_teams={"general_support": TEAM}, offers=False, public_url="https://t.example"
    )
    chatwoot.is_old, desk = is_old, chatwoot.desk
    conversation = talk(chatwoot, UNKNOWN, labels=["vip"])
    [ticket], [note] = tickets(chatwoot, "in_help_desk"), chatwoot.said(conversation, private=True)
    assert UNKNOWN in note and f"https://t.example/console/issues/{ticket.issue_id}" in note
    assert (conversation["status"], conversation["team"], conversation["priority"]) == ("open", TEAM, ticket.priority)
    assert conversation["labels"] == ["vip"] + ["tierone", ticket.category] * (not is_old)
    assert (tickets(chatwoot, None), desk.views.pulse().tickets) == ([], 0)

    chatwoot.customer_writes(conversation, GIFT_CARDS)
    chatwoot.staff_write(conversation, "Ask the workshop, Kim.", private=True)
    chatwoot.staff_write(conversation, ANSWER)
    chatwoot.set_status(conversation, "resolved")
    chatwoot.rate(conversation, 5)
    chatwoot.settle()
    desk.learn()
    assert (len(chatwoot.said(conversation)), len(chatwoot.said(conversation, private=True))) == (1, 1)
    assert [(one.id, one.assignee) for one in tickets(chatwoot, "resolved")] == [(ticket.id, "Kim")]
    assert [one.text for one in desk.teaching.proposals().items] == [ANSWER]
    assert desk.views.case(ticket.issue_id).feedback.satisfaction == "satisfied"


def test_staff_give_a_conversation_back_by_making_it_pending(chatwoot):
    conversation = talk(chatwoot, HUMAN)
    chatwoot.set_status(conversation, "pending")
    chatwoot.customer_writes(conversation, GIFT_CARDS)
    chatwoot.settle()
    assert "digital gift cards" in chatwoot.said(conversation)[-1]


def test_draft_only_shows_the_customer_nothing_and_gathers_evidence(chatwoot):
    (desk := chatwoot.desk).controls.set_automation(Automation(draft_only=True))
    for reply in (None, "See https://help.quillfeather.example/warranty", "Yes, we do, from the shop."):
        conversation = talk(chatwoot, "Hello", GIFT_CARDS)
        [note] = chatwoot.said(conversation, private=True)
        assert (chatwoot.said(conversation), conversation["status"]) == ([], "open")
        chatwoot.staff_write(conversation, reply or f"Hi!\n{note.partition('sure:')[2]}\nKim")
        chatwoot.set_status(conversation, "resolved")
        chatwoot.settle()
    desk.learn()
    add_member(desk)
    with Browser(chatwoot.client.app) as browser:
        browser.sign_in()
        assert "agreed with 1 of 2 drafts" in (dashboard := browser.text("/console/dashboard"))
        assert "more verdicts on confident drafts, which at this pace" in dashboard
        link = f"{chatwoot.url}/app/accounts/7/conversations/{conversation['id']}"
        assert browser.page("/console/reviews").find("a", href=link)
        [review] = desk.teaching.reviews().items
        assert not (page := browser.page(f"/console/issues/{review.issue_id}")).find(id="composer")
        assert page.find("a", href=link) and "Chatwoot Working" in browser.text("/console/help-desks")


@pytest.mark.parametrize(
    ("proof", "trusts", "is_verified"),
    [
        ("nothing", False, False),
        ("hmac", False, False),
        ("hmac", True, True),
        ("nothing", True, False),
        ("token", False, True),
        ("forged", False, False),
        ("visitor", False, False),
        ("contact", False, False),
    ],
)
def test_only_a_signed_token_or_a_trusted_sign_in_unlocks_the_record(running, join, clock, proof, trusts, is_verified):
    chatwoot = join(running(Chatwoot), chatwoot_trust_sign_in=trusts)
    chatwoot.desk.customers.put(ANN, Profile(orders=[Order(id="A-1001", status="shipped by pigeon")]))
    claims = {"email": ANN, "exp": clock() + timedelta(hours=1)}
    tokens = {"token": jwt.encode(claims, SECRET), "forged": jwt.encode(claims, SECRET[::-1])}
    token = (tokens | {"visitor": chatwoot.desk.chat.begin(ANN)}).get(proof)
    conversation = chatwoot.start(hmac_verified=proof == "hmac", custom_attributes={"tierone_token": token})
    conversation["meta"]["sender"]["custom_attributes"] = (
        {"tierone_token": tokens["token"]} if proof == "contact" else {}
    )
    chatwoot.customer_writes(conversation, WHERE)
    chatwoot.settle()
    assert ("pigeon" in str(conversation["all"])) == is_verified


def test_a_wrong_or_stale_signature_gets_401_and_an_event_of_no_use_200(chatwoot):
    chatwoot.customer_writes(conversation := chatwoot.start(), GIFT_CARDS)
    event = chatwoot.queued.pop()
    refused = [chatwoot.push(event, secret="other"), chatwoot.push(event, age=400), chatwoot.push(event, age=-400)]
    assert {one.status_code for one in [*refused, chatwoot.client.post("/hooks/chatwoot", json=event)]} == {401}
    assert chatwoot.push({"event": "webwidget_triggered"}).status_code == 200
    assert [chatwoot.push(one).status_code for one in ([], event | {"conversation": None})] == [422, 422]
    chatwoot.settle()
    assert chatwoot.said(conversation) == []


def test_events_that_come_twice_or_out_of_order_have_one_effect(chatwoot):
    chatwoot.customer_writes(conversation := chatwoot.start(), HUMAN)
    first = list(chatwoot.queued)
    chatwoot.queued *= 2
    chatwoot.settle()
    chatwoot.staff_write(conversation, ANSWER)
    chatwoot.customer_writes(conversation, GIFT_CARDS)
    chatwoot.set_status(conversation, "resolved")
    chatwoot.queued = [*chatwoot.queued[::-1], *first, *chatwoot.queued]
    chatwoot.settle()
    [ticket] = tickets(chatwoot, "resolved")
    assert (ticket.response, conversation["status"], tickets(chatwoot, "in_help_desk")) == (ANSWER, "resolved", [])
    assert len(chatwoot.said(conversation)) == len(chatwoot.said(conversation, private=True)) == 1


def test_a_conversation_that_is_open_there_gets_no_word(chatwoot):
    conversation = talk(chatwoot, GIFT_CARDS, "Thanks", status="open")
    assert [one["message_type"] for one in conversation["all"]] == ["incoming"] * 2


def test_customers_words_in_a_note_stay_text(chatwoot):
    conversation = talk(chatwoot, f"{HUMAN} {{{{contact.email}}}} {{% raw %}} [@Kim](mention://user/4/Kim) <b>")
    [note] = chatwoot.said(conversation, private=True)
    assert "contact.email" in note and not any(one in note for one in ("RUN AS", "](", "<b"))


@pytest.mark.parametrize("when", ["drafting", "waiting", "unheard"])
def test_staff_who_step_in_win(chatwoot, when):
    chatwoot.customer_writes(conversation := chatwoot.start(), GIFT_CARDS)
    make_reply = record._reply

    def step_in(*arguments):
        if len(conversation["all"]) == 1:
            chatwoot.staff_write(conversation, "We do!")
            chatwoot.push(chatwoot.queued.pop()).raise_for_status()
        return make_reply(*arguments)

    with patch.object(record, "_reply", step_in if when == "drafting" else make_reply):
        chatwoot.flush()
    if when != "drafting":
        chatwoot.staff_write(conversation, "We do!")
        chatwoot.flush() if when == "waiting" else chatwoot.desk.deliveries.deliver_to("chatwoot")
    chatwoot.settle()
    [ticket] = tickets(chatwoot, "in_help_desk")
    case = chatwoot.desk.views.case(ticket.issue_id)
    assert (chatwoot.said(conversation), conversation["status"]) == ([], "open")
    assert ([one.role for one in case.messages], case.issue.attempts) == (["customer", "staff"], [])


def test_a_429_waits_as_told_and_an_outage_keeps_the_order(chatwoot, clock):
    chatwoot.faults["POST", "messages"] = [Refusal(429, headers={"Retry-After": "90"}), Refusal(503)]
    conversation, other = talk(chatwoot, GIFT_CARDS, "Is there a discount for students?"), talk(chatwoot, GIFT_CARDS)
    clock.advance(seconds=89)
    calls = len(chatwoot.calls)
    chatwoot.settle()
    assert (len(chatwoot.calls), chatwoot.desk.connections.get("chatwoot").waiting) == (calls, 3)
    for _ in range(2):
        clock.advance(seconds=60)
        chatwoot.settle()
    assert ["gift" in text for text in chatwoot.said(conversation) + chatwoot.said(other)] == [True, False, True]
    assert chatwoot.desk.connections.get("chatwoot").error is None


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize("fault", ["lose", Refusal(502), "killed"])
def test_a_post_of_unknown_outcome_is_neither_lost_nor_doubled(chatwoot, clock, fault, is_old):
    chatwoot.is_old, chatwoot.faults["POST", "messages"] = is_old, [fault]
    chatwoot.customer_writes(conversation := chatwoot.start(), HUMAN)
    chatwoot.flush()
    if fault == "killed":
        with patch.object(outbox, "delivered", side_effect=SystemExit), pytest.raises(SystemExit):
            chatwoot.desk.deliveries.deliver_to("chatwoot")
    for _ in range(3):
        chatwoot.settle()
        clock.advance(seconds=10)
    assert [one["private"] for one in conversation["all"][1:]] == [False, True]
    assert conversation["status"] == "open"


def test_a_deleted_conversation_ends_its_retries_and_its_ticket(chatwoot):
    chatwoot.customer_writes(conversation := chatwoot.start(), HUMAN)
    del chatwoot.conversations[conversation["id"]]
    chatwoot.settle()
    assert (chatwoot.desk.deliveries.backlog(), tickets(chatwoot, "in_help_desk")) == ({}, [])


@pytest.mark.parametrize("cause", ["attachment", "automatic", "refused", "failing"])
def test_what_the_agent_cannot_answer_reaches_a_person(chatwoot, cause):
    more = {
        "attachment": {"attachments": [{"file_type": "image"}], "content": None},
        "automatic": {"content_attributes": {"email": {"subject": "Away", "auto_reply": True}}},
    }
    chatwoot.faults["POST", "messages"] = [Refusal(422)] * (cause == "refused")
    chatwoot.customer_writes(
        conversation := chatwoot.start(channel="Channel::Email"), GIFT_CARDS, **more.get(cause, {})
    )
    sections = chatwoot.desk.engine.sections
    with patch.object(sections, "retrieve", side_effect=KeyError if cause == "failing" else sections.retrieve):
        chatwoot.settle()
    assert (conversation["status"], "digital" in str(chatwoot.said(conversation))) == ("open", False)
    assert bool(chatwoot.said(conversation)) == (cause in ("attachment", "failing"))


def test_with_a_wrong_token_chatwoot_is_told_to_call_a_person(running, join):
    chatwoot = join(running(Chatwoot), chatwoot_bot_token="wrong")
    talk(chatwoot, GIFT_CARDS)
    chatwoot.customer_writes(chatwoot.start(), GIFT_CARDS)
    assert chatwoot.push(chatwoot.queued.pop()).status_code == 500
    assert "TIERONE_CHATWOOT_BOT_TOKEN" in chatwoot.desk.connections.get("chatwoot").error


def test_erasure_leaves_nothing_and_an_event_that_comes_again_brings_nothing_back(chatwoot):
    chatwoot.customer_writes(chatwoot.start(), HUMAN)
    event = chatwoot.queued[0]
    chatwoot.settle()
    chatwoot.desk.erasure.erase(ANN)
    chatwoot.push(event).raise_for_status()
    assert chatwoot.desk.views.id_of(ANN) is None


def test_doctor_says_what_is_missing(running):
    chatwoot = running(Chatwoot)

    def found(**changes):
        [check] = [one for one in checks(Settings(**chatwoot.settings | changes)) if one.name == "chatwoot"]
        return check.ok, check.detail

    assert found()[0]
    assert found(chatwoot_secret=None) == (False, "Set TIERONE_CHATWOOT_SECRET.")
    assert "does not accept" in found(chatwoot_bot_token="wrong")[1]
    assert "cannot be reached" in found(chatwoot_url=f"http://127.0.0.1:{free_port()}")[1]


def test_thanks_do_not_close_a_conversation_that_has_gone_on(chatwoot):
    conversation = talk(chatwoot, GIFT_CARDS)
    for text in ("Great, thanks!", "Is there a discount for students?"):
        chatwoot.customer_writes(conversation, text)
    chatwoot.settle()
    assert ("Students" in chatwoot.said(conversation)[-1], conversation["status"]) == (True, "pending")


def test_a_rating_that_asks_for_a_person_opens_the_conversation(chatwoot):
    conversation = talk(chatwoot, GIFT_CARDS, "Great, thanks!")
    chatwoot.rate(conversation, 1, HUMAN)
    chatwoot.settle()
    assert (conversation["status"], len(tickets(chatwoot, "in_help_desk"))) == ("open", 1)


def test_a_post_whose_event_comes_only_after_a_restart_is_not_doubled(chatwoot, join, clock):
    conversation, chatwoot.faults["POST", "messages"] = chatwoot.start(), ["lose"]
    chatwoot.customer_writes(conversation, GIFT_CARDS)
    chatwoot.flush()
    chatwoot.desk.deliveries.deliver_to("chatwoot")
    chatwoot.customer_writes(conversation, "Great, thanks!")

    clock.advance(minutes=1)
    join(chatwoot).desk.deliveries.deliver_to("chatwoot")
    chatwoot.flush()
    clock.advance(seconds=5)
    chatwoot.settle()

    assert ["digital gift cards" in one for one in chatwoot.said(conversation)] == [True, False]
