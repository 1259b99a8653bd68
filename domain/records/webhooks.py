"""The addresses at which a team's other systems hear what happened."""

from datetime import datetime
from typing import Literal, Self, get_args
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, HttpUrl, model_validator

from tierone.domain.records.customers import Message

Event = Literal[
    "ticket.created",
    "reply.sent",
    "ticket.resolved",
    "action.proposed",
    "action.approved",
    "action.rejected",
    "action.lapsed",
    "action.done",
    "action.failed",
    "action.unknown",
]
Format = Literal["standard", "slack"]

EVENTS: tuple[Event, ...] = get_args(Event)
WEBHOOKS = "webhooks"
"""Their destination in the outbox, where each has a lane of its own."""


class WebhookRequest(BaseModel):
    url: HttpUrl
    format: Format = "standard"
    events: list[Event] = Field([], max_length=20, description="Left out: all that the format has.")

    @model_validator(mode="after")
    def _has_events(self) -> Self:
        offered = EVENTS[:1] if self.format == "slack" else EVENTS
        if set(self.events) - set(offered):
            raise ValueError("Slack's format has only the event ticket.created")
        return self

    def wanted(self, *, has_actions: bool) -> list[Event]:
        usual = EVENTS[:1] if self.format == "slack" else events_of(has_actions=has_actions)
        return [event for event in EVENTS if event in (self.events or usual)]


def events_of(*, has_actions: bool) -> list[Event]:
    return [event for event in EVENTS if has_actions or not event.startswith("action.")]


class Webhook(BaseModel):
    id: str
    url: str
    format: Format
    events: list[Event]
    created_at: datetime


class SignedWebhook(Webhook):
    secret: str = Field(description="Verifies the signatures. It is shown once.")


class SentReply(Message):
    """What the agent or staff told a customer."""

    email: str
    verified: bool
    conversation_id: str
    ticket_id: str | None


def host_of(url: str) -> str:
    """The rest of a webhook's address can be a secret."""
    return urlsplit(url).hostname or ""
