"""The error budget: set the line that staff's verdicts show to fit, and say which answers to review."""

from collections.abc import Sequence
from datetime import datetime
from itertools import chain
from math import sqrt
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from tierone.domain.chances import Numbers
from tierone.domain.policy.bounds import wilson_bounds
from tierone.domain.policy.calibration import Calibration, calibrate
from tierone.domain.settings.rule_settings import Rules

CLOSED_LINE = 1.01
"""No confidence reaches it."""

_WRONG_EXPECTED, _FEWEST_VERDICTS, _BEYOND_DOUBT = 2.5, 10, 0.99
# Even the surest answers are taken to be wrong at this share of the budget, so that they are still looked at.
_LEAST_RISK = 0.25
# The calibration's prediction counts as this share of all verdicts, and at most as this many times those at a line.
_PREDICTION_WORTH, _PREDICTION_LIMIT = 0.5, 4
# The line is chosen on the verdicts that bound it, again and again, so they count for less.
_FOR_CHOOSING = 0.35
# Enough are reviewed that one in so many answers would be a wrong one found, were the budget just kept.
_ANSWERS_A_FIND = 450
# And enough that one review stands for no more than this share of the wrong answers that the budget allows.
_ONE_REVIEW = 0.5
_MOST_REVIEWED, _LEAST_OF_RATE = 0.3, 0.4

State = Literal["learning", "in_force", "closed"]


class Verdict(NamedTuple):
    """Staff's judgement of a draft, with the score that it had before anything was learned from the case."""

    score: float
    correct: bool
    chance: float = 1.0
    """Of being judged: 1 for a ticket, and for a sent answer its chance of being drawn."""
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


class Budget(BaseModel):
    state: State
    max_wrong_rate: float
    line: float
    calibration: Calibration
    review_rate: float
    """Over all automatic answers."""
    usual_doubt: SkipJsonSchema[float | None] = Field(None, exclude=True)
    """The mean root of an answer's risk, which is drawn at `review_rate`. With none, all are drawn alike."""
    verdicts: int
    effective_size: float
    """Of the verdicts at or above the line, as are the figures that follow."""
    wrong_share: float
    wrong_low: float
    wrong_high: float
    summary: str

    def stored(self) -> dict[str, object]:
        """With what the API does not show."""
        return self.model_dump() | {"usual_doubt": self.usual_doubt}

    def review_chance(self, confidence: float) -> float:
        """In proportion to the root of the risk, which gives the narrowest bound for a number of reviews (Neyman)."""
        if not self.usual_doubt:
            return self.review_rate
        doubt = sqrt(1 - confidence + _LEAST_RISK * self.max_wrong_rate)
        return min(self.review_rate * max(doubt / self.usual_doubt, _LEAST_OF_RATE), 1.0)


class _Lines(NamedTuple):
    """Each line from the highest to the lowest allowed, with what is known of the drafts that it lets through."""

    line: Numbers
    drafts: Numbers
    """How many the verdicts stand for."""
    size: Numbers
    """How many verdicts on a plain random sample would say as much."""
    seen: Numbers
    """The wrong share by the weighted verdicts alone."""
    share: Numbers
    low: Numbers
    high: Numbers
    doubt: Numbers


def fit_budget(verdicts: Sequence[Verdict], rules: Rules, set_aside: int = 0) -> Budget:
    """`verdicts` come newest first. `set_aside` counts those that another scorer gave the score for."""
    scores, correct, drawn, ages = np.fromiter(chain.from_iterable(verdicts), np.float64).reshape(-1, 4).T
    later = np.cumsum(1 / drawn) - 1 / drawn
    fading = 0.5 ** np.maximum(later / rules.evidence_half_life_drafts, ages / rules.evidence_half_life_days)
    # Drafts are drawn by their score alone, which leaves the chance of being right at a given score unbiased.
    calibration = calibrate(scores, correct, fading)
    lines = _candidate_lines(calibration.of_all(scores), 1 - correct, fading, drawn, rules)
    state, line, place = _choose(lines, rules)
    at = _Lines(*(column[place] for column in lines))
    is_tilted = state == "in_force" and "review_rate" not in rules.model_fields_set
    rate = rules.review_rate if state == "in_force" else rules.early_review_rate
    if is_tilted:
        while_new = min(1 / (_ONE_REVIEW * rules.max_wrong_rate * float(at.drafts)), _MOST_REVIEWED)
        rate = round(max(settled_review_rate(rules), while_new), 3)
    budget = Budget(
        state=state,
        max_wrong_rate=rules.max_wrong_rate,
        line=line,
        calibration=calibration,
        review_rate=rate,
        usual_doubt=float(at.doubt) if is_tilted else None,
        verdicts=len(verdicts),
        effective_size=round(float(at.size), 6),
        wrong_share=float(at.share),
        wrong_low=max(float(at.low), 0),
        wrong_high=min(float(at.high), 1),
        summary="",
    )
    return budget.model_copy(update={"summary": _summary(budget, rules, set_aside)})


def verdicts_needed(rules: Rules) -> float:
    """So many that a desk which just kept its budget would have shown a few wrong answers among them."""
    z = NormalDist().inv_cdf(rules.budget_level)
    return max(max(_WRONG_EXPECTED, 2 * z * z) / rules.max_wrong_rate, _FEWEST_VERDICTS)


def settled_review_rate(rules: Rules) -> float:
    """What the budget costs in the long run."""
    if "review_rate" in rules.model_fields_set:
        return rules.review_rate
    return min(max(rules.review_rate, 1 / (_ANSWERS_A_FIND * rules.max_wrong_rate)), _MOST_REVIEWED)


def _candidate_lines(confidence: Numbers, wrong: Numbers, fading: Numbers, drawn: Numbers, rules: Rules) -> _Lines:
    """The calibration predicts each line's wrong share from all verdicts, and those over the line correct it."""
    order = np.argsort(-confidence)[: np.count_nonzero(confidence >= rules.confidence_line)]
    confidence, weights = confidence[order], (fading / drawn)[order]
    if not weights.sum():
        return _Lines(*np.array([[rules.confidence_line, 0, 0, 0, 0, 0, 1, 0]], np.float64).T)
    last_of_ties = np.flatnonzero(np.diff(confidence, append=-1))
    drafts = np.maximum(np.cumsum(weights)[last_of_ties], 1e-100)

    def mean(values: Numbers) -> Numbers:
        return np.asarray(np.cumsum(weights * values)[last_of_ties] / drafts)

    risk = 1 - confidence + _LEAST_RISK * rules.max_wrong_rate
    # A heavy weight adds to the variance only as far as its draft may be wrong. With equal risks this is Kish's size.
    size = np.maximum(drafts * mean(risk) / np.maximum(mean(weights * risk), 1e-100), 1e-9)
    seen, worth = mean(wrong[order]), np.minimum(_PREDICTION_WORTH * fading.sum(), _PREDICTION_LIMIT * size)
    share = (size * seen + worth * mean(1 - confidence)) / (size + worth)
    low, high = wilson_bounds(share, _FOR_CHOOSING * (size + worth), rules.budget_level)
    line = np.append(confidence[last_of_ties][:-1], rules.confidence_line)
    return _Lines(line, drafts, size, seen, share, low, high, mean(np.sqrt(risk)))


def _choose(lines: _Lines, rules: Rules) -> tuple[State, float, int]:
    """Gives the state, the line, and the place of the figures that they rest on."""
    allowed, is_enough = rules.max_wrong_rate, lines.size >= verdicts_needed(rules) - 1e-6
    if len(fitting := np.flatnonzero(is_enough & (lines.high <= allowed))):
        return "in_force", float(lines.line[fitting[-1]]), int(fitting[-1])
    seen, size = float(lines.seen[-1]), float(lines.size[-1])
    # Early on, a slip or two must not stop all answers, but a run of them must.
    if is_enough[-1] or (size >= _FEWEST_VERDICTS and wilson_bounds(seen, size, _BEYOND_DOUBT)[0] > allowed):
        return "closed", CLOSED_LINE, -1
    # The first days count too. Answers above this line are wrong about as often as is allowed, if scores are true.
    is_over = size > 0 and wilson_bounds(seen, size, rules.budget_level)[0] > allowed
    return "learning", max(rules.confidence_line, (1 - 2 * allowed) * is_over), -1


def _summary(budget: Budget, rules: Rules, set_aside: int) -> str:
    allowed = f"{rules.max_wrong_rate * 100:g}%"
    said = {
        "in_force": f"At a line of {budget.line:.2f}, about {budget.wrong_share:.1%} of drafts are wrong, "
        f"and at most {budget.wrong_high:.1%}: within {allowed}.",
        "closed": f"No line is shown to keep wrong answers within {allowed}, so nothing is sent until one is.",
        "learning": f"Too little evidence to promise anything: {budget.effective_size:.0f} of at least "
        f"{verdicts_needed(rules):.0f} verdicts on confident drafts. For now the line is {budget.line:.2f}.",
    }[budget.state]
    said += f" In the long run this budget costs about {settled_review_rate(rules) * 100:.0f} reviews in 100 answers."
    if set_aside:
        said += f" Verdicts on an earlier version's or another model's scores do not count ({set_aside})."
    return said
