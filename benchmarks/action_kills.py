"""Refunds are asked for and approved twice over while the server is killed, and then every call is accounted for.

python -m benchmarks.action_kills [ACTIONS] [KILLS]
"""

import json
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from random import Random

import httpx
from mcp.server import MCPServer

from tests.helpers import eventually
from tests.servers import Tierone
from tierone.desk.demo.shop import serving_tools

ACTIONS = {
    "refund": {"examples": ["Please refund my order"], "arguments": {"order_id": "order.id"}, "done": "Refunded."}
}


def call(client: httpx.Client, method: str, path: str, **body: object) -> httpx.Response:
    """Again and again, until the server is there to answer."""

    def once() -> httpx.Response | None:
        with suppress(httpx.TransportError):
            response = client.request(method, path, json=body or None)
            return None if response.is_server_error else response
        return None

    return eventually(once, seconds=600)


def refund(client: httpx.Client, number: int) -> None:
    call(client, "PUT", f"/v1/customers/{(email := f'c{number}@example.com')}", orders=[{"id": f"A-{number}"}])
    inquiry = {"email": email, "text": "Please refund my order.", "verified": True, "message_id": "1"}
    action = call(client, "POST", "/support/invoke", input=inquiry).json()["output"]["action"]
    for _ in range(2):
        call(client, "POST", f"/v1/actions/{action['id']}/approve")


def listed(client: httpx.Client) -> list[dict]:
    items, page = [], {"next": ""}
    while page["next"] is not None:
        page = call(client, "GET", f"/v1/actions?limit=100&cursor={page['next']}").json()
        items += page["items"]
    return items


def measure(count: int = 200, kills: int = 20) -> dict:
    """Each kill falls within moments of a call: before the tool answers, just after, or while the next is prepared."""
    tools, calls, called, random = MCPServer("shop", log_level=None), Counter(), threading.Event(), Random(0)

    @tools.tool(name="refund")
    def refund_order(order_id: str) -> str:
        calls[order_id] += 1
        called.set()
        time.sleep(0.03)
        return "ok"

    with tempfile.TemporaryDirectory() as home, serving_tools(tools) as url, ThreadPoolExecutor(4) as pool:
        settings = {"home": home, "tools_url": url, "actions": json.dumps(ACTIONS), "reranker": "none"}
        with Tierone(**settings) as server, server.client() as client:
            for kill in range(kills):
                called.clear()
                batch = pool.map(partial(refund, client), range(kill * count // kills, (kill + 1) * count // kills))
                assert called.wait(120), "nothing was called"
                time.sleep(random.uniform(0, 0.15))
                server.restart(signal.SIGKILL)
                list(batch)
            eventually(lambda: all(one["status"] != "approved" for one in listed(client)), seconds=600)
            actions = listed(client)
    return {
        "kills": kills,
        "statuses": Counter(one["status"] for one in actions),
        "called_twice": sum(times > 1 for times in calls.values()),
        "done_without_a_call": sum(one["status"] == "done" and not calls[one["order_id"]] for one in actions),
    }


if __name__ == "__main__":
    print(json.dumps(measure(*map(int, sys.argv[1:])), indent=1))
