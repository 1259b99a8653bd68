"""What search would have found for past questions, had it learned only from those before them."""

from collections.abc import Sequence
from math import ceil

from tierone.domain.conversation.inquiry import Citation
from tierone.domain.learning.lessons import labels
from tierone.domain.policy.budget import Judged, Scored
from tierone.domain.progress import report_progress
from tierone.knowledge.search.library import Library
from tierone.knowledge.search.matcher import Lesson, Matcher

# Earlier ones would have faded from the evidence.
_LATEST = 2_000
_ROUNDS = 10


def hindcast(library: Library, cases: Sequence[Judged], floor: float, *, learned: bool) -> dict[str, Scored]:
    """Scores the draft that each case would have had. `learned` says that the library has these cases' lessons."""
    questions = {case.question for case in cases if learned}
    known = [lesson for lesson in library.matcher.lessons if lesson.text not in questions]
    taught = [[Lesson(case.question, label, case.at) for label in labels(case.source_ids)] for case in cases]
    return {
        cases[place].id: Scored(hit.relevance, hit.id in cases[place].source_ids)
        for place, hit in _best_sources(library, taught, known).items()
        if hit.relevance >= floor
    }


def _best_sources(library: Library, cases: Sequence[Sequence[Lesson]], known: list[Lesson]) -> dict[int, Citation]:
    """The best source for each of the latest cases, by place. A case is the lessons of one question, oldest first."""
    found, matcher = {}, library.matcher
    first = max(len(cases) - _LATEST, 0)
    step = max(ceil((len(cases) - first) / _ROUNDS), 1)
    for start in range(first, len(cases), step):
        earlier = [lesson for case in cases[:start] for lesson in case]
        matcher = Matcher(matcher.catalogue, known + earlier, matcher.texts, library.index.example_vectors)
        for place in range(start, min(start + step, len(cases))):
            for hit in matcher.search(library.query(cases[place][0].text), 1, library.ranking):
                found[place] = hit
            report_progress("Judging past drafts", place - first + 1, len(cases) - first)
    return found
