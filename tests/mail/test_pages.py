import re

import pytest

from tests.console.helpers import Browser, add_member
from tests.helpers import ANN, free_port
from tests.mail.helpers import HUMAN, SUPPORT, bounce, mail
from tierone.channels.mail.outgoing import MailOut

MARKUP = "<script>alert(1)</script>"


@pytest.fixture
def office(open_office):
    """Its SMTP server is down."""
    return open_office(mail_address=SUPPORT, smtp_url=f"smtp+plain://127.0.0.1:{free_port()}", mail_trust_senders=True)


def signed_in(office, role):
    add_member(office.desk, role, role)
    (browser := Browser(office.client.app)).sign_in(role).raise_for_status()
    return browser


def test_staff_read_and_release_held_mail(office):
    office.receive(mail(f"{HUMAN} {MARKUP}", subject=MARKUP, Precedence="bulk"))
    office.receive(b"\x00")
    agent = signed_in(office, "agent")
    page = agent.page("/console/mail").main
    assert (len(page("article")), page.script, page.get_text().count(MARKUP)) == (2, None, 2)
    [listed] = agent.page("/console/mail?kind=list")("article")
    agent.do(listed.form["action"])
    assert [one["email"] for one in office.items("tickets")] == [ANN]
    assert "Nothing is held" in agent.text("/console/mail?kind=list")


def test_a_ticket_shows_attachments_bounces_and_what_was_not_delivered(office):
    reply = office.receive(mail(HUMAN, attach={"receipt.pdf": b"%PDF"}))
    office.deliver()
    sent_id = office.get(f"customers/{ANN}")["messages"][-1]["id"]
    office.receive(bounce(f"Message-ID: {MailOut(office.desk).prepare(sent_id).header_id}"))
    agent, path = signed_in(office, "agent"), f"/console/issues/{reply['issue_id']}"
    assert re.search("Still trying.*Mailbox is full", agent.text(path))
    assert agent.get(agent.page(path).find("a", string="receipt.pdf")["href"]).content == b"%PDF"
    form = agent.page("/console/mail/undelivered").article.form
    agent.do(form["action"])
    agent.do(form.find(formaction=True)["formaction"])
    assert "Nothing has failed" in agent.text("/console/mail/undelivered")


def test_only_an_admin_sets_webhooks_and_sees_a_secret_once(office, receiver):
    agent, admin, path = signed_in(office, "agent"), signed_in(office, "admin"), "/console/mail/webhooks"
    by_api = agent.post("/v1/webhooks", json={"url": receiver.url}, headers={"X-CSRF-Token": agent.csrf})
    refused = [agent.get(path), agent.submit(path, url=receiver.url), agent.get("/v1/webhooks"), by_api]
    refused.append(agent.post("/v1/mail", content=mail(), headers={"X-CSRF-Token": agent.csrf}))
    assert [one.status_code for one in refused] == [403] * 5
    assert "whsec_" in admin.submit(path, url=receiver.url, **{"reply.sent": "on"}).text
    assert [one["events"] for one in office.items("webhooks")] == [["reply.sent"]]
    assert "whsec_" not in admin.text(path)
    admin.do(admin.page(path).main.form["action"])
    assert office.items("webhooks") == []
