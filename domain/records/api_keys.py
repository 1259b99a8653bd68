"""API keys."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

Scope = Literal["full", "inquiry"]


class ApiKey(BaseModel):
    id: str
    name: str
    scope: Scope
    created_at: datetime


class NewApiKey(ApiKey):
    key: str
    """Shown once. Only its hash is kept."""
