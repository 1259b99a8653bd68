"""Fit the default weights of `knowledge/search/relevance.py`, and show how they do on sets that they never saw.

python -m benchmarks.fit_relevance FOLDER...
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.cases import answered_at, rows
from tierone import Desk, Settings
from tierone.domain.learning.lessons import Lesson
from tierone.knowledge.search.catalogue import Catalogue
from tierone.knowledge.search.library import Library
from tierone.knowledge.search.matcher import Matcher
from tierone.knowledge.search.relevance import DEFAULT, FEATURES, Case, fit, relevance

MOST_QUESTIONS = 1_000
PULL = 0.00002
Situations = dict[str, list[Case]]


def situations(library: Library, questions: list[dict]) -> Situations:
    """The same questions put to a desk as it might stand on different days."""
    questions = Random(0).sample(questions, min(len(questions), MOST_QUESTIONS))
    found: Situations = {}
    for name, entries, lessons, asked in _states(library.matcher.catalogue.entries, questions):
        matcher = Matcher(Catalogue(entries), lessons, library.matcher.texts, library.index.example_vectors)
        found.setdefault(name, []).extend(_case(matcher, library, question) for question in asked)
    return found


def _states(entries: list, questions: list[dict]) -> Iterator[tuple[str, list, list[Lesson], list[dict]]]:
    now, random = datetime.now(UTC), Random(0)
    yield "whole", entries, [], questions
    if any(entry.questions for entry in entries):
        for count in (0, 3, 10, 30):
            few = [
                replace(one, questions=random.sample(one.questions, min(count, len(one.questions)))) for one in entries
            ]
            random.shuffle(few)
            missing, kept = few[: len(few) // 8], few[len(few) // 8 :]
            gaps = [Lesson(text, None, now) for entry in missing for text in entry.questions] if count > 3 else []
            yield f"{count} examples, some sources missing", kept, gaps, questions
        return
    for third in range(3):
        yield "a third missing", [one for place, one in enumerate(entries) if place % 3 != third], [], questions
    for half in range(2):
        lessons = [Lesson(one["text"], key, now) for one in questions[half::2] for key in one["source_ids"]]
        yield "half as history", entries, lessons, questions[1 - half :: 2]


def _case(matcher: Matcher, library: Library, question: dict) -> Case:
    places, evidence = matcher.evidence(library.query(question["text"]))
    right = np.array([matcher.catalogue.entries[place].citation.id in question["source_ids"] for place in places])
    return Case(evidence, np.append(right, not right.any()))


def fitted(folders: list[Situations]) -> np.ndarray:
    """Each folder counts the same, and each situation within it."""
    cases = [
        replace(case, weight=1 / len(folders) / len(folder) / len(cases))
        for folder in folders
        for cases in folder.values()
        for case in cases
    ]
    return fit(cases, np.zeros_like(DEFAULT), PULL)


def figures(cases: list[Case], weights: np.ndarray) -> dict[str, float]:
    chances = [relevance(case.evidence, weights, weights) for case in cases]
    scored = [(row.max(), bool(case.right[row.argmax()])) for row, case in zip(chances, cases, strict=True)]
    answerable = sum(not case.right[-1] for case in cases)
    sent = [is_right for chance, is_right in scored if chance >= 0.7]
    return {
        "hit@1": round(sum(is_right for _, is_right in scored) / answerable, 3),
        "answered@90": round(answered_at(scored, 0.9) / answerable, 3),
        "answered at 0.7": round(sum(sent) / answerable, 3),
        "wrong at 0.7": round(1 - sum(sent) / max(len(sent), 1), 3),
    }


def measure(paths: list[Path]) -> dict:
    folders = {}
    for path in paths:
        with tempfile.TemporaryDirectory() as home, Desk(Settings(home=home)) as desk:
            desk.ingest(path / "knowledge.jsonl")
            folders[path.name] = situations(desk.engine.library, rows(path / "questions.jsonl"))
    weights = fitted(list(folders.values()))
    result: dict = {"weights": dict(zip(FEATURES, weights.reshape(2, -1).T.round(1).tolist(), strict=True))}
    for name, folder in folders.items():
        blind = fitted([other for other in folders.values() if other is not folder] or [folder])
        result[name] = {
            situation: {"fitted on all": figures(cases, weights), "on the others": figures(cases, blind)}
            for situation, cases in folder.items()
        }
    return result


if __name__ == "__main__":
    print(json.dumps(measure([Path(path) for path in sys.argv[1:]]), indent=1))
