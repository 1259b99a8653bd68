"""How alike two texts are, in meaning and in words."""

from tierone.models.embedder import Embedder
from tierone.models.words import terms

_MEANING = 0.8


def likeness(embedder: Embedder, one: str, other: str) -> float:
    ours, theirs = set(terms(one)), set(terms(other))
    shared = len(ours & theirs) / max(min(len(ours), len(theirs)), 2)
    return _MEANING * float(embedder.embed(one) @ embedder.embed(other)) + (1 - _MEANING) * shared
