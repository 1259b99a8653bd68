"""Two desks on the same servers, as two processes would be."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.helpers import ANN, ask_through, eventually
from tierone import Desk, Inquiry, Settings
from tierone.desk.runtime.jobs import Job
from tierone.domain.learning.sources import Source
from tierone.domain.records.tickets import Resolution

ODD = "Can my nephew spend the birthday money I give him in your shop?"


@pytest.fixture
def other(storage, desk, clock):
    if "database_url" not in storage:
        pytest.skip("needs servers: run `python -m tests.servers pytest`")
    with Desk(Settings(**storage), clock=clock) as other:
        yield other


def test_knowledge_and_thresholds_count_everywhere_from_the_next_request(desk, other):
    desk.knowledge.put(Source(id="gift-cards", title="Gift cards", text="We no longer sell gift cards."))
    for category in desk.settings.all_categories:
        desk.controls.pin(category, 2)

    reply = ask_through(other)("Do you sell gift cards?")

    assert ("no longer" in reply.message, reply.threshold_used) == (True, 2)


def test_what_one_learns_the_other_uses(desk, ask, other):
    desk.queue.resolve(ask(ODD, channel="email").ticket_id, Resolution(source_ids=["gift-cards"]), "sam")

    with other.working():
        eventually(lambda: other.search(ODD)[0].relevance > 0.7)

    assert ask_through(other)(ODD, "bob@example.com").sources[0].id == "gift-cards"


def test_a_message_that_one_left_is_finished_by_the_others_worker(desk, other, clock):
    desk.turns.accept([Inquiry(email=ANN, text="Do you sell gift cards?", verified=True)])
    clock.advance(seconds=5)

    with other.working():
        eventually(lambda: len(desk.customers.export(ANN).messages) == 2)


def test_one_customers_turns_take_turns_across_desks(desk, other):
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda n: ask_through([desk, other][n % 2])("A person, please."), range(8)))

    assert sorted(reply.type for reply in replies) == ["acknowledgement"] * 7 + ["escalation"]
    assert len(desk.queue.page().items) == 1


def test_jobs_run_where_psycopg_refuses_the_default_event_loop_as_on_windows(other, monkeypatch):
    monkeypatch.setattr("asyncio.events.new_event_loop", lambda: pytest.fail("The default loop was asked for."))
    runs = []

    with other.working([Job("count", 1, lambda: runs.append(1))]):
        eventually(lambda: runs)
