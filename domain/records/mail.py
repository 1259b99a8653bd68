"""Mail that comes in, mail that goes out, and what staff see of both."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from tierone.domain.conversation.inquiry import Reply
from tierone.domain.fields import MAX_TEXT_LENGTH

MAIL = "mail"
"""Its destination in the outbox."""
MAX_MAIL_BYTES = 25 * 1024**2
HEAD_BYTES = 64 * 1024
"""What is kept of a mail that is over the limit."""

HoldKind = Literal["bounce", "automatic", "list", "own", "old", "unreadable", "refused", "pitch", "spam", "copied"]
MailState = Literal["queued", "retrying", "sent", "refused", "bounced", "dropped"]
"""`sent` means that the team's mail server took it."""
LOST: tuple[MailState, ...] = ("refused", "bounced", "dropped")

_NAME_LENGTH = 30
_OWN_ID = re.compile(r"tierone\.([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})@")
_PREFIXES = re.compile(r"^(?:(?:re|aw|sv|antw|odp|res|rif|fwd?|wg|tr|rv|回复|答复|转发)(?:\[\d+\])? ?[:：] *)+", re.I)


class Attachment(BaseModel):
    name: str
    type: str
    size: int


@dataclass(frozen=True)
class Hold:
    """Why a mail is set aside for staff, and not answered."""

    kind: HoldKind
    reason: str


@dataclass(frozen=True)
class Letter:
    """What was read from a raw mail."""

    digest: str
    """The same for two copies of a mail, whatever route each took."""
    sender: str | None
    verified: bool = False
    sender_name: str | None = None
    reply_to: str | None = None
    recipients: list[str] = field(default_factory=list)
    subject: str = ""
    header_id: str | None = None
    references: list[str] = field(default_factory=list)
    """The nearest last."""
    dated: datetime | None = None
    """By the writer's own word."""
    text: str = ""
    words: str = ""
    """The text without its quoted history and signature."""
    is_cut: bool = False
    attachments: list[Attachment] = field(default_factory=list)
    hold: Hold | None = None
    mentions: list[str] = field(default_factory=list)
    """Every address in a mail that is held, so that erasing any of them finds it."""
    answers: list[str] = field(default_factory=list)
    """The ids of Tierone's own messages that a held mail names."""

    @property
    def has_unread(self) -> bool:
        return bool(self.attachments) or len(self.text) - len(self.words) > _NAME_LENGTH


def own_header_id(message_id: str, domain: str) -> str:
    return f"<tierone.{message_id}@{domain}>"


def own_messages_in(text: str) -> list[str]:
    return list(dict.fromkeys(_OWN_ID.findall(text)))


def bare_subject(subject: str) -> str:
    """Without the marks that replying and forwarding put before it."""
    return _PREFIXES.sub("", subject)


def question_of(letter: Letter) -> tuple[str, str | None]:
    """The text of the inquiry, and the reason if it is for staff alone."""
    subject = bare_subject(letter.subject)
    if letter.hold and letter.hold.kind in ("unreadable", "refused"):
        return subject or "(no text)", letter.hold.reason
    if letter.is_cut or len(letter.words) > MAX_TEXT_LENGTH:
        return letter.words or letter.text or "(no text)", f"The mail is over {MAX_TEXT_LENGTH:,} characters long."
    if letter.words:
        return letter.words, None
    if letter.attachments:
        names = ", ".join(one.name for one in letter.attachments)
        return f"(attached: {names})", "The mail has an attachment and no text."
    if subject and subject == letter.subject:
        return subject, None
    return (letter.text, "The mail has no new words.") if letter.text else (subject or "(no text)", None)


class MailReply(Reply):
    text: str = Field(description="The new words found in the mail.")
    mail_id: str | None = Field(None, description="Null if nothing was kept, because its customer has been erased.")


class KeptMail(BaseModel):
    """A mail that came in."""

    id: str
    message_id: str | None = Field(description="Its entry in the customer's timeline, unless it is held.")
    sender: str | None
    sender_name: str | None = None
    verified: bool
    subject: str
    text: str = Field(description="With its quoted history, up to the length of an inquiry.")
    attachments: list[Attachment]
    received_at: datetime
    held: HoldKind | None
    reason: str | None


class Undelivered(BaseModel):
    """A mail or a webhook's call that has failed at least once."""

    id: str
    kind: Literal["mail", "webhook"]
    to: str = Field(description="An address, or a webhook's host.")
    event: str
    issue_id: str | None
    error: str
    attempts: int
    created_at: datetime
    next_try_at: datetime | None = Field(description="Null once Tierone has given up.")


class RelatedMail(KeptMail):
    issue_id: str | None = Field(description="The issue that it is on, unless it is held.")


class IssueMail(BaseModel):
    received: list[KeptMail]
    held: list[KeptMail] = Field(description="Bounces of the replies, and robots' answers to them.")
    undelivered: list[Undelivered]
    states: dict[str, MailState] = Field({}, description="Of the replies that go by mail, by their messages' ids.")
    related: list[RelatedMail] = Field([], description="What others wrote in the same thread.")


@dataclass(frozen=True)
class Outgoing:
    """A reply, with all that places it in the customer's thread."""

    to: str
    subject: str
    text: str
    header_id: str
    references: list[str]
    automatic: bool
    written_at: datetime


@dataclass(frozen=True)
class Cursor:
    """How far a mailbox has been read."""

    mailbox: str
    validity: int
    uid: int
    connected_at: datetime
    renumbered_to: int = 0
    """After the server renumbered its mail, any up to this one may be from before the connection."""


class MailboxState(BaseModel):
    checked_at: datetime
    problem: str | None
