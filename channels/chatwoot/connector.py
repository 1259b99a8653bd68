"""Chatwoot as a channel: its webhook, what sends, and what `tierone doctor` checks."""

from collections.abc import Mapping
from datetime import timedelta
from functools import partial

import httpx

from tierone.channels.chatwoot import events
from tierone.channels.chatwoot.client import Client
from tierone.channels.chatwoot.sender import ChatwootSender
from tierone.channels.connector import Connector
from tierone.channels.help_desk import Accepted, WrongSignature, missing_settings
from tierone.desk.desk import Desk
from tierone.desk.runtime.deliveries import Sender
from tierone.domain.errors import Refused
from tierone.domain.records.checks import Check, checked
from tierone.domain.settings.settings import Settings, revealed

NEEDED = ("chatwoot_url", "chatwoot_bot_token", "chatwoot_secret")

_LOCKED_OUT = timedelta(minutes=10)


def receive(desk: Desk, headers: Mapping[str, str], body: bytes) -> Accepted:
    """Chatwoot opens a conversation for staff when the bot fails on a message, so one that is of no use gets a 200."""
    if missing := missing_settings(desk.settings, NEEDED):
        raise WrongSignature(f"Chatwoot is not connected. {missing}")
    events.verify(headers, body, (revealed(desk.settings.chatwoot_secret) or "").strip(), desk.clock())
    try:
        event = events.event_in(desk, body, headers.get("x-chatwoot-delivery") or headers["x-chatwoot-signature"])
    except (ValueError, TypeError, AttributeError):
        raise Refused("The event is not in the shape that Chatwoot sends.") from None
    if not event:
        return Accepted()
    desk.threads.store([event], pushed=True)
    health = desk.connections.get("chatwoot")
    cannot_reply = health.is_locked_out and health.failed_at and abs(desk.clock() - health.failed_at) < _LOCKED_OUT
    return Accepted(partial(desk.threads.work, event.thread_id), health.error if cannot_reply else None)


def senders(desk: Desk) -> list[Sender]:
    return [] if missing_settings(desk.settings, NEEDED) else [ChatwootSender(desk)]


def checks(settings: Settings) -> list[Check]:
    if not any(getattr(settings, name) for name in NEEDED):
        return []
    if missing := missing_settings(settings, NEEDED):
        return [Check(name="chatwoot", ok=False, detail=missing)]
    with httpx.Client() as http:
        return [checked("chatwoot", Client(settings, http).check, "Check TIERONE_CHATWOOT_URL and the token.")]


CONNECTOR = Connector(senders, checks=checks)
