"""Automation and wrong answers, period by period."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from math import ceil

from sqlalchemy import func, select

from tierone.domain.policy.bounds import WeightedShare
from tierone.domain.records.views import Estimate, Period
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import ReviewRow, TurnRow

_MOST_PERIODS = 13
# Reviews are few, so each figure on them also draws on the periods before.
_EARLIER_REVIEWS = 3

Tally = tuple[bool, float, int]
"""Whether they count towards the share, the weight of each, and how many there are."""


def periods(session: Transaction, days: int, level: float) -> list[Period]:
    """Of whole days. The last ends now."""
    step = timedelta(days=ceil(days / _MOST_PERIODS))
    ends = [session.now - step * back for back in reversed(range(ceil(days / step.days) + _EARLIER_REVIEWS))]
    reviewed = [_wrong(session, end - step, end) for end in ends]
    return [
        Period(
            start=end - step,
            end=end,
            reviews_since=ends[place] - step,
            automated=_estimate(_automated(session, end - step, end), level),
            wrong=_estimate([one for part in reviewed[place : place + _EARLIER_REVIEWS + 1] for one in part], level),
        )
        for place, end in enumerate(ends[_EARLIER_REVIEWS:])
    ]


def _automated(session: Transaction, start: datetime, end: datetime) -> list[Tally]:
    counts = select(
        func.count().filter(TurnRow.type == "automated"),
        func.count().filter(TurnRow.type.in_(["escalation", "picked"])),
    )
    sent, handed_over = session.execute(counts.where(TurnRow.accepted_at > start, TurnRow.accepted_at <= end)).one()
    return [(True, 1, sent), (False, 1, handed_over)]


def _wrong(session: Transaction, start: datetime, end: datetime) -> list[Tally]:
    columns = ReviewRow.correct, ReviewRow.chance
    drawn = select(*columns, func.count()).where(ReviewRow.created_at > start, ReviewRow.created_at <= end)
    rows = session.execute(drawn.group_by(*columns))
    return [(not correct, 1 / chance, count) for correct, chance, count in rows if correct is not None]


def _estimate(tallies: Sequence[Tally], level: float) -> Estimate | None:
    share = WeightedShare()
    for tally in tallies:
        share.add(*tally)
    (low, high), count = share.bounds(level), sum(count for *_, count in tallies)
    return Estimate(share=share.share, low=low, high=high, count=count) if count else None
