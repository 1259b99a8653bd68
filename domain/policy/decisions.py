"""One entry of the decision log."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from tierone.domain.conversation.inquiry import Channel
from tierone.domain.policy.thresholds import Outcome

Choice = Literal["held", "escalated"]


class Decision(BaseModel):
    id: str
    issue_id: str | None
    category: str
    contact_count: int
    channels: list[Channel]
    decision: Choice
    threshold_used: int
    waived: list[str]
    decided_at: datetime
    outcome: Outcome | None
    confirmed: bool
    outcome_at: datetime | None


class RepeatCheck(BaseModel):
    """What `repeat_contact` alone says of a customer's latest unresolved issue."""

    escalate: bool
    threshold_used: int
    note: str
    contact_count: int = 0
    decision_id: str | None = None
    ticket_id: str | None = None
