"""What staff and customers tell the agent about its answers."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from tierone.domain.conversation.inquiry import Citation
from tierone.domain.fields import Line, Text
from tierone.domain.learning.sources import Naming

Satisfaction = Literal["satisfied", "neutral", "dissatisfied"]
ProposalStatus = Literal["pending", "approved", "rejected", "withdrawn"]


class Review(BaseModel):
    """A sent answer or a draft for a past question, drawn at random for a spot check."""

    id: str
    issue_id: str
    question: str
    answer: str
    sources: list[Citation]
    confidence: float
    chance: float = Field(description="The chance that it had of being drawn.")
    correct: bool | None
    source_ids: list[str] | None
    section_ids: list[str] | None
    created_at: datetime
    past: bool = Field(False, description="The question is from an imported ticket, and the draft was never sent.")


class Judgement(Naming):
    correct: bool


class Feedback(BaseModel):
    satisfaction: Satisfaction
    comment: Text | None = None


class Removal(BaseModel):
    """Words of staff's reply that were left out of a proposal."""

    words: str
    why: str


class Proposal(BaseModel):
    """A staff answer, cleaned of personal details, that waits to become knowledge."""

    id: str
    issue_id: str
    status: ProposalStatus
    question: str
    title: str
    text: str
    source_id: str | None
    created_at: datetime
    removed: list[Removal] | None = None
    asked: int = Field(1, description="The issues in which staff gave this answer. They are decided on together.")


class Approval(BaseModel):
    """Changes to make to a proposal as it is approved."""

    title: Line | None = None
    text: Text | None = None


class Gap(BaseModel):
    """Similar questions that nothing answered."""

    size: int
    questions: list[str] = Field(description="The most typical first.")


class FilledGap(BaseModel):
    """A gap whose questions staff have made examples of a source."""

    source_id: str
    question: str
    issue_ids: list[str] = Field(description="The issues that asked. The id of any of them undoes it.")


class Taught(BaseModel):
    """Staff's verdict on a resolved ticket."""

    successful: bool
    source_ids: list[str] | None
    draft_correct: bool | None


class Dispute(BaseModel):
    """What staff taught from an issue, whose customer was then dissatisfied. It stays until they withdraw it."""

    issue_id: str
    question: str
    comment: str | None
    source_ids: list[str]
    disputed_at: datetime
