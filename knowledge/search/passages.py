"""The part of a source that answers a question: whole blocks, never half a list or a heading alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from tierone.domain.learning.sources import Source
from tierone.knowledge.ingest.chunks import Chunk
from tierone.knowledge.ingest.outline import Section
from tierone.models.text.embedder import Embedder, Vectors, unit
from tierone.models.text.words import terms

_SHORT_ARTICLE = 900
_ENOUGH = 350
_LONGEST = 1_600
_WORDS_WEIGHT, _HEADING_WEIGHT, _STEPS_WEIGHT, _EARLY_WEIGHT, _UNDOING_WEIGHT = 0.18, 0.6, 0.08, 0.3, 0.6
_OPPOSITES = [
    ("turn on", "turn off"),
    ("enable", "disable"),
    ("add", "remove"),
    ("create", "delete"),
    ("start", "stop"),
    ("connect", "disconnect"),
    ("show", "hide"),
]
_ENTRIES_SHOWN = 3
_STEP_HEADING = re.compile(r"(?i)(?:step )?\d{1,2}\b ?[.):|–-]|step \d")
_STEPS = re.compile(r"(?m)^\s*2\. ")


@dataclass(frozen=True)
class Article:
    source: Source
    sections: Sequence[Section]
    chunks: Sequence[Chunk]
    vectors: Vectors
    """A row for each chunk."""
    headings: Vectors
    """A row for each section, of its own heading or else of the title."""


def passage(article: Article, question: str, embedder: Embedder) -> str:
    sections = article.sections
    if article.source.type != "doc" or _length(sections) <= _SHORT_ARTICLE:
        return _quote(sections, article.source.title)
    chunk = _best_chunk(article, question, embedder)
    if steps := _numbered_sections(sections, chunk.section):
        return _quote(steps, article.source.title)
    section = sections[chunk.section]
    if _length([section]) > _LONGEST:
        near = _around(section, chunk.block)
        return _quote(
            [Section(near.headings, tuple(_entries(one, question) for one in near.blocks))], article.source.title
        )
    return _quote(_with_what_follows(sections, chunk.section), article.source.title)


def _best_chunk(article: Article, question: str, embedder: Embedder) -> Chunk:
    """Steps win a close call, and so do the first sections for a question that the title covers."""
    vector, undoing = embedder.embed(question), _undoing(embedder)
    has_steps = np.array([any(map(_STEPS.search, section.blocks)) for section in article.sections])
    by_section = (
        _HEADING_WEIGHT * (article.headings @ vector)
        + _STEPS_WEIGHT * has_steps
        + _EARLY_WEIGHT * (embedder.embed(article.source.title) @ vector) / np.arange(1, len(has_steps) + 1)
        - _UNDOING_WEIGHT * np.abs(article.headings @ undoing - vector @ undoing)
    )
    by_chunk = article.vectors @ vector + _WORDS_WEIGHT * _shared_words(question, [one.text for one in article.chunks])
    return article.chunks[int((by_chunk + by_section[[chunk.section for chunk in article.chunks]]).argmax())]


@cache
def _undoing(embedder: Embedder) -> Vectors:
    """The direction from doing a thing to undoing it. Embeddings put the two so close that it needs more weight."""
    steps = [embedder.embed(f"how to {undo} it") - embedder.embed(f"how to {do} it") for do, undo in _OPPOSITES]
    return unit(np.mean(steps, axis=0))


def _shared_words(question: str, texts: Sequence[str]) -> Vectors:
    """The share of the question's words that each text has. They count by how well they tell the texts apart."""
    asked, words = sorted(set(terms(question))), [_words_of(text) for text in texts]
    has = np.array([[word in own for word in asked] for own in words], np.float32)
    rarity = np.log((len(words) + 1) / (has.sum(axis=0) + 0.5))
    shares: Vectors = has @ rarity / max(rarity.sum(), 1)
    return shares


@lru_cache(maxsize=4096)
def _words_of(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def _entries(block: str, question: str) -> str:
    """A very long list with no steps is a table to look things up in, so only the entries that fit are quoted."""
    entries = re.split(r"(?m)^(?=- )", block)[1:]
    if len(block) <= 2 * _LONGEST or len(entries) <= 6 * _ENTRIES_SHOWN or _STEPS.search(block):
        return block
    best = np.argsort(-_shared_words(question, entries), kind="stable")[:_ENTRIES_SHOWN]
    return "\n".join(
        [f"The closest of the {len(entries)} entries in this list:", *(entries[at].rstrip() for at in best)]
    )


def _numbered_sections(sections: Sequence[Section], at: int) -> Sequence[Section]:
    """Where the steps are headings, and this section is one of them or leads into them: all of them."""

    def step_depth(number: int) -> int | None:
        headings = sections[number].headings if 0 <= number < len(sections) else ()
        return next((depth for depth, heading in enumerate(headings) if _STEP_HEADING.match(heading)), None)

    inside = at if step_depth(at) is not None else at + 1
    depth = step_depth(inside)
    if depth is None or (inside > at and sections[inside].headings[:depth] != sections[at].headings):
        return []
    parent = sections[inside].headings[:depth]
    steps = [s for n, s in enumerate(sections) if s.headings[:depth] == parent and step_depth(n) == depth]
    whole = [*sections[at:inside], *steps]
    # A long guide is better read on its page: its outline stands in for the steps that were not asked about.
    if _length(whole) > 2 * _LONGEST:
        outline = "\n".join(dict.fromkeys(step.headings[depth] for step in steps))
        return [sections[at], Section((), (f"The full guide has these steps:\n{outline}",))]
    return whole


def _with_what_follows(sections: Sequence[Section], at: int) -> Sequence[Section]:
    """A section that is only an introduction brings the subsections that it introduces."""
    chosen, own = [sections[at]], sections[at].headings
    for section in sections[at + 1 :]:
        dangles = chosen[-1].blocks[-1].endswith(":")
        is_inside = section.headings[: len(own)] == own
        is_intro = (not own or _length(chosen) < _ENOUGH) and not any(map(_STEPS.search, chosen[-1].blocks))
        fits = _length([*chosen, section]) <= _LONGEST * (2 if dangles or len(chosen) == 1 else 1)
        if not (fits and (dangles or (is_inside and is_intro))):
            break
        chosen.append(section)
    return chosen


def _around(section: Section, at: int) -> Section:
    """The best block, with those after it and then before it that fit. Steps that come right after always do."""
    blocks, start, end = section.blocks, at, at + 1
    while end < len(blocks) and (
        sum(map(len, blocks[start : end + 1])) <= _LONGEST
        or sum(map(len, blocks[start:end])) < _ENOUGH
        or (end == at + 1 and _STEPS.search(blocks[end]))
    ):
        end += 1
    while start and sum(map(len, blocks[start - 1 : end])) <= _LONGEST:
        start -= 1
    return Section(section.headings, blocks[start:end])


def _quote(sections: Sequence[Section], title: str) -> str:
    parts: list[str] = []
    shown: set[tuple[str, ...]] = {(title,)}
    for section in sections:
        # The first section needs only its own heading. A later one may also open a step that has no text.
        depths = range(len(section.headings))[None if parts else -1 :]
        paths = [section.headings[: depth + 1] for depth in depths]
        headings = [path[-1] for path in paths if path not in shown]
        shown.update(section.headings[: depth + 1] for depth in range(len(section.headings)))
        parts += ["\n".join([*headings, section.blocks[0]]), *section.blocks[1:]]
    # What a last colon introduced was a picture, or did not fit.
    return re.sub(r":$", ".", "\n\n".join(parts))


def _length(sections: Sequence[Section]) -> int:
    return sum(len(block) for section in sections for block in section.blocks)
