"""The service's figures."""

from datetime import datetime

from pydantic import BaseModel, Field

from tierone.domain.policy.budget import Budget


class Resolutions(BaseModel):
    confirmed: int = Field(description="The customer said that it was solved.")
    quiet: int = Field(description="Answered, and then not heard of again.")
    by_staff: int
    unresolved: int


class Endings(BaseModel):
    answered_at_once: int
    answered_after_pick: int
    handed_over: int


class Report(BaseModel):
    """Imported tickets are left out. A share or a time is null where there is nothing to work it out from."""

    since: datetime | None
    turns: dict[str, int] = Field(description="By the type of the reply.")
    endings: Endings
    automation_rate: float | None = Field(description="Answers given at once, of all the `endings`.")
    escalations: dict[str, int] = Field(description="By reason. A ticket can have several.")
    open_tickets: int
    issues: int
    resolutions: Resolutions
    return_rate: float | None = Field(description="Held decisions after which the customer came back.")
    satisfaction: dict[str, int]
    turn_seconds: float | None = Field(description="The mean time that the agent took.")
    first_reply_seconds: float | None = Field(description="The median time to staff's first reply.")
    classification_accuracy: float | None = Field(description="Resolved tickets whose category staff left as it was.")
    tokens: int
    cost: float = Field(description="In dollars, at the prices in the settings.")
    budget: Budget
    undelivered: dict[str, int] = Field(description="Outbox entries that are waiting, by destination.")
