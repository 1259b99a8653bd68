"""Learning from a team's past tickets how much its examples should count against its articles' own text."""

import numpy as np

from tierone.knowledge.search.library import Library
from tierone.knowledge.search.matcher import Matcher
from tierone.knowledge.search.relevance import DEFAULT, Case, Weights, fit

_FEWEST, _MOST = 30, 900
_FOLDS = 5
# Strong enough that a few dozen tickets barely move the weights.
_PULL = 0.5


def fit_ranking(library: Library) -> Weights:
    """Each ticket is judged by a matcher that has not learned it.

    Only imported tickets count: live ones are mostly those that the matcher found hard, which is no fair sample.
    """
    matcher = library.matcher
    place = matcher.catalogue.place
    right: dict[str, list[int]] = {}
    for lesson in matcher.lessons:
        if lesson.imported and lesson.source_id in place:
            right.setdefault(lesson.text, []).append(place[lesson.source_id])
    questions = list(right)[-_MOST:]
    if len(questions) < _FEWEST:
        return DEFAULT
    cases = []
    folds = _FOLDS if len(right) < _MOST * _FOLDS else 1
    for fold in range(folds):
        held_out = set(questions[fold::folds])
        rest = [lesson for lesson in matcher.lessons if lesson.text not in held_out]
        blind = Matcher(matcher.catalogue, rest, matcher.texts, library.index.example_vectors)
        for text in sorted(held_out):
            places, evidence = blind.evidence(library.query(text))
            if (is_right := np.isin(places, right[text])).any():
                cases.append(Case(evidence[:-1], is_right))
    return fit(cases, DEFAULT, _PULL) if cases else DEFAULT
