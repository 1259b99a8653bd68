from datetime import UTC, datetime
from email import message_from_bytes
from email.policy import default

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.helpers import ANN, ask_through
from tests.mail.helpers import BOB, EASY, HUMAN, SUPPORT, bounce, mail, text_of
from tierone.channels.mail.compose import as_html, compose
from tierone.channels.mail.parsing.mime import clean
from tierone.domain.records.customers import customer_id
from tierone.domain.records.mail import Outgoing

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")]

ANSWER = "We have sent you a new pen."


@pytest.fixture
def office(open_office, sending):
    return open_office(**sending, company="Quillfeather")


def answered_ticket(office, **how):
    """Its id, once the acknowledgement and staff's answer have been sent."""
    reply = office.receive(mail(HUMAN, subject="Pen", **how))
    office.reply(reply["ticket_id"], ANSWER)
    office.deliver()
    return reply


def test_a_reply_is_sent_in_the_customers_thread_and_only_to_the_from_address(office, smtp):
    long_id = f"<{'x' * 120}@example.com>"
    reply = office.receive(
        mail(subject="RE: Größe", answering="<0@example.com>", Message_ID=long_id, Reply_To=BOB, Cc=BOB)
    )
    office.deliver()
    [sent] = smtp.mails
    assert (smtp.recipients, sent["From"], sent["Subject"]) == ([ANN], f"Quillfeather <{SUPPORT}>", "Re: Größe")
    raw = dict(sent.raw_items())
    assert (raw["In-Reply-To"], raw["References"].split()) == (long_id, ["<0@example.com>", long_id])
    assert (sent["Auto-Submitted"], sent["X-Auto-Response-Suppress"]) == ("auto-replied", "All")
    assert text_of(sent) == reply["message"]
    assert "Forgot password" in sent.get_body(["html"]).get_content()


@pytest.mark.parametrize("verified", [True, False])
def test_an_answer_to_staffs_mail_joins_the_ticket(office, smtp, clock, verified):
    first = answered_ticket(office, verified=verified)
    assert (text_of(smtp.mails[1]), smtp.mails[1]["Auto-Submitted"]) == (ANSWER, None)
    clock.advance(days=2)
    again = office.receive(mail("It has not come.", verified=verified, answering=smtp.mails[1]["Message-ID"]))
    assert (again["ticket_id"], again["message"]) == (first["ticket_id"], "")
    other = office.receive(mail("It has not come.", BOB, verified=verified, answering=smtp.mails[1]["Message-ID"]))
    assert other["issue_id"] != first["issue_id"]


def test_case_17_staff_who_send_twice_send_one_mail(office, open_office, sending, smtp):
    ticket_id = answered_ticket(office)["ticket_id"]
    office.reply(ticket_id, ANSWER)
    office = open_office(**sending)
    office.reply(ticket_id, ANSWER)
    office.reply(ticket_id, ANSWER, "resolve")
    office.deliver()
    assert [text_of(one) for one in smtp.mails].count(ANSWER) == 1


@pytest.mark.parametrize("headers", [{"Auto_Submitted": "auto-replied"}, {}])
def test_case_23_staffs_absence_notice_never_reaches_the_customer(office, smtp, headers):
    answered_ticket(office)
    before = office.get(f"customers/{ANN}")
    office.receive(mail("I am on leave.", "sam@quillfeather.example", answering=smtp.mails[1]["Message-ID"], **headers))
    office.deliver()
    assert (smtp.recipients.count(ANN), office.get(f"customers/{ANN}")) == (2, before)


def test_nothing_is_lost_while_the_server_is_down(office, smtp, clock):
    smtp.stop()
    for sender in (ANN, BOB):
        office.receive(mail(sender=sender))
    office.deliver()
    [waiting] = office.items("deliveries")
    assert (waiting["to"], "cannot be sent" in waiting["error"], bool(waiting["next_try_at"])) == (ANN, True, True)
    smtp.start()
    clock.advance(seconds=5)
    office.deliver()
    assert (smtp.recipients, office.items("deliveries")) == ([ANN, BOB], [])


def test_a_mail_that_is_put_off_holds_up_no_other(office, smtp, clock):
    smtp.refusals[ANN] = "451 Greylisted"
    for sender in (ANN, BOB):
        office.receive(mail(sender=sender))
        office.deliver()
    smtp.refusals.clear()
    clock.advance(seconds=5)
    office.deliver()
    assert smtp.recipients == [BOB, ANN]


def test_a_refused_mail_shows_on_its_ticket_until_staff_retry_or_drop_it(office, smtp):
    smtp.refusals[ANN] = f"550 <{ANN}> is unknown"
    reply = answered_ticket(office)
    first, second = office.get(f"issues/{reply['issue_id']}/mail")["undelivered"]
    assert ("550" in second["error"], "is unknown" in second["error"], second["next_try_at"]) == (True, True, None)
    assert office.get(f"tickets/{reply['ticket_id']}")["status"] == "assigned"
    smtp.refusals.clear()
    office.client.delete(f"/v1/deliveries/{first['id']}").raise_for_status()
    office.client.post(f"/v1/deliveries/{second['id']}/retry").raise_for_status()
    office.deliver()
    assert ([text_of(one) for one in smtp.mails], office.items("deliveries")) == ([ANSWER], [])


def test_a_bounce_shows_on_its_ticket_and_calls_staff_back(office, smtp):
    reply = answered_ticket(office)
    assert office.get(f"tickets/{reply['ticket_id']}")["status"] == "waiting"
    assert office.receive(bounce(smtp.mails[1]))["type"] == "ignored"
    [held] = office.get(f"issues/{reply['issue_id']}/mail")["held"]
    assert (held["held"], "552 Mailbox is full" in held["reason"]) == ("bounce", True)
    assert office.get(f"tickets/{reply['ticket_id']}")["status"] == "assigned"


def test_nothing_is_sent_to_or_kept_of_an_erased_customer(office, smtp, storage):
    ticket_id = answered_ticket(office)["ticket_id"]
    smtp.refusals[ANN] = f"550 <{ANN}> is unknown"
    office.reply(ticket_id, "Refused.")
    office.deliver()
    smtp.refusals.clear()
    office.reply(ticket_id, "Queued.")
    office.client.delete(f"/v1/customers/{ANN}").raise_for_status()
    office.receive(bounce(smtp.mails[1]))
    office.deliver()
    assert (len(smtp.mails), office.items("deliveries"), office.items("mail/held")) == (2, [], [])
    assert not any(ANN.encode() in file.read_bytes() for file in storage["home"].rglob("*") if file.is_file())


def test_a_chat_customer_is_mailed_only_once_they_have_left(office, smtp, clock):
    ticket_id = ask_through(office.desk)(HUMAN).ticket_id
    for response, stays in (("Read in the chat.", True), (ANSWER, False)):
        office.desk.chat.seen(customer_id(ANN))
        clock.advance(seconds=1)
        office.reply(ticket_id, response)
        office.deliver()
        assert smtp.mails == []
        clock.advance(seconds=15)
        if stays:
            office.desk.chat.seen(customer_id(ANN))
        clock.advance(minutes=3)
        office.deliver()
    assert [(one["To"], one["Subject"], text_of(one)) for one in smtp.mails] == [(ANN, f"Re: {HUMAN}", ANSWER)]
    answer = office.receive(mail("Which colour is it?", answering=smtp.mails[0]["Message-ID"]))
    assert answer["ticket_id"] == ticket_id


def test_no_mail_goes_to_an_unverified_visitor_or_repeats_an_answer_given_through_the_api(office, smtp):
    ask = ask_through(office.desk)
    office.reply(ask(HUMAN, verified=False).ticket_id, ANSWER)
    ask(EASY, channel="email")
    office.deliver()
    assert (smtp.mails, office.desk.deliveries.backlog()) == ([], {})


def test_an_address_beyond_ascii_is_answered(office, smtp):
    for sender in ("ann@bücher.example", "zoë@example.com"):
        office.receive(f"From: {sender}\n\n{EASY}".encode())
    office.deliver()
    assert smtp.recipients == ["ann@xn--bcher-kva.example", "zoë@example.com"]


@given(st.text().map(clean))
@example(f"Hi\r\nBcc: {BOB}")
@example(f"=?utf-8?q?Hi=0D=0ABcc:_{BOB}?=")
@example(f"é\u2028Bcc: {BOB}")
def test_no_subject_or_name_adds_a_header(text):
    reply = Outgoing(ANN, text, "Hello", "<1@example.com>", [], False, datetime.now(UTC))
    sent = message_from_bytes(compose(reply, SUPPORT, text).as_bytes(), policy=default)
    assert sent.keys() == ["From", "To", "Subject", "Date", "Message-ID", "MIME-Version", "Content-Type"]
    assert text_of(sent) == "Hello"


def test_words_stay_text_in_the_html():
    html = as_html('<b>Hi</b>\nSee https://example.com/a?b=1&c=2.\n\nhttps://example.com/"onclick="x')
    assert "&lt;b&gt;Hi&lt;/b&gt;<br>" in html
    assert '<a href="https://example.com/a?b=1&amp;c=2">' in html
    assert "</a>&quot;onclick=&quot;x" in html
