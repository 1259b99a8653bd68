"""A call of one of the team's tools, from its proposal to its outcome."""

from datetime import datetime
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, Field, PositiveInt

from tierone.domain.fields import Line

ActionStatus = Literal["proposed", "rejected", "lapsed", "approved", "done", "failed", "unknown"]

TOOLS = "tools"
"""The destination of calls in the outbox."""


class ProposedAction(BaseModel):
    id: str
    name: str
    arguments: dict[str, str]
    status: ActionStatus


class Action(ProposedAction):
    ticket_id: str | None = Field(description="Null for one that ran alone and needed nobody.")
    issue_id: str
    words: str = Field(description="What the customer asked.")
    order_id: str | None
    facts: list[str]
    detail: str | None = Field(description="Why it lapsed or failed, or what the tool said.")
    decided_by: str | None
    alone: bool = Field(description="Whether it ran with no approval.")
    review: Literal["waiting", "right", "wrong"] | None
    created_at: datetime


class Limits(BaseModel):
    """Within these an action runs alone."""

    max_amount: Decimal | None = Field(None, gt=0, max_digits=15, description="Of the order, where there is one.")
    currency: Line = Field("", description="Of that amount. An order in another goes to staff.")
    per_customer: PositiveInt = Field(1, le=1_000, description="In 30 days.")
    per_day: PositiveInt = Field(10, le=100_000, description="In 24 hours, for all customers together.")


class Autonomy(BaseModel):
    stopped: bool = False
    limits: dict[str, Limits] = {}
    counted_since: dict[str, datetime] = {}
    """A bad review takes away what the action had earned before."""


class Earned(BaseModel):
    name: str
    decided: int
    unchanged: int
    lower_bound: float
    has_earned: bool
    limits: Limits | None
    ran_alone: int
