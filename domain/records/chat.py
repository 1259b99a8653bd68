"""The customer chat. These records are all that a visitor is ever shown."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints

from tierone.domain.fields import Email, storable
from tierone.domain.learning.teaching import Satisfaction
from tierone.domain.records.customers import Role

MAX_CHAT_TEXT = 4_000

ChatText = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_CHAT_TEXT), BeforeValidator(storable)
]


class Visitor(BaseModel):
    email: Email
    conversation_id: str | None = None
    """Made by the server. A visitor whose address the site has signed has none."""


class ChatSource(BaseModel):
    title: str
    url: str | None


class ChatChoice(BaseModel):
    label: str
    preview: str
    text: str = Field(description="What to send in order to pick it.")


class ChatLine(BaseModel):
    id: str
    role: Role
    author: str | None
    text: str
    html: str = Field(description="The text with its steps, emphasis, code and links, and without a list of choices.")
    sent_at: datetime
    sources: list[ChatSource]
    choices: list[ChatChoice]
    feedback: Satisfaction | Literal["wanted"] | None = Field(description="Null where none is taken.")
    commented: bool = Field(description="Whether the visitor has said what was wrong.")


class Transcript(BaseModel):
    items: list[ChatLine]
    with_staff: bool = Field(description="Whether a person is to reply.")
    mailed: bool = Field(False, description="Whether that reply is mailed to a visitor who has left.")
