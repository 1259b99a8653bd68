"""Zendesk as a channel: its webhook, what polls, what sends, and what `tierone doctor` checks."""

import base64
import hmac
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import takewhile

import httpx

from tierone.channels.connector import Connector
from tierone.channels.help_desk import Accepted, WrongSignature, missing_settings, require_signature
from tierone.channels.zendesk.client import Client
from tierone.channels.zendesk.sender import ZendeskSender
from tierone.channels.zendesk.tickets import is_for_the_agent
from tierone.desk.desk import Desk
from tierone.desk.runtime.deliveries import Sender
from tierone.desk.runtime.jobs import Job
from tierone.domain.errors import Refused
from tierone.domain.records.checks import Check, checked
from tierone.domain.records.help_desks import CHANGED
from tierone.domain.settings.settings import Settings, revealed
from tierone.stores.delivery import outbox
from tierone.stores.help_desks import connections
from tierone.stores.help_desks.thread_tables import ThreadRow

NEEDED = ("zendesk_url", "zendesk_client_id", "zendesk_client_secret", "zendesk_secret")

# Zendesk lists a change a little after its time.
_POLL_SECONDS, _OVERLAP = 60, timedelta(seconds=60)
_LATEST_FIRST = "/tickets?sort=-updated_at&page[size]=100"


def receive(desk: Desk, headers: Mapping[str, str], body: bytes) -> Accepted:
    if missing := missing_settings(desk.settings, NEEDED):
        raise WrongSignature(f"Zendesk is not connected. {missing}")
    stamp, signed_at = headers.get("x-zendesk-webhook-signature-timestamp", ""), 0.0
    with suppress(ValueError, OverflowError):
        signed_at = datetime.fromisoformat(stamp).timestamp()
    secret = (revealed(desk.settings.zendesk_secret) or "").strip()
    digest = base64.b64encode(hmac.digest(secret.encode(), stamp.encode() + body, "sha256")).decode()
    require_signature(headers.get("x-zendesk-webhook-signature", ""), digest, signed_at, desk.clock())
    ticket_id = _ticket_in(body)
    with desk.engine.db.write() as session:
        outbox.send_once(session, f"zendesk/{ticket_id}", CHANGED)
        connections.ensure(session, "zendesk").heard_at = session.now
    return Accepted()


def _ticket_in(body: bytes) -> int:
    """From a subscription's event, or from the JSON of a trigger."""
    with suppress(ValueError, TypeError, AttributeError, RecursionError):
        payload = json.loads(body)
        given = (payload.get("detail") or payload.get("ticket") or {}).get("id") or payload.get("ticket_id")
        if re.fullmatch("[0-9]{1,18}", given := str(given or payload.get("id"))):
            return int(given)
    raise Refused('The body names no ticket. Have the trigger send {"id": "{{ticket.id}}"}.')


def poll(desk: Desk, client: Client) -> None:
    """Finds what lost webhooks were about. A ticket from before the connection waits for a webhook of its own."""
    connected_at, up_to = desk.connections.polled("zendesk")
    with desk.connections.calling("zendesk"):
        listed = (one for page in client.pages(_LATEST_FIRST) for one in page["tickets"])
        changed = list(takewhile(lambda one: datetime.fromisoformat(one["updated_at"]) >= up_to - _OVERLAP, listed))
    polled_at = desk.clock()
    with desk.engine.db.write() as session:
        for ticket in filter(is_for_the_agent, changed):
            thread_id = f"zendesk/{ticket['id']}"
            is_new = datetime.fromisoformat(ticket["created_at"]) >= connected_at - _OVERLAP
            if is_new or session.get(ThreadRow, thread_id) is not None:
                outbox.send_once(session, thread_id, CHANGED)
    desk.connections.polled("zendesk", polled_at)


def senders(desk: Desk) -> list[Sender]:
    return [] if missing_settings(desk.settings, NEEDED) else [ZendeskSender(desk)]


def jobs(desk: Desk) -> list[Job]:
    if missing_settings(desk.settings, NEEDED):
        return []
    return [Job("poll-zendesk", _POLL_SECONDS, partial(poll, desk, Client(desk.settings, desk.http, desk.clock)))]


def checks(settings: Settings) -> list[Check]:
    if not any(getattr(settings, name) for name in NEEDED):
        return []
    if missing := missing_settings(settings, NEEDED):
        return [Check(name="zendesk", ok=False, detail=missing)]
    with httpx.Client() as http:
        return [checked("zendesk", partial(_signed_in, Client(settings, http, partial(datetime.now, UTC))))]


def _signed_in(client: Client) -> str:
    name = client.me.get("name") or client.me["id"]
    client.call("GET", "/tickets?page[size]=1")
    return f"Signed in as {name}, who can read tickets. Writing is first tried with the first reply."


CONNECTOR = Connector(senders, jobs, checks)
