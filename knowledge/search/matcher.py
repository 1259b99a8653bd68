"""Hybrid search over one fixed state of the knowledge: words, embeddings and example questions."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tierone.domain.conversation.inquiry import Citation
from tierone.domain.learning.lessons import Lesson
from tierone.knowledge.search.catalogue import Catalogue
from tierone.knowledge.search.examples import Examples, Numbers, TextTable, top
from tierone.knowledge.search.nearest_lessons import NearestLessons
from tierone.knowledge.search.relevance import FEATURES, Weights, blend, density_of, known_gap, relevance
from tierone.models.text.embedder import Vectors
from tierone.models.text.ngrams import term_counts

_BY_WORDS = 30
# A source that is this near to an unanswered question, and newer than it, may be the answer that was missing.
_FILLS_GAP = 0.55


@dataclass(frozen=True)
class Query:
    text: str
    vector: Vectors
    chunks: Mapping[str, float]
    """The nearest chunks' keys, with their cosines."""


@dataclass(frozen=True)
class Found:
    """What a search for sources found."""

    hits: list[Citation]
    density: float = 0.0
    """From 0 to 1: how many examples the sources around the query have."""
    gap: float = 0.0
    """From 0 to 1: how like the query is to those that staff say nothing answers."""


class Matcher:
    """Never changes once built, so that a refit can be swapped in while turns use the old one."""

    def __init__(
        self, catalogue: Catalogue, lessons: Sequence[Lesson], known: TextTable, embed: Callable[[list[str]], Vectors]
    ) -> None:
        self.catalogue, self.lessons = catalogue, lessons
        pairs = [(text, number) for number, entry in enumerate(catalogue.entries) for text in entry.examples]
        taught = [one for one in lessons if one.kind == "answers"]
        pairs += [(one.text, catalogue.place[one.source_id]) for one in taught if one.source_id in catalogue.place]
        pairs = list(dict.fromkeys(pairs))
        gaps = [lesson for lesson in taught if lesson.source_id is None]
        others = [one.text for one in lessons if one.kind != "answers"]
        self.texts = known.holding([*(text for text, _ in pairs), *(gap.text for gap in gaps), *others], embed)
        self.nearest_lessons = NearestLessons(catalogue, lessons, self.texts)
        labels = np.array([label for _, label in pairs], np.intp)
        self.gaps = _still_open(gaps, self.texts.vectors[: len(pairs) + len(gaps)], labels, catalogue)
        table = self.texts
        if len(self.gaps) < len(gaps) or others:
            table = table.holding([*table.texts[: len(pairs)], *self.gaps], embed)
        sources = len(catalogue.entries)
        self.examples = Examples(table, np.append(labels, [sources] * len(self.gaps)).astype(np.intp), sources)

    def search(self, query: Query, count: int, ranking: Weights, without: Collection[str] = ()) -> Found:
        places, evidence = self.evidence(query, count, without)
        if not len(places):
            return Found([])
        chances = relevance(evidence, ranking, texts=self.catalogue.texts[places])
        hits = [
            self.catalogue.entries[places[row]].citation.model_copy(update={"relevance": round(float(chances[row]), 5)})
            for row in np.argsort(-chances, kind="stable")[:count]
        ]
        return Found(hits, density_of(evidence), known_gap(evidence))

    def evidence(self, query: Query, count: int = 0, without: Collection[str] = ()) -> tuple[Numbers, Weights]:
        """The places of the candidates, and a row of features for each of them and then for "nothing"."""
        catalogue, nothing = self.catalogue, len(self.catalogue.entries)
        if not nothing:
            return np.empty(0, np.intp), np.empty((0, 0))
        words = term_counts([query.text])
        by_words, by_example_words = catalogue.words.scores(words), self.examples.words.scores(words)
        vote = self.examples.vote(query.text, query.vector)
        by_chunk = np.zeros(nothing)
        for key, cosine in query.chunks.items():
            for place in catalogue.owners.get(key, ()):
                by_chunk[place] = max(by_chunk[place], cosine)
        found = [np.flatnonzero(by_chunk), vote.labels, top(by_words + by_example_words, max(count, _BY_WORDS))]
        excluded = [nothing, *(catalogue.place[key] for key in without if key in catalogue.place)]
        places = np.setdiff1d(np.concatenate(found), excluded)
        opening = catalogue.openings[places] @ query.vector
        columns = {
            "best_chunk": np.append(np.maximum(by_chunk[places], opening), 0),
            "opening": np.append(opening, 0),
            "words": np.append(by_words[places], 0),
            "example_words": np.append(by_example_words[places], 0),
            "vote": vote.shares[[*places, nothing]],
            "log_vote": np.append(np.log1p(20 * vote.shares[places].clip(0)), 0),
            "nearest_example": np.append(vote.nearest[places], 0),
            "log_examples": np.append(np.log1p(self.examples.counts[places]), 0),
            "nothing": np.append(np.zeros(len(places)), 1),
        }
        return places, blend(np.column_stack([columns[name] for name in FEATURES]), vote.density)


def _still_open(gaps: Sequence[Lesson], vectors: Vectors, labels: Numbers, catalogue: Catalogue) -> list[str]:
    """`vectors` holds a row for each label, and then one for each gap."""
    if not gaps or not catalogue.entries:
        return [gap.text for gap in gaps]
    changed = np.array([entry.updated_at.timestamp() for entry in catalogue.entries])
    changed = np.append(changed[labels], changed)
    newer = changed > min(gap.learned_at.timestamp() for gap in gaps)
    answers = np.vstack([vectors[: len(labels)][newer[: len(labels)]], catalogue.openings[newer[len(labels) :]]])
    changed = changed[newer]
    return [
        gap.text
        for gap, vector in zip(gaps, vectors[len(labels) :], strict=True)
        if not np.any((answers @ vector >= _FILLS_GAP) & (changed > gap.learned_at.timestamp()))
    ]
