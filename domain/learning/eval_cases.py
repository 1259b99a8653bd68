"""What an evaluation puts to the agent: labelled questions, and scripted conversations."""

import re
from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveInt, field_validator, model_validator

from tierone.domain.conversation.entities import words_in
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

    type: Annotated[list[Annotated[ReplyType, _AnyCase]], BeforeValidator(_listed)] | None = None
    """One of these."""
    category: Annotated[Name, _AnyCase] | None = None
    source: Names | None = None
    """The main source is one of these. Empty: there is none."""
    reasons: Names | None = None
    """All of these are among the reasons. Empty: there are none."""
    priority: Annotated[Priority, _AnyCase] | None = None
    contact_count: int | None = None
    says: Names = []
    never_says: Names = []
    answer: Names = []
    """The answer holds one of these phrases. From an offer, the customer picks the section that does."""
    handed_over: bool | None = None
    """It ends on a ticket. To an offer that holds no `answer`, the customer says that none fits."""
    silent: bool | None = None
    tickets: int | None = None
    """How many the conversation has had so far."""
    same_issue_as: PositiveInt | None = None
    same_ticket_as: PositiveInt | None = None
    ticket_says: Names = []
    resolved: bool | None = None
    language: Annotated[Name, _AnyCase] | None = None
    action: Names | None = None
    """One of these is proposed. Empty: none is."""
    arguments: dict[Name, Annotated[str, BeforeValidator(str)]] = {}
    """The proposal has these among its arguments."""


class Step(_Written):
    """The customer writes, or staff act on the latest ticket."""

    text: Text | None = None
    person: bool = False
    """The customer presses the button for a person."""
    staff: Text | None = None
    """Staff send this and resolve."""
    staff_reply: Text | None = None
    staff_does: Annotated[Literal["take_over", "hand_back"], _AnyCase] | None = None
    channel: Annotated[Channel, _AnyCase] | None = None
    """Left out: as before."""
    after: Annotated[timedelta, BeforeValidator(_pause)] = timedelta(minutes=1)
    expect: Expected = Expected()

    @model_validator(mode="after")
    def _one_speaker(self) -> Self:
        if sum(map(bool, [self.text, self.staff, self.staff_reply, self.staff_does])) != 1:
            raise ValueError("a turn has either text, from the customer, or one of staff, staff_reply and staff_does")
        if not self.text and self.expect.model_fields_set:
            raise ValueError("the agent does not reply to staff, so there is nothing to expect")
        return self


class Conversation(_Written):
    name: Name
    customer: Profile | None = None
    verified: bool = True
    draft_only: bool = False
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
        if not self.turns[0].text:
            raise ValueError("the customer must write first")
        for number, step in enumerate(self.turns, 1):
            if max(step.expect.same_issue_as or 0, step.expect.same_ticket_as or 0) >= number:
                raise ValueError(f"turn {number} can only be compared with an earlier turn")
        if all(step.expect == Expected() for step in self.turns):
            raise ValueError("no turn has an expect, so it could never fail")
        return self


class Need(BaseModel):
    """What one question needs to be told."""

    any: Names = Field(min_length=1)
    """A text that holds any of these phrases meets the need."""


class NeedingTurn(BaseModel):
    text: Text
    needs: list[Need] = Field(max_length=20)
    """One for each question in it, and none if the knowledge has no answer."""


class AnswerCase(BaseModel):
    """One customer's messages, judged by the words of the replies."""

    kind: Line = "question"
    language: Line = "en"
    channel: Channel = "chat"
    turns: list[NeedingTurn] = Field(min_length=1, max_length=200)
    place: str = ""


def holds_any(text: str, phrases: Sequence[str]) -> bool:
    """Only the words count: not their case, their punctuation, or a link between them."""
    said = _wording(text)
    return any(_wording(phrase) in said for phrase in phrases)


def _wording(text: str) -> str:
    return f" {' '.join(words_in(text))} "
