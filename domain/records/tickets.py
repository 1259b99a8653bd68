"""An issue handed to staff."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from tierone.domain.conversation.drafts import Draft
from tierone.domain.conversation.inquiry import Channel, Priority
from tierone.domain.conversation.intent import Intent
from tierone.domain.fields import Name, Text

TicketStatus = Literal["pending", "assigned", "waiting", "resolved"]


class Ticket(BaseModel):
    id: str
    issue_id: str
    conversation_id: str
    email: str
    verified: bool
    status: TicketStatus
    priority: Priority
    team: str
    category: str
    channel: Channel
    assignee: str | None
    reasons: list[str]
    inquiry: str
    intent: Intent | None
    draft: Draft | None
    facts: list[str]
    note: str
    response: str | None
    notes: str | None
    created_at: datetime
    resolved_at: datetime | None


class Note(BaseModel):
    """For staff only."""

    author: str
    text: str
    created_at: datetime


class TicketChange(BaseModel):
    """What is left out stays as it is."""

    category: Name | None = None
    priority: Priority | None = None
    assignee: Name | None = Field(None, description="Null puts the ticket back in the queue.")


class Resolution(BaseModel):
    """How staff settled an issue."""

    response: Text | None = Field(
        None, description="Sent to the customer, unless it was the last thing they were sent."
    )
    source_ids: list[Name] | None = Field(
        None, max_length=20, description="The sources that answer it. Empty: none does. Left out: unknown."
    )
    category: Name | None = Field(None, description="Corrects the category.")
    notes: Text | None = Field(None, description="For staff only.")
    successful: bool = True


def verdict_on(draft: Draft | None, responses: list[str], source_ids: list[str] | None) -> bool | None:
    """Whether staff's handling shows the draft to be right. A reworded reply shows nothing."""
    if draft is None:
        return None
    if source_ids is not None and draft.source_id:
        return draft.source_id in source_ids
    return True if any(is_the_draft(draft, response) for response in responses) else None


def is_the_draft(draft: Draft | None, response: str) -> bool:
    return draft is not None and response.split() == draft.text.split()
