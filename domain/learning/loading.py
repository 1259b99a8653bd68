"""What is loaded from a team's files, and how that went."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from tierone.domain.conversation.inquiry import Channel
from tierone.domain.fields import Email, Line, Moment, Name, Text
from tierone.domain.learning.sources import Naming

DateOrder = Literal["dmy", "mdy"]


class Ingested(BaseModel):
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    errors: list[str] = []
    """One for each file or page that could not be read. What it gave before is kept."""
    warnings: list[str] = []

    def __add__(self, other: "Ingested") -> "Ingested":
        return Ingested(**{name: value + getattr(other, name) for name, value in self})


class PastTicket(Naming):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: Name
    email: Email | None = None
    text: Text
    response: Text | None = None
    created_at: Moment

    channel: Channel = "email"
    category: Line | None = None
    place: str = ""
    """Its file and row, for messages."""


class Imported(BaseModel):
    added: int
    known: int
    verdicts: int
    """Tickets that became evidence for the error budget."""
    reviews: int = 0
    """Past questions whose drafts wait for staff's verdict."""
