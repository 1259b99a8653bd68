"""The error budget: recalibrate confidence on staff's verdicts, and set the line that fits."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from math import exp, log
from statistics import NormalDist
from typing import Literal, NamedTuple

from pydantic import BaseModel

from tierone.domain.policy.bounds import WeightedShare
from tierone.domain.settings.rule_settings import Rules

CLOSED_LINE = 1.01
"""No confidence reaches it."""

# The pull towards leaving scores as they are, worth a few dozen verdicts.
_SLOPE_PRIOR, _SHIFT_PRIOR = 40.0, 4.0
_WRONG_EXPECTED, _FEWEST_VERDICTS, _BEYOND_DOUBT = 2.5, 10, 0.99


@dataclass(frozen=True)
class Verdict:
    """Staff's judgement of a draft, with the score that it had before anything was learned from the case."""

    score: float
    correct: bool
    chance: float = 1.0
    """Of being judged: 1 for a ticket, the review rate for a sent answer."""
    age_days: float = 0.0


class Judged(NamedTuple):
    """A question with the sources that staff say answer it, on which any scorer can be judged."""

    id: str
    question: str
    source_ids: list[str] | None
    at: datetime
    section_ids: Sequence[str] = ()


class Scored(NamedTuple):
    score: float
    correct: bool


class Calibration(BaseModel):
    """A straight line in log odds. It never changes which of two drafts is the surer."""

    slope: float = 1.0
    shift: float = 0.0

    def apply(self, score: float) -> float:
        return _chance(self.slope * _log_odds(score) + self.shift) if score > 0 else 0.0


class Budget(BaseModel):
    state: Literal["learning", "in_force", "closed"]
    max_wrong_rate: float
    line: float
    calibration: Calibration
    review_rate: float
    verdicts: int
    effective_size: float
    """Of the verdicts at or above the line, as are the figures that follow."""
    wrong_share: float
    wrong_low: float
    wrong_high: float
    summary: str


def fit_budget(verdicts: Sequence[Verdict], rules: Rules, set_aside: int = 0) -> Budget:
    """`verdicts` come newest first. `set_aside` counts those that another scorer gave the score for."""
    weights = _weights(verdicts, rules)
    calibration = _calibrate(verdicts, weights)
    lines = _candidate_lines(verdicts, weights, calibration, rules.confidence_line)
    fitting = [(line, wrong) for line, wrong in lines if _fits(wrong, rules)]
    line, wrong = (fitting or lines)[-1]
    low, high = wrong.bounds(rules.budget_level)
    allowed = f"{rules.max_wrong_rate * 100:g}%"
    state: Literal["learning", "in_force", "closed"]
    if fitting:
        state = "in_force"
        summary = (
            f"At a line of {line:.2f}, {wrong.share:.1%} of drafts were wrong, "
            f"and at most {high:.1%}: within {allowed}."
        )
    elif wrong.effective_size >= verdicts_needed(rules) or _plainly_fails(wrong, rules):
        state, line = "closed", CLOSED_LINE
        summary = f"No line is shown to keep wrong answers within {allowed}, so nothing is sent until one is."
    else:
        state = "learning"
        summary = (
            f"Too little evidence to promise anything: {wrong.effective_size:.0f} of at least "
            f"{verdicts_needed(rules):.0f} verdicts on confident drafts. The line stays at {line:.2f}."
        )
    if set_aside:
        summary += f" Verdicts on an earlier version's or another model's scores do not count ({set_aside})."
    return Budget(
        state=state,
        max_wrong_rate=rules.max_wrong_rate,
        line=line,
        calibration=calibration,
        review_rate=rules.review_rate if fitting else rules.early_review_rate,
        verdicts=len(verdicts),
        effective_size=wrong.effective_size,
        wrong_share=wrong.share,
        wrong_low=low,
        wrong_high=high,
        summary=summary,
    )


def verdicts_needed(rules: Rules) -> float:
    """So many that a desk which just kept its budget would have shown a few wrong answers among them."""
    z = NormalDist().inv_cdf(rules.budget_level)
    return max(max(_WRONG_EXPECTED, 2 * z * z) / rules.max_wrong_rate, _FEWEST_VERDICTS)


def _fits(wrong: WeightedShare, rules: Rules) -> bool:
    enough = wrong.effective_size >= verdicts_needed(rules)
    return enough and wrong.bounds(rules.budget_level)[1] <= rules.max_wrong_rate


def _plainly_fails(wrong: WeightedShare, rules: Rules) -> bool:
    """Early on, a slip or two must not stop all answers, but a run of them must."""
    return wrong.effective_size >= _FEWEST_VERDICTS and wrong.bounds(_BEYOND_DOUBT)[0] > rules.max_wrong_rate


def _weights(verdicts: Sequence[Verdict], rules: Rules) -> list[float]:
    """A verdict stands for 1 / chance drafts, and fades with time and with the drafts that came after it."""
    weights, later = [], 0.0
    for verdict in verdicts:
        halvings = max(later / rules.evidence_half_life_drafts, verdict.age_days / rules.evidence_half_life_days)
        weights.append(0.5**halvings / verdict.chance)
        later += 1 / verdict.chance
    return weights


def _candidate_lines(
    verdicts: Sequence[Verdict], weights: Sequence[float], calibration: Calibration, lowest: float
) -> list[tuple[float, WeightedShare]]:
    """Each line from the highest to the lowest allowed, with the wrong share of the drafts that it lets through."""
    judged = [(calibration.apply(v.score), v.correct, weight) for v, weight in zip(verdicts, weights, strict=True)]
    lines, wrong = [], WeightedShare()
    for confidence, tied in groupby(sorted(judged, reverse=True), key=lambda row: row[0]):
        if confidence < lowest:
            break
        for _, correct, weight in tied:
            wrong.add(not correct, weight)
        lines.append((confidence, copy(wrong)))
    return [*lines, (lowest, wrong)]


def _calibrate(verdicts: Sequence[Verdict], weights: Sequence[float]) -> Calibration:
    """Logistic regression on the log odds, by damped Newton steps.

    Drafts are drawn by their score alone, which leaves the chance of being right at a given score unbiased,
    so only the fading counts here.
    """
    rows = [(_log_odds(v.score), v.correct, weight * v.chance) for v, weight in zip(verdicts, weights, strict=True)]
    slope, shift = 1.0, 0.0
    for _ in range(30):
        by_slope, by_shift = _SLOPE_PRIOR * (slope - 1), _SHIFT_PRIOR * shift
        xx, xy, yy = _SLOPE_PRIOR, 0.0, _SHIFT_PRIOR
        for odds, correct, weight in rows:
            chance = _chance(slope * odds + shift)
            miss, curve = weight * (chance - correct), weight * max(chance * (1 - chance), 0.01)
            by_slope, by_shift = by_slope + miss * odds, by_shift + miss
            xx, xy, yy = xx + curve * odds * odds, xy + curve * odds, yy + curve
        size = xx * yy - xy * xy
        step = ((yy * by_slope - xy * by_shift) / size, (xx * by_shift - xy * by_slope) / size)
        longest = max(map(abs, step))
        if longest < 1e-3:
            break
        scale = min(1, 0.5 / longest)
        slope, shift = slope - scale * step[0], shift - scale * step[1]
    return Calibration(slope=max(slope, 0.1), shift=shift)


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return log(chance / (1 - chance))


def _chance(log_odds: float) -> float:
    return 1 / (1 + exp(-max(log_odds, -50)))
