"""The tables of staff accounts, their sessions and the audit trail."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from tierone.stores.sql.tables import Base, Key, Seq


class StaffRow(Base):
    __tablename__ = "staff"

    id: Mapped[Key]
    name: Mapped[str]
    login: Mapped[str] = mapped_column(unique=True)
    """The name, case-folded."""
    role: Mapped[str]
    password_hash: Mapped[str]
    created_at: Mapped[datetime]


class SessionRow(Base):
    __tablename__ = "staff_sessions"

    digest: Mapped[str] = mapped_column(primary_key=True)
    """Of the cookie, so that a backup signs nobody in."""
    staff_id: Mapped[str] = mapped_column(ForeignKey("staff.id", ondelete="CASCADE"), index=True)
    csrf: Mapped[str]
    expires_at: Mapped[datetime]

    member: Mapped[StaffRow] = relationship(lazy="joined", innerjoin=True)


class ViewerRow(Base):
    """When a member of staff last had an issue's page before them."""

    __tablename__ = "viewers"

    issue_id: Mapped[str] = mapped_column(ForeignKey("issues.id", ondelete="CASCADE"), primary_key=True)
    staff_id: Mapped[str] = mapped_column(ForeignKey("staff.id", ondelete="CASCADE"), primary_key=True)
    seen_at: Mapped[datetime]


class AuditRow(Base):
    __tablename__ = "audit"

    seq: Mapped[Seq]
    at: Mapped[datetime]
    actor: Mapped[str]
    action: Mapped[str]
    subject: Mapped[str]
    detail: Mapped[str]
