"""Counting the service's figures. Each query is answered from one index."""

from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime
from statistics import median
from typing import Any, get_args

from sqlalchemy import ColumnElement, func, select

from tierone.domain.conversation.inquiry import ReplyType
from tierone.domain.learning.teaching import Satisfaction
from tierone.domain.policy.budget import Budget
from tierone.domain.policy.thresholds import CAME_BACK
from tierone.domain.records.report import Report, Resolutions
from tierone.stores.delivery import outbox
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import DecisionRow, IssueRow, TicketRow, TurnRow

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


def _counts(session: Transaction, where: ColumnElement[bool], kinds: Mapping[str, ColumnElement[bool]]) -> Counter[str]:
    """In one pass with no GROUP BY, which would sort every row."""
    row = session.execute(select(*(func.count().filter(kind) for kind in kinds.values())).where(where)).one()
    return +Counter(dict(zip(kinds, row, strict=True)))


def _turns(session: Transaction, start: datetime) -> dict[str, Any]:
    recent = TurnRow.accepted_at >= start
    counts = _counts(session, recent, {kind: TurnRow.type == kind for kind in (*get_args(ReplyType), "picked")})
    at_once, picked, handed_over = counts["automated"], counts.pop("picked", 0), counts["escalation"]
    counts += Counter(automated=picked)
    sums = select(func.sum(TurnRow.seconds), func.sum(TurnRow.tokens), func.sum(TurnRow.cost)).where(recent)
    seconds, tokens, cost = (total or 0 for total in session.execute(sums).one())
    return {
        "turns": counts,
        "endings": {"answered_at_once": at_once, "answered_after_pick": picked, "handed_over": handed_over},
        "automation_rate": _share(at_once, at_once + picked + handed_over),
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
        "open_tickets": session.count(TicketRow.is_open()),
        "first_reply_seconds": round(median(waits), 1) if waits else None,
        "classification_accuracy": _share(corrected[False], corrected.total()),
    }


def _issues(session: Transaction, start: datetime) -> dict[str, Any]:
    resolved, moods = IssueRow.status == "resolved", get_args(Satisfaction)
    resolvers = {"confirmed": "customer", "quiet": "quiet", "by_staff": "staff"}
    kinds = {name: resolved & (IssueRow.resolved_by == by) for name, by in resolvers.items()} | {
        "unresolved": ~resolved
    }
    kinds |= {mood: IssueRow.satisfaction == mood for mood in moods}
    counts = _counts(session, IssueRow.imported.is_(False) & (IssueRow.opened_at >= start), kinds)
    endings = {name: counts[name] for name in Resolutions.model_fields}
    return {
        "issues": sum(endings.values()),
        "resolutions": endings,
        "satisfaction": {mood: counts[mood] for mood in moods if counts[mood]},
    }


def _return_rate(session: Transaction, start: datetime) -> float | None:
    held = DecisionRow.decision == "held"
    kinds = {"held": held, "back": held & DecisionRow.outcome.in_(CAME_BACK)}
    counts = _counts(session, DecisionRow.day >= start.toordinal(), kinds)
    return _share(counts["back"], counts["held"])


def _share(part: float, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
