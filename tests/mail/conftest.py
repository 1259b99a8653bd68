import os
import uuid
from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from tests.helpers import KEY
from tests.mail.helpers import OUR_SERVER, sending_through
from tests.mail.servers import DOVECOT, Authority, Dovecot, Smtp, http_server
from tierone.channels.registry import senders
from tierone.server.app import create_app


class Office:
    """A desk, as staff and a mail provider reach it."""

    def __init__(self, desk, client):
        self.desk, self.client = desk, client

    def post(self, raw):
        return self.client.post("/v1/mail", content=raw, headers={"Content-Type": "message/rfc822"})

    def receive(self, raw):
        return self.post(raw).raise_for_status().json()

    def get(self, path):
        return self.client.get(f"/v1/{path}").raise_for_status().json()

    def items(self, path):
        return self.get(path)["items"]

    def reply(self, ticket_id, response, verb="reply"):
        self.client.post(f"/v1/tickets/{ticket_id}/{verb}", json={"response": response}).raise_for_status()

    def deliver(self):
        for name in self.desk.deliveries.senders:
            self.desk.deliveries.deliver_to(name)


@pytest.fixture
def open_office(open_desk):
    """Opening it again is a restart."""
    with ExitStack() as stack:

        def open_office(**settings):
            desk = open_desk(senders=senders, **settings)
            client = TestClient(create_app(desk), headers={"Authorization": f"Bearer {KEY}"})
            return Office(desk, stack.enter_context(client))

        yield open_office


@pytest.fixture
def office(open_office):
    """One that verifies senders, and has no mail server."""
    return open_office(mail_auth_server=OUR_SERVER)


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture
def smtp(authority):
    with Smtp(authority) as smtp:
        yield smtp


@pytest.fixture
def sending(smtp, authority):
    return sending_through(smtp, authority)


@pytest.fixture(scope="session")
def dovecot(authority):
    if not DOVECOT:
        (pytest.fail if os.environ.get("TEST_EVERYTHING") else pytest.skip)("dovecot-imapd is not installed")
    with Dovecot(authority) as dovecot:
        yield dovecot


@pytest.fixture
def connection(dovecot, sending):
    """The settings for a mailbox of this test's own."""
    return sending | {"imap_url": f"imaps://127.0.0.1:{dovecot.port}", "mail_user": uuid.uuid4().hex}


@pytest.fixture
def receiver():
    with http_server() as server:
        yield server
