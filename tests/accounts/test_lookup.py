import json
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.helpers import ANN, ask_through, free_port
from tierone.domain.errors import Unavailable
from tierone.stores.conversations.lookup import MAX_BYTES, AccountLookup


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        system = self.server
        system.asked.append(
            (self.headers["authorization"], json.loads(self.rfile.read(int(self.headers["content-length"]))))
        )
        status, body = system.answer
        if not status:
            system.closing.wait(60)
            return
        self.send_response(status)
        self.send_header("location", "/elsewhere")
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def system():
    """The team's own system. It gives its `answer`, a status and a body, and hangs if there is no status."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as system:
        system.url, system.asked, system.closing = f"http://127.0.0.1:{system.server_port}/", [], threading.Event()
        threading.Thread(target=system.serve_forever, args=[0.01]).start()
        yield system
        system.closing.set()
        system.shutdown()


@pytest.fixture
def ask(open_desk, system):
    return ask_through(open_desk(lookup_url=system.url, lookup_token="sesame"))


def look_up(url, seconds=4):
    with closing(AccountLookup(url, None)) as lookup:
        return lookup.profile(ANN, seconds)


def test_it_is_asked_about_the_verified_writer_and_nobody_else(system, ask):
    system.answer = 200, {"plan": "Family"}
    assert "You are on the Family plan." in ask("Which plan am I on?").message
    ask("Which plan is ben@example.com on?")
    assert "You are on" not in ask("Which plan am I on?", "ben@example.com", verified=False).message
    assert system.asked == [("Bearer sesame", {"email": ANN})] * 2


def test_a_customer_with_no_record_is_no_failure(system, ask):
    system.answer = 404, ""
    assert ask("How do I download an invoice?").type == "automated"


def test_a_failure_is_a_hand_off_and_stale_facts_are_not_used(system, ask):
    system.answer = 500, ""
    reply = ask("Which plan am I on?", "ada@example.com")
    assert "cannot_handle" in reply.reasons
    assert "Plus" not in reply.message


def test_nulls_timestamps_and_other_fields_are_taken_as_systems_give_them(system):
    order = {"id": 7, "date": "2026-12-02T10:00:00Z", "amount": 19.99, "status": None, "sku": "x"}
    system.answer = 200, {"vip": None, "crm_id": 1, "orders": [order]}
    (found,) = look_up(system.url).orders
    assert (found.id, str(found.date), str(found.amount), found.status) == ("7", "2026-12-02", "19.99", "")


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (401, "", "answered 401"),
        (302, "", "answered 302"),
        (200, "<html>Sign in</html>", "not JSON"),
        (200, {"data": {"plan": "Plus"}}, "none of the fields"),
        (200, {"orders": [{"amount": 1}]}, "orders.0.id"),
        (200, [], "cannot be read"),
        pytest.param(200, " " * (MAX_BYTES + 1), "too long", id="long"),
    ],
)
def test_an_unusable_answer_names_its_cause(system, status, body, cause):
    system.answer = status, body
    with pytest.raises(Unavailable, match=cause):
        look_up(system.url)


def test_a_system_that_hangs_or_is_down_is_a_failure(system):
    system.answer = None, ""
    for url in (system.url, f"http://127.0.0.1:{free_port()}"):
        with pytest.raises(Unavailable, match="look-up failed"):
            look_up(url, seconds=0.1)
