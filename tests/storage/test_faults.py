"""Real processes that are killed, stopped or short of room. `benchmarks/faults.py` kills more."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks import faults
from tests.groq.stand_in import StandIn
from tests.helpers import ANN, ask_through, eventually
from tests.servers import Tierone
from tierone import Desk, Settings

pytestmark = [pytest.mark.slow, pytest.mark.skipif("TEST_DATABASE_URL" in os.environ, reason="is about one machine")]

GIFT = {"email": ANN, "text": "Do you sell gift cards?", "verified": True}


@pytest.fixture
def home(sample_home, tmp_path):
    return shutil.copytree(sample_home, tmp_path / "home")


def assert_sound(figures):
    load, wrong = figures["load"], figures["wrong"]
    assert load["messages"]["messages"] >= 8
    assert min(load["offers"]["picks"], load["actions"]["approved"]) > 0
    assert min(*load["chatwoot"].values(), *load["zendesk"].values()) > 0
    # A bot cannot list Chatwoot's messages, so the one post that a fault interrupts may be made again.
    assert wrong["chatwoot"].pop("posts_doubled") <= figures["faults"]
    assert [(kind, name, count) for kind, own in wrong.items() for name, count in own.items() if count] == []


def test_every_message_post_and_call_is_accounted_for_after_kills():
    assert_sound(faults.on_one_machine(2))


@pytest.mark.skipif(not os.environ.get("TEST_EVERYTHING"), reason="needs PostgreSQL")
def test_every_message_post_and_call_is_accounted_for_after_kills_on_postgresql():
    assert_sound(faults.on_servers(1))


def test_a_shutdown_finishes_the_turn_in_progress(home):
    with StandIn(delay=0.5) as groq, Tierone(home=home, **groq.settings) as server, server.client() as client:
        with ThreadPoolExecutor() as pool:
            turn = pool.submit(client.post, "/support/invoke", json={"input": GIFT})
            eventually(lambda: client.get(f"/v1/customers/{ANN}").is_success)
            server.stop()

        assert (turn.result().json()["output"]["type"], server.process.returncode) == ("automated", 0)
        assert all(json.loads(line)["level"] == "info" for line in server.log.splitlines())
        assert not (home / "server.json").exists()


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_disk_that_takes_no_more_gives_a_refusal_and_damages_nothing(home):
    with Tierone(home=home) as server, server.client() as client:

        def ask(number):
            return client.post("/support/invoke", json={"input": GIFT | {"message_id": str(number)}})

        assert ask(1).is_success
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (20_000, resource.RLIM_INFINITY))
        refused = [ask(2), client.put("/v1/knowledge/dogs", json={"title": "Dogs", "text": "Dogs are welcome."})]
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))

        assert [(one.status_code, "cannot be used" in one.json()["detail"]) for one in refused] == [(503, True)] * 2
        assert ask(2).json()["output"]["type"] == "automated"
        assert len(client.get(f"/v1/customers/{ANN}").json()["messages"]) == 4
        assert client.put("/v1/knowledge/dogs", json={"title": "Dogs", "text": "Dogs are welcome."}).is_success


KILLED_INGEST = """
import os, signal, sys
from tierone import Desk, Settings
from tierone.stores.knowledge import sources

saved, save = [], sources.save

def save_and_die(*arguments):
    save(*arguments)
    saved.append(arguments[0].flush())
    if len(saved) == 20:
        os.kill(os.getpid(), signal.SIGKILL)

sources.save = save_and_die
Desk(Settings(home=sys.argv[1])).ingest(sys.argv[2])
"""


def test_a_kill_during_an_ingest_leaves_the_old_knowledge(home, tmp_path):
    rows = [
        {"id": "gift-cards" if n == 0 else n, "title": f"Gift cards {n}", "text": "We sell none."} for n in range(40)
    ]
    (file := tmp_path / "new.jsonl").write_text("\n".join(map(json.dumps, rows)))

    killed = subprocess.run([sys.executable, "-c", KILLED_INGEST, home, file], check=False)

    assert killed.returncode == -signal.SIGKILL
    with Desk(Settings(home=home)) as desk:
        assert len(desk.knowledge.titles()) == 26
        assert "$25" in ask_through(desk)("Do you sell gift cards?").message
        assert desk.ingest(file).added == 39
