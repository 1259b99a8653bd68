from datetime import timedelta

import jwt
import pytest

from tests.console.helpers import ANSWER, GIFT_CARDS, SECRET, UNKNOWN
from tests.help_desks.stand_in import Refusal
from tests.help_desks.zendesk import ANN, GROUP, KIM, TOKEN_FIELD, US, Zendesk
from tierone import Settings
from tierone.channels.registry import checks, jobs
from tierone.domain.policy.controls import Automation
from tierone.domain.records.customers import Order, Profile

HUMAN = "I want to talk to a person."


def ask(zendesk, text, **more):
    ticket = zendesk.start(text, subject=text, **more)
    zendesk.settle()
    return ticket


@pytest.mark.parametrize(("has_required_field", "status"), [(False, "solved"), (True, "pending")])
def test_a_ticket_is_answered_once_and_thanks_solve_it(zendesk, has_required_field, status):
    zendesk.has_required_field, ticket = has_required_field, ask(zendesk, GIFT_CARDS)
    [answer] = zendesk.said(ticket)
    assert "digital gift cards" in answer and answer.startswith("<p>Hi Ann,</p>")
    assert (ticket["status"], ticket["tags"]) == ("pending", ["vip", "tierone"])

    zendesk.write(ticket, ANN, "Great, thanks!")
    zendesk.settle()
    assert (len(zendesk.said(ticket)), ticket["status"]) == (2, status)


@pytest.mark.parametrize("group", [GROUP, 99])
def test_a_hand_off_is_routed_and_teaches_when_it_is_solved(running, join, group):
    zendesk = join(running(Zendesk), zendesk_groups={"general_support": group})
    desk, ticket = zendesk.desk, ask(zendesk, UNKNOWN, priority="high")
    assert (len(zendesk.said(ticket)), len(zendesk.said(ticket, private=True)), desk.queue.page().items) == (1, 1, [])
    assert (ticket["priority"], ticket.get("group_id")) == ("high", GROUP if group == GROUP else None)

    zendesk.write(ticket, ANN, GIFT_CARDS)
    zendesk.write(ticket, KIM, ANSWER)
    zendesk.change(ticket, status="solved")
    zendesk.settle()
    zendesk.change(ticket, satisfaction_rating={"score": "good"})
    zendesk.settle()
    desk.learn()
    [ours] = desk.queue.page("resolved").items
    assert (len(zendesk.said(ticket)), [one.text for one in desk.teaching.proposals().items]) == (1, [ANSWER])
    assert desk.views.case(ours.issue_id).feedback.satisfaction == "satisfied"


def test_draft_only_posts_only_a_note_and_a_link_by_staff_is_a_verdict(zendesk):
    (desk := zendesk.desk).controls.set_automation(Automation(draft_only=True))
    ticket = ask(zendesk, GIFT_CARDS, assignee_id=KIM)
    assert (zendesk.said(ticket), ticket["tags"]) == ([], ["vip"])
    assert "digital gift cards" in zendesk.said(ticket, private=True)[0]

    zendesk.write(ticket, KIM, "Here", html_body='<a href="https://help.quillfeather.example/warranty">Here</a>')
    zendesk.change(ticket, status="solved")
    zendesk.settle()
    assert desk.connections.agreement(30, desk.controls.budget()).differed == 1


@pytest.mark.parametrize("author", [KIM, US])
def test_it_never_writes_over_staff(zendesk, author):
    ticket = zendesk.start(GIFT_CARDS)
    zendesk.faults["PUT", str(ticket["id"])] = [lambda: zendesk.write(ticket, author, "We do!")]
    zendesk.settle()
    zendesk.write(ticket, ANN, "Is there a discount for students?")
    zendesk.settle()
    assert zendesk.said(ticket) == zendesk.said(ticket, private=True) == []


def test_polling_finds_what_lost_webhooks_were_about_and_leaves_the_backlog(zendesk, clock):
    old, [poll] = zendesk.start(GIFT_CARDS), jobs(zendesk.desk)
    clock.advance(hours=1)
    poll.work()
    zendesk.change(old, priority="low")
    new, chat = [zendesk.start(GIFT_CARDS) for _ in range(4)], zendesk.start(GIFT_CARDS, from_messaging_channel=True)
    for _ in range(2):
        zendesk.queued.clear()
        poll.work()
        zendesk.settle()
    assert [len(zendesk.said(one)) for one in [old, *new, chat]] == [0, 1, 1, 1, 1, 0]


@pytest.mark.parametrize("fault", ["lose", Refusal(500), Refusal(429, headers={"Retry-After": "20"}), Refusal(401)])
def test_a_failed_update_is_neither_lost_nor_doubled(zendesk, clock, fault):
    ticket = zendesk.start(HUMAN)
    zendesk.faults["PUT", str(ticket["id"])] = [fault, None, fault]
    for _ in range(3):
        zendesk.settle()
        clock.advance(hours=1)
    assert [one["public"] for one in zendesk.comments[ticket["id"]][1:]] == [True, False]
    assert (ticket["status"], zendesk.desk.connections.get("zendesk").error) == ("open", None)


@pytest.mark.parametrize("end", ["closed", "deleted"])
def test_a_closed_or_deleted_ticket_ends_its_retries(zendesk, clock, end):
    ticket = zendesk.start(HUMAN)
    zendesk.faults["PUT", str(ticket["id"])] = [Refusal(503)]
    zendesk.faults["GET", f"tickets/{ticket['id']}"] = [None, *[Refusal(503)] * 3]
    zendesk.settle()
    zendesk.faults.clear()
    zendesk.change(ticket, status="closed") if end == "closed" else zendesk.tickets.clear()
    clock.advance(hours=1)
    zendesk.settle()
    assert (zendesk.desk.deliveries.backlog(), zendesk.said(ticket)) == ({}, [])
    assert len(zendesk.desk.queue.page("resolved").items) == 1


def test_a_wrong_or_stale_signature_gets_401(zendesk):
    event = {"type": "zen:event-type:ticket.comment_added", "id": "an-event", "detail": {"id": "100"}}
    answers = [zendesk.push(event, secret="other"), zendesk.push(event, age=400), zendesk.push({"id": "../users"})]
    assert [one.status_code for one in [*answers, zendesk.push(event)]] == [401, 401, 422, 200]


def test_customers_words_stay_text_and_hidden_ones_are_not_read(zendesk):
    text = f"{HUMAN} {{{{ticket.requester.email}}}} &lt;script&gt;"
    ticket = ask(zendesk, HUMAN, comment={"html_body": f'<p>{text}</p><p style="display:none">sesame</p>'})
    [note] = zendesk.said(ticket, private=True)
    assert "ticket.requester.email" in note and not any(one in note for one in ("RUN AS", "<script", "sesame"))


@pytest.mark.parametrize("comment", [{"attachments": [{"inline": False}]}, {"metadata": {"flags": [4]}}])
def test_an_attachment_and_automatic_mail_go_to_staff(zendesk, comment):
    ticket = ask(zendesk, GIFT_CARDS, comment=comment)
    assert (len(zendesk.said(ticket)), len(zendesk.said(ticket, private=True))) == ("attachments" in comment, 1)


@pytest.mark.parametrize(
    ("trusts", "signed_for", "flags", "is_verified"),
    [
        (False, None, [], False),
        (True, None, [], True),
        (True, None, [14], False),
        (False, "ann@example.com", [], True),
        (False, "bob@example.com", [], False),
    ],
)
def test_who_is_verified(running, join, clock, trusts, signed_for, flags, is_verified):
    zendesk = join(running(Zendesk), zendesk_trust_sign_in=trusts, zendesk_token_field=TOKEN_FIELD)
    for email in ("ann@example.com", "bob@example.com"):
        zendesk.desk.customers.put(email, Profile(orders=[Order(id="A-1001", status="shipped by pigeon")]))
    token = signed_for and jwt.encode({"email": signed_for, "exp": clock() + timedelta(hours=1)}, SECRET)
    about = {"custom_fields": [{"id": TOKEN_FIELD, "value": token}], "comment": {"metadata": {"flags": flags}}}
    ticket = ask(zendesk, "What is the status of my order A-1001?", **about)
    assert ("pigeon" in str(zendesk.comments[ticket["id"]])) == is_verified


def test_doctor_says_what_is_missing(running, clock):
    zendesk = running(Zendesk)

    def found(**changes):
        [check] = [one for one in checks(Settings(**zendesk.settings | changes)) if one.name == "zendesk"]
        return check.ok, check.detail

    assert found()[0]
    assert found(zendesk_client_id=None) == (False, "Set TIERONE_ZENDESK_CLIENT_ID.")
    assert "confidential" in found(zendesk_client_secret="wrong")[1]
    zendesk.faults["GET", "=1"] = [Refusal(403)]
    assert "scopes" in found()[1]


def test_a_ticket_that_staff_solved_before_it_was_read_stays_solved(zendesk):
    zendesk.write(ticket := zendesk.start(HUMAN), KIM, ANSWER)
    zendesk.change(ticket, status="solved")
    zendesk.settle()
    assert (ticket["status"], [call for call in zendesk.calls if call[0] == "PUT"]) == ("solved", [])
