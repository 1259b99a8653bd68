"""The `/v1` routes."""

import json
import logging

import pytest

from tests.helpers import ANN
from tierone.server.middleware.logs import JsonLines


def ask(client, text, email=ANN, **fields):
    body = {"input": {"email": email, "text": text, "verified": True, **fields}}
    return client.post("/support/invoke", json=body).json()["output"]


def test_a_ticket_from_the_queue_to_its_resolution(client):
    ticket = f"/v1/tickets/{ask(client, 'A person, please.')['ticket_id']}"

    assert client.post(f"{ticket}/claim").json()["status"] == "assigned"
    assert client.patch(ticket, json={"assignee": "kim", "priority": "high"}).json()["assignee"] == "kim"
    client.post(f"{ticket}/notes", json={"text": "Rings often."})
    assert client.post(f"{ticket}/reply", json={"response": "Hello."}).json()["status"] == "waiting"
    assert client.post(f"{ticket}/resolve", json={"response": "Done.", "source_ids": []}).json()["status"] == "resolved"

    assert client.get("/v1/tickets?status=pending").json() == {"items": [], "next": None}
    assert [note["text"] for note in client.get(f"{ticket}/notes").json()["items"]] == ["Rings often."]
    record = client.get(f"/v1/customers/{ANN}").json()
    assert [message["role"] for message in record["messages"]] == ["customer", "agent", "staff", "staff"]
    assert client.post(f"{ticket}/claim").status_code == 409


def test_a_list_is_paged_by_its_cursor(client):
    made = [ask(client, "A person, please.", f"c{number}@example.com")["ticket_id"] for number in range(5)]

    seen, page = [], {"next": ""}
    while page["next"] is not None:
        page = client.get("/v1/tickets", params={"limit": 2, "cursor": page["next"]}).json()
        seen += [ticket["id"] for ticket in page["items"]]

    assert seen == made
    assert client.get("/v1/tickets?cursor=nonsense").status_code == 422


def test_a_source_can_be_put_found_and_deleted(client):
    path, row = (
        "/v1/knowledge/shop/parking",
        {"title": "Parking", "text": "Visitors park behind the shop.", "type": "faq"},
    )

    def best():
        return client.get("/v1/knowledge/search", params={"q": "Where can I park? " * 900, "k": 2}).json()["items"][0][
            "id"
        ]

    assert client.put(path, json=row).json()["id"] == best() == "shop/parking"
    assert client.get(path).json()["text"] == row["text"]
    assert "shop/parking" in [one["id"] for one in client.get("/v1/knowledge").json()["items"]]
    assert client.put(path, json=row | {"url": "javascript:alert(1)"}).status_code == 422
    assert client.delete(path).status_code == 204
    assert best() != "shop/parking"


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "named"),
    [
        ("GET", "/v1/customers/who@example.com", None, 404, "who@example.com"),
        ("DELETE", "/v1/customers/who@example.com", None, 404, "who@example.com"),
        ("GET", "/v1/customers/who", None, 422, "email"),
        ("POST", "/summarise/who@example.com", None, 404, "who@example.com"),
        ("POST", "/escalate/who@example.com?issue_category=billing", None, 404, "who@example.com"),
        ("POST", "/escalate/who@example.com?issue_category=nope", None, 422, "nope"),
        ("POST", "/v1/interactions", {"email": ANN, "channel": "phone", "text": "x", "category": "nope"}, 422, "nope"),
        (
            "POST",
            "/v1/interactions",
            {"email": ANN, "channel": "phone", "text": "x", "sent_at": "2031-01-01"},
            422,
            "future",
        ),
        ("POST", "/v1/decisions/nope/outcome", {"outcome": "resolved"}, 404, "decision nope"),
        ("POST", "/v1/decisions/nope/outcome", {"outcome": "great"}, 422, "outcome"),
        ("POST", "/v1/tickets/nope/claim", None, 404, "ticket nope"),
        ("POST", "/v1/reviews/nope", {"correct": True}, 404, "review nope"),
        ("POST", "/v1/proposals/nope/approve", None, 404, "proposal nope"),
        ("POST", "/v1/issues/nope/feedback", {"satisfaction": "neutral"}, 404, "issue nope"),
        ("POST", "/v1/issues/nope/resolve", None, 404, "issue nope"),
        ("POST", "/v1/conversations/nope/link", {"email": ANN}, 404, "conversation nope"),
        ("DELETE", "/v1/knowledge/nope", None, 404, "source nope"),
        ("PATCH", "/v1/automation", {"draft_only": ["nope"]}, 422, "nope"),
    ],
)
def test_what_is_unknown_is_named(shared_client, method, path, body, status, named):
    response = shared_client.request(method, path, json=body)

    assert (response.status_code, named in response.json()["detail"]) == (status, True)


def test_an_inquiry_key_may_only_send_inquiries_until_it_is_revoked(client):
    made = client.post("/v1/keys", json={"name": "shop"}).json()
    headers, inquiry = {"Authorization": f"Bearer {made['key']}"}, {"email": ANN, "text": "hello", "verified": True}

    def send(**more):
        return client.post("/support/invoke", json={"input": inquiry | more}, headers=headers).status_code

    assert (send(), send(sent_at="2026-01-01T00:00:00Z")) == (200, 403)
    assert client.get("/v1/tickets", headers=headers).status_code == 403
    assert made["key"] not in client.get("/v1/keys").text
    client.delete(f"/v1/keys/{made['id']}")
    assert send() == 401


def test_the_figures_add_up(client, clock):
    answered = ask(client, "Do you sell gift cards?")
    client.post(f"/v1/issues/{answered['issue_id']}/feedback", json={"satisfaction": "satisfied"})
    ticket_id = ask(client, "A person, please.", "bob@example.com")["ticket_id"]
    clock.advance(minutes=5)
    client.post(f"/v1/tickets/{ticket_id}/resolve", json={"response": "Hello."})

    report, metrics = client.get("/v1/report").json(), client.get("/metrics").text

    assert (report["automation_rate"], report["escalations"]) == (0.5, {"asked_for_human": 1})
    assert report["resolutions"] == {"confirmed": 1, "quiet": 0, "by_staff": 1, "unresolved": 0}
    assert (report["satisfaction"], report["first_reply_seconds"]) == ({"satisfied": 1}, 300)
    assert 'tierone_escalations{reason="asked_for_human"} 1.0' in metrics
    assert 'tierone_budget_state{state="learning"} 1.0' in metrics
    clock.advance(days=3)
    assert client.get("/v1/report?days=2").json()["turns"] == {}


def test_logs_and_metrics_hold_no_address_or_text(client, desk, caplog, monkeypatch):
    def fail(turn):
        raise ValueError(turn.message.text)

    caplog.set_level(logging.INFO, "tierone")
    monkeypatch.setattr(desk.engine.services.models.reader, "classify", fail)
    ask(client, "My secret is xylophone")
    client.get(f"/v1/customers/{ANN}")

    lines = [json.loads(JsonLines().format(record)) for record in caplog.records]
    written = json.dumps(lines) + client.get("/metrics").text
    assert [line.get("error") or line["route"] for line in lines] == [
        "ValueError",
        "/support/invoke",
        "/v1/customers/{email}",
    ]
    assert "xylophone" not in written
    assert ANN not in written


def test_health_needs_no_key(shared_client):
    response = shared_client.get("/healthz?ready=true", headers={"Authorization": ""})

    assert response.json() == {"status": "ok", "model": "local", "problem": None}


def test_a_search_finds_staffs_words_whatever_the_issues_status(client):
    reply = ask(client, "A person, please.")
    client.post(f"/v1/tickets/{reply['ticket_id']}/reply", json={"response": "Try a xylophone maker."})

    def found(**wanted):
        return [one["id"] for one in client.get("/v1/issues", params=wanted).json()["items"]]

    assert (found(q="xylophone"), found(q="xylophone", status="open"), found()) == ([reply["issue_id"]], [], [])


def test_a_tickets_verdict_is_replaced_disputed_and_withdrawn(desk, client):
    reply = ask(client, "Do you sponsor football clubs?")
    ticket, dispute = f"/v1/tickets/{reply['ticket_id']}", f"/v1/disputes/{reply['issue_id']}"
    assert client.put(f"{ticket}/verdict", json={"source_ids": ["returns"]}).status_code == 409
    client.post(f"{ticket}/resolve", json={"response": "We do.", "source_ids": ["returns"]})

    client.put(f"{ticket}/verdict", json={"source_ids": ["bulk-orders"]}).raise_for_status()
    client.post(f"/v1/issues/{reply['issue_id']}/feedback", json={"satisfaction": "dissatisfied"})
    assert [one["source_ids"] for one in client.get("/v1/disputes").json()["items"]] == [["bulk-orders"]]

    assert [client.post(dispute, json={"keep": False}).status_code for _ in range(2)] == [204, 409]
    assert (client.get("/v1/disputes").json()["items"], desk.customers.export(ANN).learned_from) == ([], [])


def test_a_gap_is_filled_and_that_is_undone_without_touching_another(desk, client):
    sponsors, parking = "Do you sponsor football clubs?", "Is there parking at your head office?"
    for number, text in enumerate([sponsors, "Would you sponsor our football club?", parking]):
        ticket = desk.issues.take_over(ask(client, text, f"c{number}@example.com")["issue_id"], "Sam")
        client.post(f"/v1/tickets/{ticket.id}/resolve", json={"source_ids": []})
    filled = client.post("/v1/gaps", json={"question": sponsors, "source_id": "bulk-orders"}).json()
    client.post("/v1/gaps", json={"question": parking, "source_id": "bulk-orders"})
    assert (len(filled["issue_ids"]), client.get("/v1/gaps").json()["items"]) == (2, [])

    undo = f"/v1/gaps/{filled['issue_ids'][0]}/verdict"
    assert [client.delete(undo).status_code for _ in range(2)] == [200, 409]

    assert [gap["size"] for gap in client.get("/v1/gaps").json()["items"]] == [2]
    assert [one.text for one in desk.engine.library.matcher.lessons if one.source_id] == [parking]


def test_an_unverified_conversation_is_erased_alone(client):
    own, visit = (
        f"/v1/conversations/{ask(client, 'Hello', verified=verified)['conversation_id']}" for verified in (True, False)
    )
    assert [client.delete(path).status_code for path in (own, visit, visit)] == [409, 204, 404]
    assert len(client.get(f"/v1/customers/{ANN}").json()["messages"]) == 2
