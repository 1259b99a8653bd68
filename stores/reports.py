"""Counting the service's figures. Each query is answered from one index."""

from collections import Counter
from datetime import UTC, datetime
from statistics import median
from typing import Any

from sqlalchemy import func, select

from tierone.domain.budget import Budget
from tierone.domain.report import Report, Resolutions
from tierone.domain.thresholds import CAME_BACK
from tierone.stores import outbox
from tierone.stores.database import Transaction
from tierone.stores.tables import DecisionRow, IssueRow, TicketRow, TurnRow

_LATEST_REPLIES = 1_000


def report(session: Transaction, since: datetime | None, budget: Budget) -> Report:
    start = since or datetime(1900, 1, 1, tzinfo=UTC)
    return Report(
        since=since,
        **_turns(session, start),
        **_tickets(session, start),
        **_issues(session, start),
        return_rate=_return_rate(session, start),
        budget=budget,
        undelivered=outbox.backlog(session),
    )


def _turns(session: Transaction, start: datetime) -> dict[str, Any]:
    sums = func.count(), func.sum(TurnRow.seconds), func.sum(TurnRow.tokens), func.sum(TurnRow.cost)
    query = select(TurnRow.type, *sums).where(TurnRow.accepted_at >= start).group_by(TurnRow.type)
    rows: list[Any] = [row for row in session.execute(query) if row[0]]
    counts = Counter({row[0]: row[1] for row in rows})
    seconds, tokens, cost = (sum(row[column] or 0 for row in rows) for column in (2, 3, 4))
    return {
        "turns": counts,
        "automation_rate": _share(counts["automated"], counts["automated"] + counts["escalation"]),
        "turn_seconds": _share(seconds, counts.total()),
        "tokens": tokens,
        "cost": round(cost, 6),
    }


def _tickets(session: Transaction, start: datetime) -> dict[str, Any]:
    live = TicketRow.imported.is_(False)
    columns = TicketRow.reasons, TicketRow.status, TicketRow.miscategorised
    query = select(*columns, func.count()).where(live, TicketRow.created_at >= start).group_by(*columns)
    reasons: Counter[str] = Counter()
    corrected: Counter[bool] = Counter()
    for codes, status, miscategorised, count in session.execute(query):
        reasons.update(dict.fromkeys(codes.split(), count))
        corrected[miscategorised] += count * (status == "resolved")
    answered = select(TicketRow.created_at, TicketRow.answered_at).where(live, TicketRow.answered_at >= start)
    latest = session.execute(answered.order_by(TicketRow.answered_at.desc()).limit(_LATEST_REPLIES))
    waits = [(done - opened).total_seconds() for opened, done in latest if done]
    return {
        "escalations": dict(reasons.most_common()),
        "open_tickets": session.scalar(select(func.count()).where(TicketRow.is_open())),
        "first_reply_seconds": round(median(waits), 1) if waits else None,
        "classification_accuracy": _share(corrected[False], corrected.total()),
    }


def _issues(session: Transaction, start: datetime) -> dict[str, Any]:
    columns = IssueRow.status, IssueRow.resolved_by, IssueRow.satisfaction
    query = select(*columns, func.count()).where(IssueRow.imported.is_(False), IssueRow.opened_at >= start)
    endings: Counter[str | None] = Counter()
    moods: Counter[str | None] = Counter()
    for status, resolved_by, satisfaction, count in session.execute(query.group_by(*columns)):
        endings[resolved_by if status == "resolved" else None] += count
        moods[satisfaction] += count
    return {
        "issues": endings.total(),
        "resolutions": Resolutions(
            confirmed=endings["customer"], quiet=endings["quiet"], by_staff=endings["staff"], unresolved=endings[None]
        ),
        "satisfaction": {mood: count for mood, count in moods.items() if mood},
    }


def _return_rate(session: Transaction, start: datetime) -> float | None:
    held = select(DecisionRow.outcome, func.count()).where(
        DecisionRow.day >= start.toordinal(), DecisionRow.decision == "held"
    )
    outcomes = Counter(dict(session.execute(held.group_by(DecisionRow.outcome)).all()))
    return _share(sum(outcomes[outcome] for outcome in CAME_BACK), outcomes.total())


def _share(part: float, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
