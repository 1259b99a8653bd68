"""What search would have found for past questions, had it learned only from those before them."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from typing import NamedTuple

from tierone.domain.conversation.drafts import Passage, quotable
from tierone.domain.learning.lessons import Lesson, labels
from tierone.domain.learning.sources import source_of_section
from tierone.domain.policy.budget import Judged, Scored
from tierone.domain.progress import report_progress
from tierone.domain.records.tickets import is_named
from tierone.knowledge.search.library import Library
from tierone.knowledge.search.matcher import Matcher
from tierone.knowledge.search.section_search import SectionQuery, SectionSearch
from tierone.models.local.splitter import Splitter

# Earlier ones would have faded from the evidence.
_LATEST = 2_000
_ROUNDS = 10


class PastDraft(NamedTuple):
    passage: Passage
    correct: bool | None
    """Nothing, where the case's labels do not settle it."""


def hindcast(
    library: Library, search: SectionSearch, cases: Sequence[Judged], *, learned: bool
) -> dict[str, PastDraft]:
    """Gives the section that each case would have had. `learned` says that the library has these cases' lessons.

    A case that names no section can show a draft from a long article to be wrong but never to be right. Counting only
    the wrong ones would close the error budget, so such a draft gives no verdict either way.
    """
    questions = {case.question for case in cases if learned}
    known = [lesson for lesson in library.matcher.lessons if lesson.text not in questions]
    splitter, drafts = Splitter(library.index.embedder), {}
    for case, matcher in _with_earlier_lessons(library, cases, known):
        focus = splitter.questions_in(case.question)[0].focus
        passages = search.retrieve(SectionQuery(case.question, focus), matcher)
        if best := quotable(search.rerank(focus, passages)):
            can_settle = case.section_ids or (best.whole and passages[0].whole)
            drafts[case.id] = PastDraft(
                best, is_named(best, case.source_ids, list(case.section_ids)) if can_settle else None
            )
    return drafts


def scores_of(drafts: Mapping[str, PastDraft]) -> dict[str, Scored]:
    return {key: Scored(one.passage.chance, one.correct) for key, one in drafts.items() if one.correct is not None}


def _with_earlier_lessons(
    library: Library, cases: Sequence[Judged], known: list[Lesson]
) -> Iterator[tuple[Judged, Matcher]]:
    """Gives each of the latest cases with a matcher that has learned only from older ones."""
    matcher, first = library.matcher, max(len(cases) - _LATEST, 0)
    step = max(ceil((len(cases) - first) / _ROUNDS), 1)
    for start in range(first, len(cases), step):
        earlier = [lesson for case in cases[:start] for lesson in _lessons(case)]
        matcher = Matcher(matcher.catalogue, known + earlier, matcher.texts, library.index.example_vectors)
        for place in range(start, min(start + step, len(cases))):
            yield cases[place], matcher
            report_progress("Judging past drafts", place - first + 1, len(cases) - first)


def _lessons(case: Judged) -> list[Lesson]:
    if case.source_ids is None:
        return []
    by_section = [Lesson(case.question, source_of_section(key), case.at, section_id=key) for key in case.section_ids]
    return [*(Lesson(case.question, label, case.at) for label in labels(case.source_ids)), *by_section]
