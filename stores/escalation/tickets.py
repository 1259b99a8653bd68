"""Tickets and their queue."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import selectinload

from tierone.domain.conversation.drafts import Draft, Passage, Writer
from tierone.domain.conversation.inquiry import Priority
from tierone.domain.conversation.intent import Intent
from tierone.domain.conversation.issues import Issue
from tierone.domain.conversation.turn import HandOff
from tierone.domain.errors import NotFound
from tierone.domain.pagination import Page
from tierone.domain.policy.escalation import PRIORITIES
from tierone.domain.policy.wait_times import Wait, estimate_wait
from tierone.domain.records.customers import new_id
from tierone.domain.records.tickets import Ticket, TicketIssue, TicketStatus
from tierone.domain.settings.rule_settings import Rules
from tierone.stores.conversations import customers, messages
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.paging import page
from tierone.stores.sql.tables import IssueRow, TicketRow

_BAND = 10**17
_NEAREST = 4
_RECENT = timedelta(days=14)
_LAST_ANSWERED = (
    select(TicketRow.created_at, TicketRow.answered_at)
    .where(TicketRow.imported.is_(False), TicketRow.answered_at >= bindparam("since"))
    .order_by(TicketRow.answered_at.desc())
    .limit(20)
)
_PLACE_IN_QUEUE = select(func.count()).where(TicketRow.status == "pending", TicketRow.position <= bindparam("position"))


class Unanswered(NamedTuple):
    question: str
    issue_id: str
    asked_at: datetime


def ticket_of(row: TicketRow) -> Ticket:
    customer = row.customer
    own = {name: getattr(row, name) for name in Ticket.model_fields if hasattr(row, name)}
    writer = {"email": customer.email, "verified": customer.verified, "conversation_id": customer.conversation_id}
    own_issues = [
        {name: getattr(one, name) for name in TicketIssue.model_fields if name != "sections"}
        | {"sections": one.nearest or []}
        for one in [row, *row.joined]
    ]
    return Ticket.model_validate(own | writer | {"reasons": row.reasons.split(), "issues": own_issues})


def get(session: Transaction, ticket_id: str) -> TicketRow:
    if row := session.scalar(select(TicketRow).where(TicketRow.id == ticket_id, TicketRow.joined_to.is_(None))):
        return row
    raise NotFound(f"There is no ticket {ticket_id}.")


def locked(session: Transaction, ticket_id: str) -> TicketRow:
    """The ticket's row, read once its customer's lock is held."""
    customers.lock(session, get(session, ticket_id).customer_id)
    session.expire_all()
    return get(session, ticket_id)


def latest(session: Transaction, issue_id: str) -> TicketRow | None:
    """The open one, if there is one."""
    return session.scalar(
        select(TicketRow).where(TicketRow.issue_id == issue_id).order_by(TicketRow.seq.desc()).limit(1)
    )


def lead_of(session: Transaction, row: TicketRow) -> TicketRow:
    """Gives the ticket that staff see: the one that this row joined, or else the row itself."""
    return (session.scalar(select(TicketRow).where(TicketRow.id == row.joined_to)) if row.joined_to else None) or row


def handling(session: Transaction, issue_id: str) -> TicketRow | None:
    """Gives the latest ticket that the issue is on."""
    row = latest(session, issue_id)
    return row and lead_of(session, row)


def replies(session: Transaction, row: TicketRow) -> list[str]:
    """Gives what staff have written to the customer since the ticket was opened."""
    return [one.text for one in messages.of_issue(session, row.issue_id, "staff") if one.seq > row.after_seq]


def of_sitting(session: Transaction, customer_id: str, since: datetime | None) -> TicketRow | None:
    """Gives the open ticket that this chat sitting has made."""
    own = select(TicketRow).where(
        TicketRow.customer_id == customer_id, TicketRow.is_open(), TicketRow.channel == "chat"
    )
    return session.scalar(own.where(TicketRow.created_at >= since).order_by(TicketRow.seq).limit(1)) if since else None


def new(customer_id: str, issue: Issue, hand_off: HandOff, at: datetime) -> TicketRow:
    row = TicketRow(
        id=new_id(),
        issue_id=issue.id,
        customer_id=customer_id,
        priority=hand_off.priority,
        team=hand_off.team,
        category=issue.category,
        channel=issue.contacts[-1].channel if issue.contacts else "chat",
        reasons=" ".join(hand_off.reasons),
        inquiry=hand_off.inquiry or issue.question,
        facts=hand_off.facts,
        note=hand_off.note,
        created_at=at,
    )
    move(row, "pending")
    return row


def attach(
    row: TicketRow,
    intent: Intent | None,
    draft: Draft | None,
    nearest: Sequence[Passage],
    scorers: Mapping[Writer, str],
) -> None:
    """Adds what the agent made of the question."""
    row.intent = intent.model_dump(mode="json") if intent else None
    row.nearest = [one.source.model_dump(mode="json") for one in nearest[:_NEAREST]]
    if draft:
        row.draft, row.writer = draft.model_dump(mode="json"), draft.writer
        row.score, row.scorer = draft.score, scorers[draft.writer]


def move(row: TicketRow, status: TicketStatus) -> None:
    """The queue has those that need staff, by priority and then age; then the waiting; then the latest resolved."""
    row.status = status = "in_help_desk" if row.thread_id and status != "resolved" else status
    band = (
        2 * len(PRIORITIES)
        if status == "resolved"
        else PRIORITIES[::-1].index(row.priority) + len(PRIORITIES) * (status in ("waiting", "in_help_desk"))
    )
    moment = round(row.created_at.timestamp() * 1e6)
    row.position = band * _BAND + (_BAND // 2 + (-moment if status == "resolved" else moment))


def keep_in(row: TicketRow, thread_id: str | None) -> None:
    """A ticket has one home: this thread, or else our own queue."""
    if row.thread_id != thread_id:
        row.thread_id, row.assignee = thread_id, row.assignee if thread_id else None
        move(row, "pending")


def assign(row: TicketRow, assignee: str | None) -> None:
    row.assignee = assignee
    move(row, "waiting" if row.status == "waiting" else "assigned" if assignee else "pending")


def without_source(session: Transaction, limit: int) -> list[Unanswered]:
    """The questions of the latest open tickets for which nothing at all was found."""
    query = select(TicketRow.inquiry, TicketRow.issue_id, TicketRow.created_at, TicketRow.intent).where(
        TicketRow.is_open() | (TicketRow.status == "joined"),
        TicketRow.draft.is_(None),
        TicketRow.reasons.contains("cannot_handle"),
    )
    query = query.join(IssueRow, IssueRow.id == TicketRow.issue_id).where(IssueRow.answered_by.is_(None))
    rows = session.execute(query.order_by(TicketRow.seq.desc()).limit(limit))
    asked = (
        (Unanswered(text[:2_000], key, at), Intent.model_validate(intent)) for text, key, at, intent in rows if intent
    )
    return [
        one
        for one, intent in asked
        if intent.has_subject and not intent.says("needs_action", "own_record", "security", "legal")
    ]


def customer_wrote(row: TicketRow, priority: Priority, reasons: Sequence[str]) -> None:
    row.priority = PRIORITIES[max(PRIORITIES.index(row.priority), PRIORITIES.index(priority))]
    row.reasons = " ".join(dict.fromkeys([*row.reasons.split(), *reasons]))
    move(row, "assigned" if row.assignee else "pending")


def is_full(session: Transaction, rules: Rules) -> bool:
    if rules.queue_capacity is None:
        return False
    return session.count(TicketRow.status == "pending") >= rules.queue_capacity


def wait_for(session: Transaction, row: TicketRow, at: datetime, rules: Rules) -> Wait:
    """Another help desk's queue is not known, so there only the opening hours count."""
    recent = [] if row.thread_id else session.execute(_LAST_ANSWERED, {"since": at - _RECENT}).all()
    handled = [(max(opened, done - _RECENT), done) for opened, done in reversed(recent) if done]
    ahead = (session.scalar(_PLACE_IN_QUEUE, {"position": row.position}) or 1) - 1 if handled else 0
    return estimate_wait(ahead, handled, at, rules.hours)


def unassign_all(session: Transaction, assignee: str) -> None:
    held = select(TicketRow.id).where(TicketRow.is_open(), TicketRow.assignee == assignee)
    for ticket_id in session.scalars(held.order_by(TicketRow.customer_id)).all():
        if (ticket := locked(session, ticket_id)).status != "resolved":
            assign(ticket, None)
            session.flush()


def queue(session: Transaction, status: TicketStatus | None, cursor: str | None, limit: int) -> Page[Ticket]:
    query = (
        select(TicketRow)
        .where(TicketRow.imported.is_(False), TicketRow.joined_to.is_(None))
        .options(selectinload(TicketRow.joined))
    )
    query = query.where(TicketRow.status == status if status else TicketRow.status != "in_help_desk")
    return page(session, query, [TicketRow.position, TicketRow.seq], ticket_of, cursor, limit)


def of_customer(session: Transaction, owner: str) -> list[Ticket]:
    rows = session.scalars(
        select(TicketRow).where(TicketRow.customer_id == owner, TicketRow.joined_to.is_(None)).order_by(TicketRow.seq)
    )
    return [ticket_of(row) for row in rows]
