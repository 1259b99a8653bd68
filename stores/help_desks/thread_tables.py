"""The tables of other help desks. They outlive an erasure, so that a ticket that is read again brings nothing back."""

from datetime import datetime

from sqlalchemy import BigInteger
from sqlalchemy.orm import Mapped, mapped_column

from tierone.stores.sql.tables import Base, Flag, Json, OfAddress, Seq, partial


class ThreadRow(Base):
    __tablename__ = "threads"

    id: Mapped[str] = mapped_column(primary_key=True)
    url: Mapped[str]
    conversation_id: Mapped[str]
    """Of its writer, while they are unverified."""
    status: Mapped[str]
    """As the help desk last reported it."""
    as_of: Mapped[float]
    silent: Mapped[Flag]
    """Whether turns say nothing in it, because it has gone to staff or is about to."""
    taken: Mapped[Flag]
    """Whether staff have it there, so that even a reply that is waiting to be posted is dropped."""
    wants_note: Mapped[bool]
    step: Mapped[str | None]
    """Names the latest post that was tried."""
    step_at: Mapped[datetime | None]
    """When it was tried, for as long as it is not known whether it arrived."""
    posted_up_to: Mapped[int] = mapped_column(BigInteger, default=0)
    """The help desk's id of the latest post that is on record as made."""
    seen_up_to: Mapped[int] = mapped_column(BigInteger, default=0)
    """The id of the latest post that the help desk has shown."""


class ThreadEventRow(Base):
    """Once it has had its effect, only its id is kept."""

    __tablename__ = "thread_events"
    __table_args__ = (partial("ix_thread_events_waiting", "thread_id", where="event IS NOT NULL"),)

    seq: Mapped[Seq]
    id: Mapped[str] = mapped_column(unique=True)
    thread_id: Mapped[str]
    email: Mapped[OfAddress | None]
    event: Mapped[Json | None]


class ConnectionRow(Base):
    __tablename__ = "connections"

    name: Mapped[str] = mapped_column(primary_key=True)
    since: Mapped[datetime]
    polled_up_to: Mapped[datetime | None]
    heard_at: Mapped[datetime | None]
    reached_at: Mapped[datetime | None]
    failed_at: Mapped[datetime | None]
    error: Mapped[str | None]
    is_locked_out: Mapped[Flag]
    paused_until: Mapped[datetime | None]
