"""`langgraph dev`, started from `langgraph.json` as a developer would."""

import os
import shutil
from pathlib import Path

import httpx
import pytest

from tests.servers import BIN, Server

STAGES = {"recall", "classify", "faq", "account", "technical", "billing", "complaint", "check_confidence"}
STAGES |= {"split", "offer", "pick", "propose_action"}
STAGES |= {"respond", "escalate", "acknowledge", "clarify", "record", "learn", "place", "retrieve", "rerank", "draft"}


class Studio(Server):
    health = "/ok"

    def prepare(self):
        shutil.copy(Path(__file__).parents[2] / "langgraph.json", self.folder)

    def command(self):
        return [BIN / "langgraph", "dev", "--no-browser", "--no-reload", "--host", "127.0.0.1", "--port", self.port]


@pytest.mark.slow
@pytest.mark.skipif(
    not (BIN / "langgraph").exists() and not os.environ.get("TEST_EVERYTHING"), reason="needs the studio extra"
)
def test_studio_shows_every_stage_and_holds_a_conversation():
    with (
        Studio(LANGGRAPH_CLI_NO_ANALYTICS="1", LANGGRAPH_NO_VERSION_CHECK="true") as studio,
        httpx.Client(base_url=studio.url, timeout=180, trust_env=False) as client,
    ):
        thread = client.post("/threads", json={}).json()["thread_id"]

        def say(text):
            run = {"assistant_id": "support", "input": {"messages": [{"type": "human", "content": text}]}}
            return client.post(f"/threads/{thread}/runs/wait", json=run).json()

        first, second = say("My notes are not syncing to my phone"), say("That didn't help")
        nodes = client.get("/assistants/support/graph").json()["nodes"]

    assert {node["id"] for node in nodes} == STAGES | {"__start__", "__end__"}
    assert " ".join(first["path"]) == (
        "recall classify split place technical retrieve rerank draft check_confidence respond record"
    )
    [question] = first["questions"]
    assert (
        question["draft"]["passages"][0]["source"]["id"]
        == question["passages"][0]["source"]["id"]
        == "notes-not-syncing"
    )
    assert second["reply"]["issue_id"] == first["reply"]["issue_id"]
    assert [message["type"] for message in second["messages"]] == ["human", "ai"] * 2
