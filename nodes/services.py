"""What the stages work with. The desk builds it."""

from dataclasses import dataclass
from random import Random
from typing import Any

from tierone.domain.settings import Settings
from tierone.knowledge.library import Library
from tierone.models.embedder import Embedder
from tierone.models.head import Head
from tierone.models.protocol import Model
from tierone.stores.database import Database
from tierone.stores.hindsight import Memory
from tierone.stores.lookup import AccountLookup
from tierone.stores.policy import Policy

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
