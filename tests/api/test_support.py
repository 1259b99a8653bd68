"""The LangServe routes, over a real socket and through LangServe's own client."""

import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from langserve import RemoteRunnable

from tests.helpers import ANN, KEY, eventually, serving
from tierone.server.app import create_app

GIFT = {"email": ANN, "text": "Do you sell gift cards?", "verified": True}


@pytest.fixture
def remote(desk):
    with serving(create_app(desk)) as url:
        remote = RemoteRunnable(f"{url}/support", headers={"Authorization": f"Bearer {KEY}"})
        with remote.sync_client:
            yield remote


def test_invoke(remote):
    reply = remote.invoke(GIFT)

    assert (reply["type"], reply["sources"][0]["id"]) == ("automated", "gift-cards")


def test_a_batch_keeps_each_customers_order(remote):
    texts = ["My notes are not syncing to my phone", "That didn't help", "Still not working"]

    replies = remote.batch([GIFT | {"email": f"c{n}@example.com", "text": text} for text in texts for n in range(2)])

    assert [reply["type"] for reply in replies] == ["automated"] * 4 + ["escalation"] * 2
    assert len({reply["issue_id"] for reply in replies}) == 2


def test_a_stream_holds_the_finished_reply_and_no_draft(remote):
    [reply] = remote.stream(GIFT | {"text": "Do you sell gift cards? I want to talk to a human."})

    assert reply["type"] == "escalation"
    assert "$25" not in str(reply)


@pytest.mark.parametrize("route", ["invoke", "batch", "stream"])
@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"text": "  "}, "text"),
        ({"text": "\x00"}, "text"),
        ({"text": "x" * 20_001}, "20000"),
        ({"email": "nobody"}, "email"),
        ({"verified": None}, "verified"),
        ({"channel": "fax"}, "channel"),
        ({"sent_at": "2031-01-01T00:00:00Z"}, "sent_at"),
        ({"sent_at": "0001-01-01T00:00:00+10:00"}, "sent_at"),
    ],
)
def test_a_bad_inquiry_is_refused_by_name(shared_client, route, change, named):
    body = {"inputs": [GIFT, GIFT | change]} if route == "batch" else {"input": GIFT | change}

    response = shared_client.post(f"/support/{route}", json=body)

    assert (response.status_code, named in response.json()["detail"]) == (422, True)
    assert shared_client.get(f"/v1/customers/{ANN}").status_code == 404


def test_limits_on_size(shared_client):
    def refusal(route, **body):
        response = shared_client.post(f"/support/{route}", headers={"Content-Type": "application/json"}, **body)
        return response.status_code, response.json()["detail"]

    too_large = (413, "The body is over the limit of 1 MB.")
    assert refusal("invoke", json={"input": GIFT, "pad": "x" * 2**20}) == too_large
    assert refusal("invoke", content=iter([b" " * 2**19] * 3)) == too_large
    assert "at most 100 items" in refusal("batch", json={"inputs": [GIFT] * 101})[1]
    assert refusal("invoke", content="[" * 100_000)[0] in (400, 422)


@pytest.mark.parametrize("text", [rb"gift \u0000 cards?", rb"gift \ud83d cards?", b"gift \xff\xfe cards?"])
def test_nul_and_broken_unicode_give_no_500(client, text):
    body = b'{"input": {"email": "a@example.com", "verified": true, "subject": "%s", "text": "%s"}}' % (text, text)

    response = client.post("/support/invoke", content=body, headers={"Content-Type": "application/json"})

    assert response.status_code == (400 if b"\xff" in text else 200)


def test_overload_gives_a_503_that_accepts_nothing(open_desk, monkeypatch):
    desk = open_desk(max_turns=2)
    model, go, waiting = desk.engine.services.models.reader, threading.Event(), []
    classify = model.classify
    monkeypatch.setattr(model, "classify", lambda turn: (waiting.append(1), go.wait(30), classify(turn))[2])
    with (
        serving(create_app(desk)) as url,
        httpx.Client(base_url=url, headers={"Authorization": f"Bearer {KEY}"}, timeout=30) as http,
        ThreadPoolExecutor() as pool,
    ):
        held = [
            pool.submit(http.post, "/support/invoke", json={"input": GIFT | {"email": f"{n}@example.com"}})
            for n in "ab"
        ]
        eventually(lambda: len(waiting) == 2)

        refused, staff = http.post("/support/invoke", json={"input": GIFT}), http.get(f"/v1/customers/{ANN}")
        go.set()

        assert (refused.status_code, refused.headers["Retry-After"], staff.status_code) == (503, "5", 404)
        assert [one.result().status_code for one in held] == [200, 200]
