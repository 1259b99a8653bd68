"""The tables of help sites."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from tierone.stores.sql.tables import Base, Json, Key


class SiteRow(Base):
    __tablename__ = "sites"

    id: Mapped[Key]
    url: Mapped[str] = mapped_column(unique=True)
    trusted: Mapped[bool]
    """It was given on the command line, and so may be on a private network."""
    due_at: Mapped[datetime]
    tried_at: Mapped[datetime | None]
    succeeded_at: Mapped[datetime | None]
    progress: Mapped[str | None]
    errors: Mapped[list[str]]
    warnings: Mapped[list[str]]


class SitePageRow(Base):
    __tablename__ = "site_pages"

    site_id: Mapped[str] = mapped_column(ForeignKey("sites.id", ondelete="CASCADE"), primary_key=True)
    url: Mapped[str] = mapped_column(primary_key=True)
    page: Mapped[Json]
