"""The evidence that a section answers a question, from their words and vectors."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from tierone.knowledge.search.articles import Article
from tierone.knowledge.search.matcher import Found
from tierone.models.text.embedder import Embedder, Vectors, unit
from tierone.models.text.words import terms, words_of

_HOW_TO = re.compile(r"(?i)\bhow (?:do|can|to|would|should)\b|\bwhere\b|\bsteps\b|\b(?:want|need|like) to\b")
_DOING_AND_UNDOING = [
    ("turn on", "turn off"),
    ("enable", "disable"),
    ("add", "remove"),
    ("create", "delete"),
    ("start", "stop"),
    ("connect", "disconnect"),
    ("show", "hide"),
]
_UNSEEN_RELEVANCE = 1e-3
_HOW_DO_I = re.compile(r"(?i)^how (?:(?:do|can) (?:i|we|you)|to) ")
_DETERMINERS = frozenset({"a", "an", "the", "my", "our", "your"})
_SAME_TASK = 0.95


@dataclass(frozen=True)
class Wording:
    """One wording of a question, as search reads it."""

    text: str
    vector: Vectors
    weights: dict[str, float]
    """The rarity of each of its terms."""
    found: Found

    def relevance(self, source_id: str) -> float:
        return next((hit.relevance for hit in self.found.hits if hit.id == source_id), 0.0)


def evidence_of(article: Article, whole: Wording, focus: Wording, embedder: Embedder) -> dict[str, Vectors]:
    """Gives each feature for each section of the article."""
    sections, undoing = article.sections, _undoing(embedder)
    ones = np.ones(len(sections), np.float32)
    steps = np.array([section.has_steps for section in sections])
    opens = (np.arange(len(sections)) == 0) * (len(sections) > 1)
    title, how_to = float(article.title_vector @ focus.vector), bool(_HOW_TO.search(focus.text))
    words = article.share_of(focus.weights)
    return {
        "source": ones * np.log(whole.relevance(article.source.id) + _UNSEEN_RELEVANCE),
        "source_by_focus": ones * np.log(focus.relevance(article.source.id) + _UNSEEN_RELEVANCE),
        "chunk": article.closeness(whole.vector),
        "chunk_by_focus": article.closeness(focus.vector),
        "heading": article.heading_vectors @ focus.vector,
        "title": ones * title,
        "words": article.share_of(whole.weights),
        "words_by_focus": words,
        "words_in_article": ones * _share(focus.weights, article.all_terms),
        "missing_words": np.log1p((1 - words).clip(0) * len(focus.weights)),
        "steps": ones * steps,
        "steps_asked_for": ones * steps * how_to,
        "introduction": ones * opens * ~steps,
        "introduction_for_steps": ones * opens * ~steps * how_to,
        "early": ones * title / np.arange(1, len(sections) + 1),
        "length": np.log([min(len(section.text), 1_300) + 50 for section in sections]) - 6,
        "siblings": ones * np.log(len(sections)),
        "whole": ones * (len(sections) == 1),
        "whole_by_title": ones * (len(sections) == 1) * title,
        "row": ones * [section.is_row for section in sections],
        "direction": np.abs(article.heading_vectors @ undoing - focus.vector @ undoing),
        "same_heading": ones * _has_heading(article, focus.text),
        "named_row": ones * _is_named_row(article, focus.weights),
    }


def _has_heading(article: Article, question: str) -> list[float]:
    """Says which section is headed by this very question, or by what a plain "how do I" asks for."""
    asked, task = words_of(question), _task(question) if _HOW_DO_I.match(question) else []
    # An article's title is no heading of its introduction.
    named = [bool(one.headings) or len(article.sections) == 1 for one in article.sections]
    same = [
        is_named * (1.0 if len(asked) > 2 and words_of(heading) == asked else _SAME_TASK * _is_task(heading, task))
        for heading, is_named in zip(article.headings, named, strict=True)
    ]
    first = int(np.argmax(same))
    is_clear = np.count_nonzero(same) == 1 or article.headings[first].endswith("?")
    return [value * (is_clear and place == first) for place, value in enumerate(same)]


def _is_task(heading: str, task: list[str]) -> bool:
    return bool(task) and _task(heading) == task


def _task(text: str) -> list[str]:
    words = [word for word in words_of(_HOW_DO_I.sub("", text, 1)) if word not in _DETERMINERS]
    return [terms(word)[0] if terms(word) else word for word in words] if len(words) > 1 else []


def _is_named_row(article: Article, asked: Collection[str]) -> list[bool]:
    """Says which row has the most words of the question that no other section of its article has."""
    if not any(section.is_row for section in article.sections):
        return [False] * len(article.sections)
    own = [term for term in asked if sum(term in held for held in article.terms) == 1]
    counts = [
        section.is_row * len(held.intersection(own))
        for section, held in zip(article.sections, article.terms, strict=True)
    ]
    most = max(counts)
    return [count == most > 0 for count in counts] if counts.count(most) == 1 else [False] * len(counts)


def _share(weights: Mapping[str, float], held: Collection[str]) -> float:
    return sum(weight for term, weight in weights.items() if term in held) / max(sum(weights.values()), 1e-9)


@cache
def _undoing(embedder: Embedder) -> Vectors:
    """The direction from doing a thing to undoing it. Embeddings put the two so close that it needs more weight."""
    steps = [embedder.embed(f"how to {undo} it") - embedder.embed(f"how to {do} it") for do, undo in _DOING_AND_UNDOING]
    return unit(np.mean(steps, axis=0))
