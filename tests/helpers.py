import os
import socket
import threading
import time
import uuid
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import httpx
import psycopg
from sqlalchemy import make_url

from tierone import Inquiry
from tierone.server.run import address_of, announced, listen, server_for

KEY = "the-main-key"
ANN = "ann@example.com"


class Clock:
    """Starts on a Monday at 10:00 UTC, and moves only when told to."""

    def __init__(self):
        self.now = datetime(2026, 12, 7, 10, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


@contextmanager
def fresh_databases():
    """A database of its own on each of the test servers, if there are any."""
    if not (url := os.environ.get("TEST_DATABASE_URL")):
        yield {}
        return
    name, chroma = f"test_{uuid.uuid4().hex}", os.environ["TEST_CHROMA_URL"]
    httpx.post(f"{chroma}/api/v2/tenants/default_tenant/databases", json={"name": name}).raise_for_status()
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    try:
        yield {
            "database_url": make_url(url).set(database=name).render_as_string(False),
            "chroma_url": f"{chroma}/{name}",
        }
    finally:
        with psycopg.connect(url, autocommit=True) as admin:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def ask_through(desk):
    def ask(text, email=ANN, **fields):
        return desk.ask(Inquiry(**{"email": email, "text": text, "verified": True} | fields))

    return ask


def eventually(condition, seconds=30):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(app):
    """The app on a real loopback socket, in a thread. Gives its address."""
    with listen("127.0.0.1", 0) as listener, announced(app, listener):
        url, server = address_of(listener), server_for(app)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            eventually(lambda: server.started)
            yield url
        finally:
            server.should_exit = True
            thread.join()
