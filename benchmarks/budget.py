"""Simulated desks under the error budget. No real question is in it.

    python -m benchmarks.budget [RUNS]

Each run draws a scorer with faults of its own, and puts 6,000 questions to it. Its scores rise as it learns, much as
they do on Banking77. Staff judge each ticket and each review.
"""

import json
import sys
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tierone.domain.chances import logistic
from tierone.domain.policy.budget import Verdict, fit_budget
from tierone.domain.settings.rule_settings import Rules

QUESTIONS = 6_000
# A desk fits its budget within seconds of a verdict. Later on, each one changes little.
REFITS = [*range(0, 200, 20), *range(200, QUESTIONS + 1, 100)]
BUDGETS = (0.02, 0.05, 0.1)
SCENARIOS = ("steady", "new topics", "unanswerable")
FOR_A_PERSON, NEW_TOPICS, UNANSWERABLE = 0.08, 0.25, 1 / 6


class Stream(NamedTuple):
    scores: np.ndarray
    correct: np.ndarray
    for_a_person: np.ndarray


def draw_stream(scenario: str, random: np.random.Generator) -> Stream:
    place = np.arange(QUESTIONS)
    is_new = (scenario == "new topics") & (place >= QUESTIONS / 2) & (random.random(QUESTIONS) < NEW_TOPICS)
    learned = 1 - np.exp(-(place - is_new * QUESTIONS / 2) / 1_500)
    log_odds = random.normal(0.3 + 3.4 * learned, 1.5 + 0.8 * learned)
    # The scorer is too sure or too shy, far too sure of new topics, and now and then wrong at any score.
    slope, shift, slips = random.uniform([0.85, -0.1, 0], [1.1, 0.8, 0.005])
    truth = (1 - slips) * logistic(slope * log_odds + shift - 1.5 * is_new * (1 - learned))
    has_no_answer = (scenario == "unanswerable") & (random.random(QUESTIONS) < UNANSWERABLE)
    log_odds = np.where(has_no_answer, random.normal(-0.5 - 2 * learned, 1.7), log_odds)
    correct = (random.random(QUESTIONS) < truth) & ~has_no_answer
    return Stream(logistic(log_odds), correct, random.random(QUESTIONS) < FOR_A_PERSON)


def simulate(stream: Stream, rules: Rules, random: np.random.Generator) -> dict[str, float]:
    verdicts, sent, reviewed = [], np.zeros(len(stream.scores), bool), 0
    for start, end in pairwise(REFITS):
        budget, batch = fit_budget(verdicts[::-1], rules), slice(start, end)
        confidence = budget.calibration.of_all(stream.scores[batch])
        sent[batch] = (confidence >= budget.line) & ~stream.for_a_person[batch]
        columns = stream.scores[batch], stream.correct[batch], sent[batch], confidence, random.random(len(confidence))
        for score, correct, is_sent, sure, luck in np.column_stack(columns).tolist():
            if luck < (chance := budget.review_chance(sure) if is_sent else 1):
                verdicts.append(Verdict(score, correct, chance))
                reviewed += is_sent
    wrong, late = sent & ~stream.correct, slice(-len(sent) // 3, None)
    return {
        "automated": sent.mean(),
        "wrong": wrong.sum() / max(sent.sum(), 1),
        "reviewed": reviewed / max(sent.sum(), 1),
        "late_automated": sent[late].mean(),
        "late_wrong": wrong[late].sum() / max(sent[late].sum(), 1),
    }


def measure(scenario: str, allowed: float, runs: int) -> dict[str, float]:
    """Gives the means of the runs, and the shares of them in which the budget held."""
    rules, randoms = Rules(max_wrong_rate=allowed), np.random.default_rng(0).spawn(runs)
    results = [simulate(draw_stream(scenario, random), rules, random) for random in randoms]
    columns = {name: np.array([one[name] for one in results]) for name in results[0]}
    columns |= {"held": columns["wrong"] <= allowed, "late_held": columns["late_wrong"] <= allowed}
    return {name: round(float(values.mean()), 4) for name, values in columns.items()}


if __name__ == "__main__":
    for allowed in BUDGETS:
        for scenario in SCENARIOS:
            figures = measure(scenario, allowed, int(sys.argv[1]) if sys.argv[1:] else 200)
            print(json.dumps({"budget": allowed, "scenario": scenario, **figures}), flush=True)
