"""Against a real Hindsight server. `scripts/test-hindsight` installs one and runs these."""

import os

import httpx
import psycopg
import pytest
from psycopg import sql

from tests.helpers import ANN, ask_through, free_port
from tests.servers import Hindsight, Postgres
from tierone import Desk, Settings
from tierone.domain.conversation.inquiry import Interaction
from tierone.domain.errors import Unavailable


@pytest.fixture(scope="module")
def hindsight():
    if not os.environ.get("HINDSIGHT_API"):
        pytest.skip("needs a Hindsight server: run scripts/test-hindsight")
    with Postgres() as postgres, Hindsight(postgres.url) as server:
        server.database_url = postgres.url
        yield server


@pytest.fixture
def desk(open_desk, hindsight):
    yield (desk := open_desk(hindsight_url=hindsight.url))
    desk.engine.services.memory.forget("tierone-decisions-billing")


def caught_up(desk):
    desk.deliveries.deliver_to("hindsight")
    return not desk.deliveries.backlog()


def held_by(hindsight, *words):
    """Which of these are in any of its tables."""
    with psycopg.connect(hindsight.database_url) as connection:
        tables = connection.execute(
            "SELECT schemaname, tablename FROM pg_tables WHERE schemaname = 'public'"
        ).fetchall()
        queries = (sql.SQL("SELECT t::text FROM {} t").format(sql.Identifier(*table)) for table in tables)
        everything = repr([connection.execute(query).fetchall() for query in queries])
    return [word for word in words if word in everything]


def held_at_second_contact(desk, clock, email):
    for _ in range(2):
        clock.advance(hours=1)
        desk.contacts.record(Interaction(email=email, channel="chat", text="I was charged twice", category="billing"))
    return desk.contacts.check_repeats(email, "billing").decision_id


def test_summaries_and_notes_draw_on_what_other_agents_retained_about_that_customer_alone(desk, ask, hindsight):
    ask("Do you sell gift cards?")
    ask("Do you sell gift cards?", "bob@example.com")
    bank = desk.customers.export(ANN).hindsight_bank
    memory = {"items": [{"content": "The customer runs a pottery studio and prefers to be phoned."}]}
    httpx.post(f"{hindsight.url}/v1/default/banks/{bank}/memories", json=memory, timeout=60).raise_for_status()
    assert caught_up(desk)

    assert "pottery" in desk.customers.summarise(ANN).summary
    assert "pottery" in desk.queue.get(ask("I need a human, my pen is broken").ticket_id).note
    assert "pottery" not in desk.customers.summarise("bob@example.com").summary
    assert "pottery" not in desk.queue.get(ask("I need a human, my pen is broken", verified=False).ticket_id).note


def test_the_decision_log_is_restored_with_its_outcomes(desk, clock, hindsight, tmp_path, monkeypatch):
    for number in range(3):
        decision_id = held_at_second_contact(desk, clock, f"c{number}@example.com")
        assert caught_up(desk)
        desk.issues.set_outcome(decision_id, "recontacted")
    held_at_second_contact(desk, clock, "undecided@example.com")
    monkeypatch.setattr("tierone.stores.conversations.hindsight._PAGE", 3)
    assert caught_up(desk)

    with Desk(
        Settings(home=tmp_path / "new", hindsight_url=hindsight.url, threshold_rule="earliest_return"), clock=clock
    ) as new:
        assert new.upkeep.restore_decisions() >= 4
        assert new.upkeep.restore_decisions() == 0
        assert {one.category: one.threshold for one in new.controls.thresholds()}["billing"] == 2


def test_erasure_reaches_hindsight_and_secrets_never_do(desk, ask, clock, hindsight):
    ask("My quokka hid my card 4111 1111 1111 1111. Do you sell gift cards?", "zedekiah@example.com")
    decision_id = held_at_second_contact(desk, clock, "zedekiah@example.com")
    assert caught_up(desk)
    assert held_by(hindsight, "quokka", decision_id, "zedekiah", "4111 1111") == ["quokka", decision_id]

    desk.erasure.erase("zedekiah@example.com")

    assert held_by(hindsight, "quokka", decision_id) == []


def test_the_copy_catches_up_after_an_outage(desk, ask, clock, hindsight):
    hindsight.stop()
    assert ask("Do you sell gift cards for a wombat?").type == "automated"
    ask("Do you sell gift cards for a platypus?", "gone@example.com")
    desk.erasure.erase("gone@example.com")
    assert not caught_up(desk)

    hindsight.start()
    clock.advance(minutes=10)

    assert caught_up(desk)
    assert held_by(hindsight, "wombat", "platypus") == ["wombat"]


def test_an_outage_delays_the_copy_and_nothing_else(open_desk):
    desk = open_desk(hindsight_url=f"http://127.0.0.1:{free_port()}")

    assert ask_through(desk)("A person, please.").type == "escalation"

    assert "A person, please." in desk.customers.summarise(ANN).summary
    assert not caught_up(desk)
    with pytest.raises(Unavailable, match="not caught up"):
        desk.upkeep.restore_decisions()
