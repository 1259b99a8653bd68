"""What comes in and what goes out."""

from typing import Literal

from pydantic import BaseModel, Field

from tierone.domain.fields import Email, Line, Moment, Name, Text
from tierone.domain.intent import Intent
from tierone.domain.sources import SourceType

Channel = Literal["chat", "email", "phone"]
Priority = Literal["low", "medium", "high", "urgent"]
ReplyType = Literal["automated", "escalation", "clarification", "acknowledgement", "ignored"]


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


class Citation(BaseModel):
    id: str
    type: SourceType
    title: str
    url: str | None
    relevance: float = Field(description="The chance that this source answers the question.")


class Reply(BaseModel):
    """What the customer is told, and the evidence for it."""

    type: ReplyType
    message: str = ""
    confidence: float | None = Field(None, description="Of the best draft, also when it was not sent.")
    sources: list[Citation] = []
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
