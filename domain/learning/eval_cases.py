"""What an evaluation puts to the agent: labelled questions, and scripted conversations."""

import re
from datetime import timedelta
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from tierone.domain.conversation.inquiry import Channel, Priority, ReplyType
from tierone.domain.fields import Line, Name, Text
from tierone.domain.records.customers import Profile

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_PAUSE = re.compile(r"(?i)(\d{1,3}(?:\.\d+)?) *(s|sec|second|m|min|minute|h|hr|hour|d|day|w|week)s?")


def _pause(written: object) -> timedelta:
    if not (match := _PAUSE.fullmatch(str(written).strip())):
        raise ValueError("write a pause like '45 minutes', '3 hours' or '2 days'")
    return timedelta(**{_UNITS[match[2][0].lower()]: float(match[1])})


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


_AnyCase = BeforeValidator(_lower)
Names = Annotated[list[Name], BeforeValidator(_listed)]
"""A list of one may be written without its brackets."""


class Question(BaseModel):
    """With what staff say of it."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    text: Text
    source_ids: list[Name] | None = None
    """Any of these answers it. Empty: none does. Nothing: unknown."""
    category: Line | None = None
    channel: Channel = "email"
    place: str = ""
    """Its file and row, for messages."""


class _Written(BaseModel):
    # A misspelt expectation must not pass for want of being checked.
    model_config = ConfigDict(extra="forbid")


class Expected(_Written):
    """What is left out is not checked."""

    type: Annotated[ReplyType, _AnyCase] | None = None
    category: Annotated[Name, _AnyCase] | None = None
    source: Names | None = None
    """The main source is one of these. Empty: there is none."""
    reasons: Names | None = None
    """All of these are among the reasons. Empty: there are none."""
    priority: Annotated[Priority, _AnyCase] | None = None
    contact_count: int | None = None
    says: Names = []
    never_says: Names = []


class Step(_Written):
    """The customer writes, or staff resolve the latest issue."""

    text: Text | None = None
    staff: Text | None = None
    channel: Annotated[Channel, _AnyCase] | None = None
    """Left out: as before."""
    after: Annotated[timedelta, BeforeValidator(_pause)] = timedelta(minutes=1)
    expect: Expected = Expected()

    @model_validator(mode="after")
    def _one_speaker(self) -> Self:
        if bool(self.text) == bool(self.staff):
            raise ValueError("a turn has either text, from the customer, or staff")
        if self.staff and self.expect.model_fields_set:
            raise ValueError("the agent does not reply to staff, so there is nothing to expect")
        return self


class Conversation(_Written):
    name: Name
    customer: Profile | None = None
    verified: bool = True
    turns: list[Step] = Field(min_length=1, max_length=200)
    place: str = ""

    @field_validator("customer", mode="before")
    @classmethod
    def _known_facts(cls, given: object) -> object:
        if isinstance(given, dict) and (unknown := given.keys() - Profile.model_fields.keys()):
            raise ValueError(f"there is no fact {min(unknown)}; the facts are: {', '.join(Profile.model_fields)}")
        return given

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        if self.turns[0].staff:
            raise ValueError("the customer must write first")
        if all(step.expect == Expected() for step in self.turns):
            raise ValueError("no turn has an expect, so it could never fail")
        return self
