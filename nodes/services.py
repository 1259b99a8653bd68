"""What the stages work with. The desk builds it."""

from dataclasses import dataclass
from random import Random

from tierone.domain.settings.settings import Settings
from tierone.knowledge.search.library import Library
from tierone.knowledge.search.section_search import SectionSearch
from tierone.models.local.classifier import Classifier
from tierone.models.local.head import Head
from tierone.models.local.requests import RequestReader
from tierone.models.roles import Models
from tierone.models.text.embedder import Embedder
from tierone.stores.conversations.hindsight import Memory
from tierone.stores.conversations.lookup import AccountLookup
from tierone.stores.escalation.policy import Policy
from tierone.stores.sql.database import Database


@dataclass(frozen=True)
class Services:
    settings: Settings
    db: Database
    policy: Policy
    library: Library
    sections: SectionSearch
    embedder: Embedder
    models: Models
    classifier: Classifier
    """The local one, for what is not worth a remote call."""
    record_questions: Head
    """Tells which fact of their own record a customer asks for."""
    requests: RequestReader | None
    """Only where the team has actions."""
    lookup: AccountLookup | None
    memory: Memory | None
    random: Random
