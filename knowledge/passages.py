"""The part of a source that answers a question: whole blocks, never half a list or a heading alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tierone.domain.sources import Source
from tierone.knowledge.chunks import Chunk
from tierone.knowledge.sections import Section
from tierone.models.embedder import Vectors
from tierone.models.words import terms

_SHORT_ARTICLE = 900
_ENOUGH = 350
_LONGEST = 1_600
_WORDS_WEIGHT, _HEADING_WEIGHT, _STEPS_WEIGHT = 0.15, 0.25, 0.03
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


def passage(article: Article, question: str, vector: Vectors) -> str:
    sections = article.sections
    if article.source.type != "doc" or _length(sections) <= _SHORT_ARTICLE:
        return _quote(sections, article.source.title)
    chunk = _best_chunk(article, question, vector)
    if steps := _numbered_sections(sections, chunk.section):
        return _quote(steps, article.source.title)
    section = sections[chunk.section]
    if _length([section]) > _LONGEST:
        return _quote([_around(section, chunk.block)], article.source.title)
    return _quote(_with_what_follows(sections, chunk.section), article.source.title)


def _best_chunk(article: Article, question: str, vector: Vectors) -> Chunk:
    """Words count by how well they tell this article's chunks apart. Steps win a close call."""
    asked = sorted(set(terms(question)))
    words = [set(terms(chunk.text)) for chunk in article.chunks]
    has = np.array([[word in own for word in asked] for own in words], float)
    rarity = np.log((len(words) + 1) / (has.sum(axis=0) + 0.5))
    of_section = [chunk.section for chunk in article.chunks]
    has_steps = np.array([any(map(_STEPS.search, section.blocks)) for section in article.sections])
    scores = (
        article.vectors @ vector
        + _WORDS_WEIGHT * (has @ rarity) / max(rarity.sum(), 1)
        + (_HEADING_WEIGHT * (article.headings @ vector) + _STEPS_WEIGHT * has_steps)[of_section]
    )
    return article.chunks[int(scores.argmax())]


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
