"""An issue handed to staff."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from tierone.domain.conversation.drafts import Draft, Passage
from tierone.domain.conversation.inquiry import Channel, Citation, Priority
from tierone.domain.conversation.intent import Intent
from tierone.domain.fields import Name, Text
from tierone.domain.learning.sources import Naming, source_of_section

TicketStatus = Literal["pending", "assigned", "waiting", "in_help_desk", "resolved"]


class TicketIssue(BaseModel):
    """One of the issues on a ticket."""

    issue_id: str
    inquiry: str
    category: str
    draft: Draft | None
    note: str
    sections: list[Citation] = Field(description="The nearest, when it was handed over.")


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
    issues: list[TicketIssue] = Field(description="Its first issue, and those that the same sitting added.")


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


LastSeen = Annotated[
    Name | None, Field(description="The id of the last message that the sender saw. A later one gives a 409.")
]


class TicketVerdict(Naming):
    """What staff say answers a ticket."""

    issues: dict[Name, Naming] = Field(
        {}, max_length=50, description="What answers each issue of a ticket that has several, by the issue's id."
    )
    successful: bool = True


class Resolution(TicketVerdict):
    """How staff settled an issue."""

    response: Text | None = Field(
        None, description="Sent to the customer, unless it was the last thing they were sent."
    )
    category: Name | None = Field(None, description="Corrects the category.")
    notes: Text | None = Field(None, description="For staff only.")
    last_seen: LastSeen = None


def verdict_on(draft: Draft | None, responses: list[str], named: Naming) -> bool | None:
    """Whether staff's handling shows the draft to be right. A reworded reply shows nothing."""
    if draft is None:
        return None
    if draft.passages and (verdict := is_named(draft.passages[0], named.source_ids, named.section_ids)) is not None:
        return verdict
    return True if any(is_the_draft(draft, response) for response in responses) else None


def is_named(passage: Passage, source_ids: list[str] | None, section_ids: list[str] | None) -> bool | None:
    """Naming an article does not confirm one of its sections, unless it has no other."""
    if source_ids is None or passage.source.id not in source_ids:
        return None if source_ids is None else False
    if own := [key for key in section_ids or [] if source_of_section(key) == passage.source.id]:
        return passage.section_id in own if passage.section_id else None
    return True if passage.whole or not passage.section_id else None


def is_the_draft(draft: Draft | None, response: str) -> bool:
    return draft is not None and response.split() == draft.text.split()
