"""Finding the sections that a reply by staff quotes, or whose headings it links."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from tierone.domain.conversation.entities import LINK
from tierone.knowledge.ingest.chunks import readable
from tierone.knowledge.search.articles import Article
from tierone.knowledge.search.library import Library
from tierone.models.text.words import runs_of, sentences

# Measured in runs of three words. A quotation is most of the reply or of the section, or else a whole sentence of the
# section that makes up a fair part of the reply.
_MOST, _FAIR_PART, _SENTENCE = 0.7, 0.3, 4
_SEARCHED, _MOST_QUOTED = 3, 3
_LINK_TARGET = re.compile(r"\]\([^)\s]*\)")


def quoted_sections(reply: str, question: str, known_sources: Sequence[str], library: Library) -> list[str]:
    """Of equal copies it gives the one that the question finds first."""
    text = readable(_LINK_TARGET.sub("]", reply))
    said, found = runs_of(text), dict[str, None]()
    searched = [hit.id for words in (question, text) if words and said for hit in library.search(words, _SEARCHED)]
    articles = [*filter(None, map(library.article, dict.fromkeys([*known_sources, *searched])))]
    held = [
        (key, section.text, runs_of(readable(section.text)))
        for article in articles
        for key, section in zip(article.ids, article.sections, strict=True)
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
