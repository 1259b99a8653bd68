"""The figures of a run, worked out from its results. A share of nothing is `None`, never zero."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from statistics import fmean

from pydantic import BaseModel

from tierone.domain.policy.bounds import WeightedShare
from tierone.evals.results import Result

_POINTS, _FEWEST_IN_POINT = 20, 50
# Two one-sided bounds at this level make a 90% interval.
_LEVEL = 0.95


class HandOffs(BaseModel):
    reason: str
    count: int
    alone: int
    """Those that had no other reason."""


class Rates(BaseModel):
    questions: int
    sent: int
    judged: int
    """The sent answers that could be told right or wrong."""
    mistakes: int
    automated: float | None
    wrong: float | None
    """Of the judged answers."""
    wrong_interval: tuple[float, float] | None
    reviewed: float | None
    """Of the sent answers."""
    answered: float | None
    """Right answers sent, of the questions that a source answers."""
    right_category: float | None
    hand_offs: list[HandOffs]

    def held_back_by(self, reason: str) -> int:
        return sum(one.count for one in self.hand_offs if one.reason == reason)


class Stretch(BaseModel):
    """A point of the learning curve."""

    first: int
    last: int
    ends_at: datetime | None
    automated: float | None
    wrong: float | None


class AtLine(BaseModel):
    """Had this been the confidence line throughout, with the same drafts and every other rule as it was."""

    line: float
    automated: float
    wrong: float


class Band(BaseModel):
    """Judged drafts of about the same confidence."""

    drafts: int
    confidence: float
    right: float


def rates(results: Sequence[Result]) -> Rates:
    sent = [result for result in results if result.sent]
    judged = [result for result in sent if result.right is not None]
    wrong = WeightedShare()
    for result in judged:
        wrong.add(not result.right, 1)
    low, high = wrong.bounds(_LEVEL)
    return Rates(
        questions=len(results),
        sent=len(sent),
        judged=len(judged),
        mistakes=round(wrong.hits),
        automated=share([result.sent for result in results]),
        wrong=share([not result.right for result in judged]),
        wrong_interval=(round(low, 4), round(high, 4)) if judged else None,
        reviewed=share([result.reviewed for result in sent]),
        answered=share([result.sent and bool(result.right) for result in results if result.expected_sources]),
        right_category=share([one.category == one.expected_category for one in results if one.expected_category]),
        hand_offs=_hand_offs(results),
    )


def _hand_offs(results: Sequence[Result]) -> list[HandOffs]:
    counts = Counter(reason for result in results for reason in result.held_back_by)
    alone = Counter(result.held_back_by[0] for result in results if len(result.held_back_by) == 1)
    return [HandOffs(reason=reason, count=count, alone=alone[reason]) for reason, count in counts.most_common()]


def by_category(results: Sequence[Result]) -> dict[str, Rates]:
    """The largest first. A question counts under its label if it has one, and else as the agent read it."""
    groups = defaultdict(list)
    for result in results:
        groups[result.expected_category or result.category].append(result)
    return {name: rates(groups[name]) for name in sorted(groups, key=lambda name: -len(groups[name]))}


def learning_curve(results: Sequence[Result]) -> list[Stretch]:
    """Equal stretches that do not overlap, so that no point borrows from another."""
    points = min(max(len(results) // _FEWEST_IN_POINT, 3), _POINTS, len(results))
    curve = []
    for start, end in pairwise(len(results) * number // points for number in range(points + 1)):
        found, at = rates(results[start:end]), results[end - 1].created_at
        curve.append(Stretch(first=start + 1, last=end, ends_at=at, automated=found.automated, wrong=found.wrong))
    return curve


def trade_off(results: Sequence[Result]) -> list[AtLine]:
    """From the highest line to the lowest."""
    free = [result for result in results if result.held_back_by in ([], ["low_confidence"])]
    points: list[AtLine] = []
    for line in (hundredths / 100 for hundredths in range(99, 29, -1)):
        sent = [result for result in free if (result.confidence or 0) >= line]
        wrong = share([not result.right for result in sent if result.right is not None])
        if wrong is not None:
            points.append(AtLine(line=line, automated=round(len(sent) / len(results), 4), wrong=wrong))
    return points


def calibration(results: Sequence[Result]) -> list[Band]:
    """In tenths of confidence, sent or not."""
    bands = defaultdict(list)
    for result in results:
        if result.right is not None and result.confidence is not None:
            bands[min(int(result.confidence * 10), 9)].append((result.confidence, result.right))
    return [
        Band(
            drafts=len(drafts),
            confidence=round(fmean(confidence for confidence, _ in drafts), 4),
            right=round(fmean(right for _, right in drafts), 4),
        )
        for _, drafts in sorted(bands.items())
    ]


def share(facts: Sequence[bool]) -> float | None:
    return round(fmean(facts), 4) if facts else None
