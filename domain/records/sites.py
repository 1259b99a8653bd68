"""A help site that the knowledge is read from."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

Unusable = Literal["script", "sign_in", "links", "empty"]


class SitePage(BaseModel):
    """What was read at one address. It is kept, so that the next reading can ask whether it has changed."""

    url: str
    key: str = ""
    """Its id, where a help desk gives one."""
    title: str = ""
    text: str = ""
    language: str = ""
    canonical: str | None = None
    links: list[str] = []
    unusable: Unusable | None = None
    etag: str | None = None
    modified: str | None = None


class HelpSite(BaseModel):
    id: str
    url: str
    articles: int
    succeeded_at: datetime | None = Field(description="The end of the last reading that was whole.")
    tried_at: datetime | None
    due_at: datetime
    progress: str | None = Field(description="How far the reading in hand has got.")
    errors: list[str]
    warnings: list[str] = Field(description="What the last reading passed over.")
