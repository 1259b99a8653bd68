"""The people who work in the console, and the record of what they did."""

import unicodedata
from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints

from tierone.domain.fields import storable

MIN_PASSWORD = 10

StaffRole = Literal["admin", "agent"]
StaffName = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=100, pattern=r"^[^\n\r\t]*$"),
    BeforeValidator(storable),
]
Password = Annotated[str, StringConstraints(min_length=MIN_PASSWORD, max_length=1_000), BeforeValidator(storable)]


class Member(BaseModel):
    id: str
    name: str
    role: StaffRole
    created_at: datetime


class NewMember(BaseModel):
    name: StaffName = Field(description="They sign in with it, and customers see it on their replies.")
    password: Password
    role: StaffRole = "agent"


class MemberChange(BaseModel):
    """What is left out stays as it is."""

    password: Password | None = Field(None, description="A new one signs them out everywhere.")
    role: StaffRole | None = None


class Session(BaseModel):
    member: Member
    csrf: str


class AuditEntry(BaseModel):
    """It holds no customer's address or words, so erasure has nothing to take from it."""

    at: datetime
    actor: str = Field(description="A member of staff, an API key, or the command line.")
    action: str
    subject: str = Field(description="The id of what was acted on, if anything.")
    detail: str


def login_of(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
