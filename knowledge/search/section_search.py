"""From a question to the sections that may answer it, each with the chance that it does."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tierone.domain.conversation.drafts import Passage
from tierone.domain.conversation.issues import Attempt
from tierone.domain.conversation.quoting import Mark
from tierone.domain.learning.placeholders import placeholder_in
from tierone.domain.learning.sources import source_of_section
from tierone.knowledge.ingest.chunks import readable
from tierone.knowledge.search.articles import Article
from tierone.knowledge.search.confidence import chances, order_of
from tierone.knowledge.search.evidence import Wording, evidence_of
from tierone.knowledge.search.library import Library
from tierone.knowledge.search.matcher import Matcher
from tierone.knowledge.search.mismatch import mismatch, twins
from tierone.models.text.embedder import Vectors
from tierone.models.text.ngrams import tallied_terms, term_counts
from tierone.models.text.reranker import CrossEncoder
from tierone.models.text.words import sentences, terms

RANKED = 12
_SOURCES, _SOURCES_BY_FOCUS, _SCORED_SOURCES = 8, 5, 20
_RERANKED, _SHORTLIST = 4, 6
# Outside these chances the first stage is sure, one way or the other, and the reranker is not run.
_UNSURE = (0.02, 0.9)
_TRUSTED = 0.9
_COPY, _COVERED = 0.85, 0.6
_PARAGRAPH = 500
# The reranker reads about this many characters.
_EXCERPT = 750
_ASKING_WORDS = re.compile(r"(?i)\bhow (?:soon|long|much|many|often|fast|quickly)\b|\bdoes\b")


@dataclass(frozen=True)
class SectionQuery:
    text: str
    focus: str
    """The words of `text` that ask."""
    without: Collection[str] = ()
    """The ids of sources and sections that are ruled out."""
    message: str = ""
    """The message that it is a part of, which may have been taught as a whole."""
    follows: bool = False
    """Whether `text` begins with an earlier question, whose lessons are not this one's."""


class SectionSearch:
    def __init__(self, library: Library, reranker: CrossEncoder | None, picks_needed: int) -> None:
        self._picks_needed = picks_needed
        self._library, self._reranker, self._embedder = library, reranker, library.index.embedder

    def retrieve(self, query: SectionQuery, matcher: Matcher | None = None) -> list[Passage]:
        """Gives the best sections of the likeliest sources, the best first."""
        matcher = matcher or self._library.matcher
        whole = self._wording(query.text, matcher, query.without)
        focus = whole if query.focus == query.text else self._wording(query.focus, matcher, query.without)
        taught_as = [query.focus] if query.follows else [query.text, query.focus, query.message or query.text]
        vectors = np.array([self._embedder.embed(text) for text in dict.fromkeys(taught_as)])
        hits = [*whole.found.hits[:_SOURCES], *focus.found.hits[:_SOURCES_BY_FOCUS]]
        articles = filter(None, map(self._library.article, dict.fromkeys(hit.id for hit in hits)))
        scored = [one for article in articles for one in self._scored(article, whole, focus, vectors, matcher)]
        passages: list[Passage] = []
        runs: list[set[tuple[str, ...]]] = []
        for _, article, number, evidence in sorted(scored, key=lambda one: -one[0]):
            section = article.sections[number]
            if article.ids[number] in query.without or (number and not section.is_row and section.is_only_links):
                continue
            text = article.runs[number]
            if not section.is_row and _is_copy(text, runs):
                continue
            passage = article.passage(number, whole.relevance(article.source.id))
            label = "\n".join([article.source.title, *section.headings[-2:]])
            passage.mismatch = mismatch(focus.text, label, passage.text, matcher.catalogue.vocabulary)
            if placeholder_in(article.source.type, f"{label} {passage.text}"):
                passage.mismatch = "It has a placeholder."
            passage.evidence = evidence | {"excerpt": _excerpt(article, number, whole.vector + focus.vector)}
            passages.append(passage)
            runs += [] if passage.mismatch else [text]
            if len(passages) == RANKED:
                break
        for passage, count in zip(
            passages, twins(whole.text, [one.label for one in passages], matcher.catalogue.vocabulary), strict=True
        ):
            passage.evidence |= {"twins": count} if count else {}
        return _by_chance(passages)

    def rerank(self, focus: str, passages: Sequence[Passage], *, always: bool = False) -> list[Passage]:
        """Has the reranker read the best few, unless the first stage is sure."""
        if not (self._reranker and passages and (always or _is_unsure(passages[0]))):
            return list(passages)
        texts = [_for_reranker(one) for one in passages[:_RERANKED]]
        scores = self._reranker.scores(self._mended(focus, self._library.matcher), texts)
        scores += [min(scores)] * (len(passages) - len(scores))
        read = zip(passages, scores, strict=True)
        return _by_chance(
            [one.model_copy(update={"evidence": one.evidence | {"reranker": round(score, 3)}}) for one, score in read]
        )

    def section(self, section_id: str) -> Passage | None:
        """Gives nothing if the section is gone."""
        article = self._library.article(source_of_section(section_id))
        return article.passage(article.ids.index(section_id)) if article and section_id in article.ids else None

    def ruled_out(self, attempts: Sequence[Attempt]) -> list[str]:
        """Gives the ids that keep these answers out of a search: a source's, where it has no other section."""
        found = [(one, self.section(one.section_id) if one.section_id else None) for one in attempts if one.source_id]
        return [str(one.section_id if passage and not passage.whole else one.source_id) for one, passage in found]

    def covers(self, attempt: Attempt, follow_up: str) -> bool:
        """Whether a section that was sent has most of the words that a follow-up adds to its question."""
        passage = self.section(attempt.section_id) if attempt.section_id else None
        new = set(terms(_ASKING_WORDS.sub("", follow_up))).difference(terms(attempt.question))
        return bool(passage and new and len(new.intersection(terms(passage.text))) >= _COVERED * len(new))

    def marks(self, passage: Passage) -> list[Mark]:
        article = self._library.article(passage.source.id)
        if not article or passage.section_id not in article.ids:
            return []
        link = [Mark(kind="link", text=passage.url, url=passage.url, label=passage.label)] if passage.url else []
        heading = [Mark(kind="strong", text=f"{passage.heading}\n")] * (not passage.whole)
        return [*link, *heading, *article.sections[article.ids.index(passage.section_id)].marks]

    def nearest_words(self, passage: Passage, question: str) -> str:
        """Gives the paragraph of a section that answers or, where that is long or all there is, its sentence."""
        paragraphs = passage.text.split("\n\n")
        best = self._nearest(paragraphs, question)
        if len(paragraphs) > 1 and len(best) <= _PARAGRAPH:
            return best
        return self._nearest([one for one in sentences(best) if one[-1] in ".!)"] or [best], question)

    def _nearest(self, texts: Sequence[str], question: str) -> str:
        asked, vector = set(terms(question)), self._embedder.embed(question)
        shortlist = sorted(texts, key=lambda one: -len(asked.intersection(terms(one))))[:_SHORTLIST]
        if self._reranker:
            return shortlist[int(np.argmax(self._reranker.scores(question, shortlist)))]
        return max(shortlist, key=lambda one: self._embedder.embed(one) @ vector)

    def _wording(self, text: str, matcher: Matcher, without: Collection[str]) -> Wording:
        query = self._library.query(self._mended(text, matcher))
        own = sorted(set(terms(query.text)))
        rarity = matcher.catalogue.words.rarity(tallied_terms([{term: 1} for term in own]))
        found = matcher.search(query, _SCORED_SOURCES, self._library.ranking, without)
        return Wording(query.text, query.vector, dict(zip(own, rarity.tolist(), strict=True)), found)

    def _mended(self, text: str, matcher: Matcher) -> str:
        def is_word(word: str) -> bool:
            stem = term_counts([word])
            return self._embedder.knows(word) or matcher.catalogue.words.has(stem) or matcher.examples.words.has(stem)

        return matcher.catalogue.vocabulary.mended(text, is_word)

    def _scored(
        self, article: Article, whole: Wording, focus: Wording, vectors: Vectors, matcher: Matcher
    ) -> Iterator[tuple[float, Article, int, dict[str, float]]]:
        """Gives the article's best sections, each with its place in the first order and its evidence."""
        source, lessons = article.source, matcher.nearest_lessons
        # Examples are all that a saved reply is found by, once those around the question are many.
        examples = max(lessons.answers(source.id, vectors), whole.found.density * (source.type != "doc"))
        known = {"examples": examples, "same_example": lessons.is_example(source.id, vectors), "gap": whole.found.gap}
        taught = lessons.of_sections(article.ids, vectors, self._picks_needed)
        evidence = evidence_of(article, whole, focus, self._embedder) | taught
        order = order_of(evidence)
        for number in np.argsort(-order, kind="stable")[: 2 * RANKED]:
            own = {name: float(values[number]) for name, values in evidence.items()} | known
            yield order[number], article, number, {name: round(value, 4) for name, value in own.items() if value}


def _is_unsure(best: Passage) -> bool:
    settled = best.whole and best.evidence.get("examples", 0) >= _TRUSTED
    return _UNSURE[0] < best.chance < _UNSURE[1] and not settled


def _is_copy(runs: set[tuple[str, ...]], others: Sequence[set[tuple[str, ...]]]) -> bool:
    return bool(runs) and any(len(runs & other) >= _COPY * max(len(runs), len(other)) for other in others)


def _excerpt(article: Article, number: int, vector: Vectors) -> int:
    """Gives the place from which the reranker reads, so that it reaches the nearest chunk."""
    nearest = article.chunks_from_nearest(number, vector)[0].words
    start = _flat(article.sections[number].text).find(nearest[:40])
    return 0 if start + len(nearest) < _EXCERPT else max(start - _EXCERPT + len(nearest) + 100, 0)


def _for_reranker(passage: Passage) -> str:
    lead = "\n".join(dict.fromkeys([passage.source.title, passage.heading]))
    return f"{lead}\n{_flat(passage.text)[int(passage.evidence['excerpt']) :][: 2 * _EXCERPT]}"


def _flat(text: str) -> str:
    return " ".join(readable(text).split())


def _by_chance(passages: Sequence[Passage]) -> list[Passage]:
    found = chances(passages).round(5).tolist() if passages else []
    rated = [one.model_copy(update={"chance": chance}) for one, chance in zip(passages, found, strict=True)]
    return sorted(rated, key=lambda one: -one.chance)
