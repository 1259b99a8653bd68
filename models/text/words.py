"""Cutting text into sentences, words and stems."""

import re
import threading
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version

import numpy as np
import Stemmer

from tierone.models.text.cache import Arrays, cached

_WORD = re.compile(r"[^\W_]+")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Za-z]\.)(?<!^\d\.)(?<!^\d\d\.)\s+|\s*\n\s*", re.M)
_NEGATION = re.compile(
    r"(?i)\b(?:not|no|never|cannot|unable|neither|non|(?:do|does|did|is|are|was|has|have|ca|wo|could)nt)\b|n['’]t\b"
)
_STEMMER = Stemmer.Stemmer("english")
_STEMMER_LOCK = threading.Lock()


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text.strip()) if sentence]


def pack(pieces: Iterable[str], length: int) -> list[str]:
    """Join neighbouring pieces while they fit in this length."""
    packed: list[str] = []
    for piece in pieces:
        if packed and len(packed[-1]) + len(piece) < length:
            packed[-1] += f" {piece}"
        else:
            packed.append(piece)
    return packed


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def names_in(text: str) -> set[str]:
    """Gives the words that are used as the name of a thing: with a capital, after a word such as "the" or "on"."""
    return set(re.findall(r"\b(?i:the|my|your|on|for|with) ([A-Z][^\W\d_]{2,29})\b(?! [A-Z][a-z])", text))


def runs_of(text: str) -> set[tuple[str, ...]]:
    """Gives each three words in a row, by which a copy or a quotation is told from a text on the same topic."""
    words = words_of(text)
    return set(zip(words, words[1:], words[2:], strict=False))


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning."""
    empty = _stop_words()
    words = [word for word in words_of(text) if word not in empty]
    with _STEMMER_LOCK:
        return list(_STEMMER.stemWords(words))


def is_negative(text: str) -> bool:
    """Embeddings and stems barely notice a "not", which turns a sentence round."""
    return bool(_NEGATION.search(text))


@cache
def _stop_words() -> frozenset[str]:
    """scikit-learn's list is cached, since importing it would take a quarter of a start."""

    def read() -> Arrays:
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        return {"words": np.array(sorted(ENGLISH_STOP_WORDS))}

    return frozenset(cached("stop-words", version("scikit-learn"), read)["words"].tolist())
