"""Finding the sections that a reply by staff quotes, or whose headings it links."""

import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from tierone.domain.conversation.entities import LINK
from tierone.domain.learning.sources import Source
from tierone.knowledge.ingest.chunks import readable
from tierone.knowledge.search.articles import Article
from tierone.knowledge.search.library import Library
from tierone.models.text.words import runs_of, sentences

# Measured in runs of three words. A quotation is most of the reply or of the section, or else a whole sentence of the
# section that makes up a fair part of the reply.
_MOST, _FAIR_PART, _SENTENCE = 0.7, 0.3, 4
_SEARCHED, _MOST_QUOTED, _COMMONPLACE = 3, 3, 20
_LINK_TARGET = re.compile(r"\]\([^)\s]*\)")


def quoted_sections(reply: str, question: str, known_sources: Sequence[str], library: Library) -> list[str]:
    """Of equal copies it gives the one that the question finds first."""
    text = _words_of(reply)
    searched = [
        hit.id for words in (question, text) if words and runs_of(text) for hit in library.search(words, _SEARCHED)
    ]
    return sections_in(reply, [*filter(None, map(library.article, dict.fromkeys([*known_sources, *searched])))])


class QuotationIndex:
    """Finds the sources that a reply may quote with no search, which a long history has no time for."""

    def __init__(self, sources: Sequence[Source]) -> None:
        own = [_hashes(source.text) for source in sources]
        hashes = np.concatenate([np.empty(0, np.int64), *own])
        order = np.argsort(hashes, kind="stable")
        self._ids, self._hashes = [source.id for source in sources], hashes[order]
        self._owners = np.repeat(np.arange(len(own)), [len(one) for one in own])[order]

    def likely(self, reply: str) -> list[str]:
        said = _hashes(reply)
        spans = zip(*(np.searchsorted(self._hashes, said, side) for side in ("left", "right")), strict=True)
        counts = Counter(
            int(owner) for start, end in spans if end - start < _COMMONPLACE for owner in self._owners[start:end]
        )
        return [self._ids[owner] for owner, count in counts.most_common(_SEARCHED) if count >= _SENTENCE]


def _words_of(reply: str) -> str:
    return readable(_LINK_TARGET.sub("]", reply))


def _hashes(text: str) -> NDArray[np.int64]:
    return np.fromiter(map(hash, runs_of(_words_of(text))), np.int64)


def sections_in(reply: str, articles: Sequence[Article]) -> list[str]:
    """Those of these articles that the reply quotes, or else those whose headings it links."""
    said, found = runs_of(_words_of(reply)), dict[str, None]()
    held = [
        (key, section.text, runs)
        for article in articles
        for key, section, runs in zip(article.ids, article.sections, article.runs, strict=True)
    ]
    left = set(said)
    while held and len(found) < _MOST_QUOTED:
        key, words, runs = max(held, key=lambda one: len(one[2] & left))
        if not _is_quoted(runs & left, said, runs, words):
            break
        found[key], left = None, left - runs
    return [*found] or [key for article in articles for key in _linked(article, LINK.findall(reply))][:_MOST_QUOTED]


def _is_quoted(shared: set[tuple[str, ...]], said: set[tuple[str, ...]], runs: set[tuple[str, ...]], text: str) -> bool:
    if len(shared) >= max(_MOST * min(len(said), len(runs)), 1):
        return True
    each = (runs_of(sentence) for sentence in sentences(readable(text)))
    has_sentence = any(len(own) >= _SENTENCE and len(own & shared) >= _MOST * len(own) for own in each)
    return has_sentence and len(shared) >= _FAIR_PART * len(said)


def _linked(article: Article, links: Sequence[str]) -> list[str]:
    def page(url: str) -> str:
        return re.split("[?#]", url)[0].rstrip("/")

    anchors = {unquote(link.partition("#")[2]) for link in links if page(link) == page(article.source.url or "")} - {""}
    return [
        key for key, one in zip(article.ids, article.sections, strict=True) if one.anchor in anchors and not one.is_row
    ]
