"""What the stages work with. The desk builds it."""

from dataclasses import dataclass
from random import Random
from typing import Any

from tierone.domain.settings.settings import Settings
from tierone.knowledge.search.library import Library
from tierone.models.local.head import Head
from tierone.models.roles import Model
from tierone.models.text.embedder import Embedder
from tierone.stores.conversations.hindsight import Memory
from tierone.stores.conversations.lookup import AccountLookup
from tierone.stores.escalation.policy import Policy
from tierone.stores.sql.database import Database

Update = dict[str, Any]
"""The fields of the state that a stage changes."""


@dataclass(frozen=True)
class Services:
    settings: Settings
    db: Database
    policy: Policy
    library: Library
    embedder: Embedder
    model: Model
    record_questions: Head
    """Tells which fact of their own record a customer asks for."""
    lookup: AccountLookup | None
    memory: Memory | None
    random: Random
