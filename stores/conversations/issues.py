"""Issues."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from sqlalchemy import bindparam, select, text, update

from tierone.domain.conversation.issues import Issue
from tierone.domain.conversation.placement import nearest_by_words
from tierone.domain.conversation.turn import Incoming
from tierone.domain.errors import NotFound, Overtaken
from tierone.domain.settings.rule_settings import Rules
from tierone.stores.conversations import customers
from tierone.stores.knowledge.sources import batches
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import IssueRow, TicketRow

_COLUMNS = set(Issue.model_fields) & set(IssueRow.__table__.columns.keys())
_CANDIDATES, _SKIMMED, _RECALLED = 8, 64, 3
_LATEST = (
    select(IssueRow)
    .where(IssueRow.customer_id == bindparam("owner"))
    .order_by(IssueRow.last_at.desc())
    .limit(_CANDIDATES)
)
_RECENT = (
    select(IssueRow.id, IssueRow.question)
    .where(IssueRow.customer_id == bindparam("owner"), IssueRow.last_at >= bindparam("since"))
    .order_by(IssueRow.last_at.desc())
    .limit(_SKIMMED)
)


def issue_of(row: IssueRow) -> Issue:
    return Issue.model_validate(row.progress | {name: getattr(row, name) for name in _COLUMNS})


def get(session: Transaction, issue_id: str) -> IssueRow:
    if row := session.get(IssueRow, issue_id):
        return row
    raise NotFound(f"There is no issue {issue_id}.")


def locked(session: Transaction, issue_id: str) -> IssueRow:
    """The issue's row, read once its customer's lock is held."""
    owner = session.scalar(select(IssueRow.customer_id).where(IssueRow.id == issue_id))
    if owner and customers.lock(session, owner) and (row := session.get(IssueRow, issue_id, populate_existing=True)):
        return row
    raise NotFound(f"There is no issue {issue_id}.")


def save(session: Transaction, customer_id: str, issue: Issue) -> IssueRow:
    row = (
        session.get(IssueRow, issue.id)
        if issue.version
        else IssueRow(customer_id=customer_id, version=0, lessons_due=0)
    )
    if row is None or row.version != issue.version:
        raise Overtaken
    if issue.resolved_by and (row.status == "resolved") != (issue.status == "resolved"):
        row.lessons_due += 1
    for name in _COLUMNS:
        setattr(row, name, getattr(issue, name))
    row.progress, row.version = issue.model_dump(mode="json", exclude=_COLUMNS), issue.version + 1
    session.add(row)
    session.flush()
    return row


def candidates(session: Transaction, message: Incoming, rules: Rules) -> list[Issue]:
    """The issues that this message could belong to, the latest first. A question on the latest stays open for good."""
    rows = list(session.scalars(_LATEST, {"owner": message.customer_id}))
    if len(rows) == _CANDIDATES:
        rows += _older(session, message, rows, rules)
    found = [issue_of(row) for row in rows]
    return [
        issue.still_asking()
        for issue in found
        if issue.id == message.issue_id
        or issue.can_go_on(message.sent_at, rules)
        or (issue is found[0] and issue.has_asked)
    ]


def _older(session: Transaction, message: Incoming, latest: Sequence[IssueRow], rules: Rules) -> list[IssueRow]:
    """Those that are with staff or pointed to, and a few of the recent ones, since each adds to the turn's time."""
    owner = message.customer_id
    with_staff = select(TicketRow.issue_id).where(TicketRow.customer_id == owner, TicketRow.status != "resolved")
    wanted = [*session.scalars(with_staff.limit(_CANDIDATES)), message.issue_id, message.thread_issue_id]
    since = message.sent_at - timedelta(days=rules.quiet_days + rules.reopen_days)
    if latest[-1].last_at >= since:
        known = {row.id for row in latest}
        recent = session.execute(_RECENT, {"owner": owner, "since": since})
        wanted += nearest_by_words(message.words, {key: asked for key, asked in recent if key not in known}, _RECALLED)
    older = session.scalars(select(IssueRow).where(IssueRow.id.in_(wanted)).order_by(IssueRow.last_at.desc()))
    return [row for row in older if row not in latest and row.customer_id == owner]


def of_customer(session: Transaction, customer_id: str, latest: int | None = None) -> list[IssueRow]:
    query = select(IssueRow).where(IssueRow.customer_id == customer_id).order_by(IssueRow.last_at.desc())
    return list(session.scalars(query.limit(latest)))[::-1]


def latest_unresolved(session: Transaction, customer_id: str, category: str | None = None) -> IssueRow | None:
    query = select(IssueRow).where(IssueRow.customer_id == customer_id, IssueRow.status != "resolved")
    query = query.where(IssueRow.category == category) if category else query
    return session.scalar(query.order_by(IssueRow.last_at.desc()).limit(1))


def quiet_since(session: Transaction, moment: datetime, limit: int) -> list[str]:
    return list(
        session.scalars(select(IssueRow.id).where(IssueRow.status == "open", IssueRow.last_at <= moment).limit(limit))
    )


def lessons_due(session: Transaction) -> list[str]:
    return list(session.scalars(select(IssueRow.id).where(text("lessons_due > 0")).order_by(IssueRow.last_at)))


def of_ids(session: Transaction, ids: Sequence[str]) -> Iterator[IssueRow]:
    for batch in batches(ids):
        yield from session.scalars(select(IssueRow).where(IssueRow.id.in_(batch)))


def relearn(session: Transaction, issue_ids: Sequence[str]) -> None:
    """Has the learner look at these issues again."""
    for batch in batches(issue_ids):
        session.execute(update(IssueRow).where(IssueRow.id.in_(batch)).values(lessons_due=IssueRow.lessons_due + 1))
