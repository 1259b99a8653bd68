"""Naming what scores a draft. A verdict counts only for the scorer that gave the score."""

import json

from tierone.domain.conversation.drafts import Writer
from tierone.domain.settings.settings import Settings
from tierone.knowledge.search.confidence import WEIGHTS
from tierone.knowledge.search.relevance import FEATURES
from tierone.models.text.embedder import Embedder
from tierone.models.text.entailment import EntailmentModel
from tierone.models.text.reranker import CrossEncoder
from tierone.stores.knowledge.vectors import key_of

# Raise it with any change to search or drafting that moves scores, other than to the default weights.
VERSION = 2


def scorers(
    embedder: Embedder, reranker: CrossEncoder | None, entailment: EntailmentModel | None, settings: Settings
) -> dict[Writer, str]:
    parts = [FEATURES, WEIGHTS, embedder.fingerprint, reranker and reranker.fingerprint]
    local = f"{VERSION}-{key_of(json.dumps(parts))[:8]}"
    remote = [settings.model, entailment and entailment.fingerprint]
    return {"local": local, "groq": f"{local}-{key_of(json.dumps(remote))[:8]}"}
