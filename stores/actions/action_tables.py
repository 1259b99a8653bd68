"""The table of actions."""

from datetime import datetime

from sqlalchemy import Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from tierone.domain.records.actions import ActionStatus
from tierone.stores.sql.tables import Base, Flag, Json, OfCustomer, OfIssue, PublicId, Seq, partial


class ActionRow(Base):
    __tablename__ = "actions"
    __table_args__ = (
        Index(None, "customer_id", "status"),
        Index(None, "name", "decided_at"),
        partial("ix_actions_review", "seq", where="review = 'waiting'"),
    )

    seq: Mapped[Seq]
    id: Mapped[PublicId]
    customer_id: Mapped[OfCustomer]
    issue_id: Mapped[OfIssue]
    ticket_id: Mapped[str | None] = mapped_column(index=True)
    name: Mapped[str]
    call: Mapped[Json]
    order_id: Mapped[str | None]
    words: Mapped[str]
    status: Mapped[ActionStatus] = mapped_column(Text, index=True)
    detail: Mapped[str | None]
    created_at: Mapped[datetime]
    decided_by: Mapped[str | None]
    decided_at: Mapped[datetime | None]
    unchanged: Mapped[bool | None]
    """Whether staff approved it as it was proposed. It is null until staff have decided."""
    alone: Mapped[Flag]
    called_at: Mapped[datetime | None]
    """It is committed before the call, so that no crash can lead to a second."""
    review: Mapped[str | None]
