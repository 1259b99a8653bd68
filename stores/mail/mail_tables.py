"""The tables of mail and webhooks."""

from datetime import datetime
from typing import Annotated

from sqlalchemy import JSON, BigInteger, ForeignKey, Index, LargeBinary, Text
from sqlalchemy.orm import Mapped, mapped_column

from tierone.domain.records.mail import HoldKind
from tierone.stores.sql.tables import Base, Expiring, Json, Key, OfAddress, PublicId, Seq, partial

OfMessage = Annotated[str, mapped_column(ForeignKey("messages.id", ondelete="CASCADE"), index=True)]
OfMail = Annotated[str, mapped_column(ForeignKey("mails.id", ondelete="CASCADE"), primary_key=True)]


class MailRow(Base):
    """A mail that came in. It is a customer's message, or it is held."""

    __tablename__ = "mails"
    __table_args__ = (partial("ix_mails_held", "position", where="held IS NOT NULL"),)

    seq: Mapped[Seq]
    id: Mapped[PublicId]
    digest: Mapped[str] = mapped_column(unique=True)
    message_id: Mapped[OfMessage | None]
    about_id: Mapped[OfMessage | None]
    """The reply that a held mail bounces or answers."""
    sender: Mapped[OfAddress | None]
    sender_name: Mapped[str | None]
    verified: Mapped[bool]
    conversation_id: Mapped[str | None]
    """That of an unverified sender."""
    header_id: Mapped[str | None] = mapped_column(index=True)
    thread: Mapped[list[str]]
    root_id: Mapped[str | None] = mapped_column(index=True)
    """The Message-ID that its thread began with, whoever wrote that."""
    subject: Mapped[str]
    text: Mapped[str]
    attachments: Mapped[list[Json]] = mapped_column(JSON)
    received_at: Mapped[datetime]
    position: Mapped[int] = mapped_column(BigInteger)
    """Puts the newest first."""
    held: Mapped[HoldKind | None] = mapped_column(Text)
    reason: Mapped[str | None]
    held_at: Mapped[Expiring | None]


class OriginalRow(Base):
    """A mail's bytes, which hold its attachments too."""

    __tablename__ = "mail_originals"

    mail_id: Mapped[OfMail]
    raw: Mapped[bytes] = mapped_column(LargeBinary)


class MentionRow(Base):
    """An address in a held mail. The mail goes when the address is erased."""

    __tablename__ = "mail_mentions"
    __table_args__ = (Index(None, "address"),)

    mail_id: Mapped[OfMail]
    address: Mapped[str] = mapped_column(primary_key=True)


class MarkRow(Base):
    """The hash of a mail that came in, or the id of one that went out. It outlives erasure, to keep the mail out.

    Erased inquiries and past tickets have one too.
    """

    __tablename__ = "mail_marks"

    mark: Mapped[str] = mapped_column(primary_key=True)


class SentRow(Base):
    """A reply that is sent by mail, from its first try on."""

    __tablename__ = "mails_sent"

    message_id: Mapped[str] = mapped_column(ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True)
    header_id: Mapped[str] = mapped_column(unique=True)
    recipient: Mapped[OfAddress]
    conversation_id: Mapped[str | None]
    refusal: Mapped[str | None]
    """The server's own words, which can quote the address and so stay out of the outbox."""
    dropped_at: Mapped[datetime | None]


class MailboxRow(Base):
    __tablename__ = "mailboxes"

    mailbox: Mapped[str] = mapped_column(primary_key=True)
    cursor: Mapped[Json | None]
    checked_at: Mapped[datetime]
    problem: Mapped[str | None]


class PresenceRow(Base):
    """When the chat last gave a customer their messages."""

    __tablename__ = "chat_presence"

    customer_id: Mapped[str] = mapped_column(ForeignKey("customers.id", ondelete="CASCADE"), primary_key=True)
    seen_at: Mapped[datetime]


class WebhookRow(Base):
    __tablename__ = "webhooks"

    id: Mapped[Key]
    url: Mapped[str]
    format: Mapped[str]
    events: Mapped[list[str]]
    secret: Mapped[str]
    created_at: Mapped[datetime]
