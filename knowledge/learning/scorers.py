"""Naming what scores a draft. A verdict counts only for the scorer that gave the score."""

# Raise it with any change to search or drafting that moves scores, other than to the default weights.
import json

from tierone.domain.conversation.drafts import Writer
from tierone.domain.settings.settings import Settings
from tierone.knowledge.search.relevance import FEATURES
from tierone.models.text.embedder import Embedder
from tierone.stores.knowledge.vectors import key_of

VERSION = 1


def scorers(embedder: Embedder, settings: Settings) -> dict[Writer, str]:
    local = f"{VERSION}-{key_of(json.dumps([FEATURES, embedder.fingerprint]))[:8]}"
    return {"local": local, "groq": f"{local}-{settings.model}"}
