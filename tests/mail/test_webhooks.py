import json

import pytest
from standardwebhooks.webhooks import Webhook

from tests.helpers import ANN, ask_through, free_port
from tests.mail.helpers import HUMAN
from tierone import Desk


def add(office, url, **more):
    return office.client.post("/v1/webhooks", json={"url": url, **more}).raise_for_status().json()


def test_tickets_replies_and_resolutions_are_told_and_signed(office, receiver):
    hook = add(office, receiver.url)
    ticket_id = ask_through(office.desk)(HUMAN).ticket_id
    office.reply(ticket_id, "Voilà.", "resolve")
    office.deliver()
    told = [Webhook(hook["secret"]).verify(one.body, one.headers) for one in receiver.requests]
    assert [one["type"] for one in told] == ["ticket.created", "reply.sent", "reply.sent", "ticket.resolved"]
    assert told[3]["data"] == office.get(f"tickets/{ticket_id}")
    assert {"text": "Voilà.", "role": "staff", "email": ANN, "ticket_id": ticket_id}.items() <= told[2]["data"].items()
    assert office.items("webhooks") == [{name: value for name, value in hook.items() if name != "secret"}]


def test_slack_gets_new_tickets_with_the_customers_words_as_text(office, receiver):
    add(office, receiver.url, format="slack")
    ask_through(office.desk)(f"{HUMAN} <!channel> <https://example.com|here>")
    office.deliver()
    [notice] = [json.loads(one.body) for one in receiver.requests]
    assert "&lt;!channel&gt;" in notice["text"]
    assert "<" not in notice["text"]


@pytest.mark.parametrize("status", [302, 404, 503])
def test_a_call_is_repeated_with_the_same_id(office, receiver, clock, status):
    add(office, receiver.url, events=["ticket.created"])
    ask_through(office.desk)(HUMAN)
    for receiver.status in (status, 204, 204):
        office.deliver()
        clock.advance(days=1)
    first, second = receiver.requests
    assert (first.headers["webhook-id"], first.path) == (second.headers["webhook-id"], second.path)


@pytest.mark.parametrize(("status", "days", "given_up"), [(410, 0, True), (404, 4, True), (503, 30, False)])
def test_when_tierone_gives_up(office, receiver, clock, status, days, given_up):
    add(office, receiver.url, events=["ticket.created"])
    ask_through(office.desk)(HUMAN)
    receiver.status = status
    clock.advance(days=days)
    office.deliver()
    assert [one["next_try_at"] is None for one in office.items("deliveries")] == [given_up]


def test_a_receiver_that_is_down_holds_up_no_other_and_its_address_stays_secret(office, receiver):
    down = add(office, f"http://127.0.0.1:{free_port()}/secret-path")
    add(office, receiver.url)
    ask_through(office.desk)(HUMAN)
    office.deliver()
    [failed] = office.items("deliveries")
    assert (len(receiver.requests), failed["to"], "secret-path" in str(failed)) == (2, "127.0.0.1", False)
    office.client.delete(f"/v1/webhooks/{down['id']}").raise_for_status()
    assert (office.items("deliveries"), office.desk.deliveries.backlog()) == ([], {})


def test_nothing_is_told_of_an_erased_customer_or_by_a_copy(office, receiver, tmp_path):
    add(office, receiver.url)
    ask_through(office.desk)(HUMAN)
    office.desk.erasure.erase(ANN)
    office.deliver()
    office.desk.upkeep.copy_to(tmp_path / "copy")
    with Desk(office.desk.settings.for_scratch(tmp_path / "copy")) as copy:
        assert (receiver.requests, copy.webhooks.all()) == ([], [])


def test_what_is_no_webhook_is_refused(office, receiver):
    for body in ({"url": "ftp://127.0.0.1/"}, {"url": receiver.url, "format": "slack", "events": ["reply.sent"]}):
        assert office.client.post("/v1/webhooks", json=body).status_code == 422
    key = office.desk.keys.add("shop", "inquiry").key
    refused = office.client.post("/v1/webhooks", json={"url": receiver.url}, headers={"Authorization": f"Bearer {key}"})
    assert refused.status_code == 403
