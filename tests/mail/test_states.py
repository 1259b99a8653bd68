"""What became of each reply, and what follows for its ticket."""

import pytest

from tests.helpers import ANN
from tests.mail.helpers import BOB, HUMAN, bounce, mail, text_of

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")]

ANSWER = "We have sent you a new pen."


@pytest.fixture
def office(open_office, sending):
    return open_office(**sending)


@pytest.fixture
def reply(office):
    reply = office.receive(mail(HUMAN, subject="Pen"))
    office.deliver()
    office.reply(reply["ticket_id"], ANSWER, "resolve")
    return reply


def standing(office, reply):
    answer = office.get(f"customers/{ANN}")["messages"][-1]["id"]
    return office.get(f"tickets/{reply['ticket_id']}")["status"], office.get(f"issues/{reply['issue_id']}/mail")[
        "states"
    ][answer]


def test_a_bounce_reopens_a_resolved_ticket_and_the_same_words_can_be_sent_again(office, smtp, reply):
    assert standing(office, reply) == ("resolved", "queued")
    office.deliver()
    assert standing(office, reply) == ("resolved", "sent")
    office.receive(bounce(smtp.mails[1]))
    assert standing(office, reply) == ("assigned", "bounced")
    assert office.get(f"customers/{ANN}")["issues"][0]["status"] == "with_staff"
    assert "Mailbox is full" in office.items(f"tickets/{reply['ticket_id']}/notes")[0]["text"]
    office.reply(reply["ticket_id"], ANSWER, "resolve")
    office.deliver()
    assert (standing(office, reply), [text_of(one) for one in smtp.mails].count(ANSWER)) == (("resolved", "sent"), 2)


def test_a_refusal_reopens_it_once(office, smtp, reply):
    smtp.refusals[ANN] = "550 5.1.1 Unknown"
    office.deliver()
    assert standing(office, reply) == ("assigned", "refused")
    office.reply(reply["ticket_id"], None, "resolve")
    office.client.delete(f"/v1/deliveries/{office.items('deliveries')[0]['id']}").raise_for_status()
    assert standing(office, reply) == ("resolved", "dropped")


def test_dropping_a_mail_that_was_still_being_tried_reopens_it(office, smtp, reply):
    smtp.stop()
    office.deliver()
    assert standing(office, reply) == ("resolved", "retrying")
    office.client.delete(f"/v1/deliveries/{office.items('deliveries')[0]['id']}").raise_for_status()
    assert standing(office, reply) == ("assigned", "dropped")


def test_gmails_daily_limit_passes(office, smtp, reply, clock):
    smtp.refusals[ANN] = "550 5.4.5 Daily user sending limit exceeded."
    office.deliver()
    assert standing(office, reply) == ("resolved", "retrying")
    smtp.refusals.clear()
    clock.advance(hours=24)
    office.deliver()
    assert standing(office, reply) == ("resolved", "sent")


@pytest.mark.parametrize("fault", ["outage", "greylisting"])
def test_replies_that_were_held_up_leave_in_order(office, smtp, clock, fault):
    tickets = [office.receive(mail(HUMAN, sender))["ticket_id"] for sender in (ANN, BOB if fault == "outage" else ANN)]
    office.deliver()
    before, written = len(smtp.mails), [f"Reply {number}." for number in range(6)]
    smtp.stop() if fault == "outage" else smtp.refusals.update({ANN: "451 Greylisted"})
    for number, words in enumerate(written[:-1]):
        office.reply(tickets[number % 2], words)
        for _ in range(3):
            office.deliver()
            clock.advance(seconds=7)
    smtp.start() if fault == "outage" else smtp.refusals.clear()
    office.reply(tickets[0], written[-1])
    for _ in range(4):
        office.deliver()
        clock.advance(minutes=5)
    assert [text_of(one) for one in smtp.mails[before:]] == written
