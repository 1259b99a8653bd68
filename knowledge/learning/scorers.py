"""Naming what scores a draft. A verdict counts only for the scorer that gave the score."""

# Raise it with any change to search or drafting that moves scores, other than to the default weights.
import json

from tierone.domain.conversation.drafts import Writer
from tierone.domain.settings.settings import Settings
from tierone.knowledge.search.confidence import WEIGHTS
from tierone.knowledge.search.relevance import FEATURES
from tierone.models.text.embedder import Embedder
from tierone.models.text.reranker import CrossEncoder
from tierone.stores.knowledge.vectors import key_of

VERSION = 2


def scorers(embedder: Embedder, reranker: CrossEncoder | None, settings: Settings) -> dict[Writer, str]:
    parts = [FEATURES, WEIGHTS, embedder.fingerprint, reranker and reranker.fingerprint]
    local = f"{VERSION}-{key_of(json.dumps(parts))[:8]}"
    return {"local": local, "groq": f"{local}-{settings.model}"}
