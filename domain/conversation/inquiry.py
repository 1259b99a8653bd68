"""What comes in and what goes out."""

from datetime import datetime, timedelta
from typing import Literal

from pydantic import BaseModel, Field

from tierone.domain.conversation.intent import Intent
from tierone.domain.errors import Refused
from tierone.domain.fields import Email, Line, Moment, Name, Text
from tierone.domain.learning.sources import SourceType
from tierone.domain.records.actions import ProposedAction

Channel = Literal["chat", "email", "phone"]
Priority = Literal["low", "medium", "high", "urgent"]
ReplyType = Literal["automated", "escalation", "clarification", "acknowledgement", "ignored"]

_CLOCK_SKEW = timedelta(seconds=30)


def time_of(sent_at: datetime | None, now: datetime) -> datetime:
    """When a message was sent. A caller's clock may run a little ahead of ours."""
    if sent_at and sent_at > now + _CLOCK_SKEW:
        raise Refused(f"sent_at is in the future: {sent_at.isoformat()}.")
    return min(sent_at or now, now)


class Inquiry(BaseModel):
    """One message from a customer."""

    email: Email
    text: Text
    verified: bool = Field(description="Whether the caller vouches that the writer owns this address.")
    channel: Channel = "chat"
    subject: Line | None = None
    conversation_id: Name | None = Field(None, description="Continues an unverified conversation.")
    message_id: Name | None = Field(None, description="The same id again returns the first reply.")
    sent_at: Moment | None = Field(None, description="The time of the message, from a trusted caller only.")


class Interaction(BaseModel):
    """A contact that was handled elsewhere, such as a call."""

    email: Email
    channel: Channel
    text: Text
    category: Name | None = None
    sent_at: Moment | None = None


class Placed(BaseModel):
    issue_id: str
    contact_count: int


class CitedSection(BaseModel):
    id: str = Field(description="The source's id, a `#`, and a name that survives edits elsewhere in the source.")
    heading: str = Field(description="Its own, or else the source's title.")
    url: str | None = Field(description="Links to the heading.")


class Citation(BaseModel):
    id: str
    type: SourceType
    title: str
    url: str | None
    relevance: float = Field(description="The chance that this source answers the question.")
    section: CitedSection | None = Field(None, exclude_if=lambda section: section is None)


class Suggestion(BaseModel):
    """A section on offer."""

    source_id: str
    title: str
    heading: str
    url: str | None
    text: str


class Reply(BaseModel):
    """What the customer is told, and the evidence for it."""

    type: ReplyType
    message: str = ""
    confidence: float | None = Field(None, description="Of the best draft, also when it was not sent.")
    sources: list[Citation] = []
    suggestions: list[Suggestion] = Field([], description="The next inquiry picks one by its number or its words.")
    intent: Intent | None = None
    conversation_id: str | None = None
    issue_id: str | None = None
    contact_count: int = 0
    threshold_used: int | None = None
    decision_id: str | None = None
    reasons: list[str] = []
    ticket_id: str | None = None
    priority: Priority | None = None
    estimated_wait_seconds: int | None = None
    review_id: str | None = None
    action: ProposedAction | None = Field(None, exclude_if=lambda action: action is None)
