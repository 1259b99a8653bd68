"""Actions, and the steps between their states. Every change is made under the customer's lock."""

from datetime import timedelta

from sqlalchemy import select

from tierone.domain.actions.calls import Call
from tierone.domain.errors import NotFound
from tierone.domain.pagination import Page
from tierone.domain.records.actions import TOOLS, Action, ActionStatus
from tierone.domain.records.customers import Profile, new_id
from tierone.stores.actions.action_tables import ActionRow
from tierone.stores.conversations import timeline
from tierone.stores.delivery import outbox
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.paging import page
from tierone.stores.sql.tables import MessageRow

CHANGED = "Their record has changed since it was proposed."

_STANDING = ActionRow.status.in_(["proposed", "approved", "done", "unknown"])
_UNCALLED = ActionRow.status.in_(["proposed", "approved"]) & ActionRow.called_at.is_(None)
_WORDS = 2_000
# For so long, an action that is for no order is not proposed again after it has been done.
_REPEAT = timedelta(days=1)


def add(
    session: Transaction, customer_id: str, issue_id: str, ticket_id: str | None, call: Call, words: str
) -> ActionRow:
    row = ActionRow(
        id=new_id(),
        customer_id=customer_id,
        issue_id=issue_id,
        ticket_id=ticket_id,
        name=call.name,
        words=words[:_WORDS],
        alone=False,
        created_at=timeline.time_for(session, customer_id),
    )
    set_call(row, call)
    session.add(row)
    move(session, row, "proposed")
    return row


def set_call(row: ActionRow, call: Call) -> None:
    row.call, row.order_id = call.model_dump(mode="json"), call.order.id if call.order else None


def call_of(row: ActionRow) -> Call:
    return Call.model_validate(row.call)


def move(session: Transaction, row: ActionRow, status: ActionStatus, detail: str | None = None) -> None:
    row.status, row.detail = status, detail
    outbox.publish(session, f"action.{status}", row.id)


def approve(session: Transaction, row: ActionRow, by: str) -> None:
    row.decided_by, row.decided_at = by, session.now
    move(session, row, "approved")
    outbox.send(session, TOOLS, "action.call", row.id)


def action_of(row: ActionRow) -> Action:
    call, own = call_of(row), {name: getattr(row, name) for name in Action.model_fields if hasattr(row, name)}
    return Action(**own, arguments=call.arguments, facts=call.facts)


def get(session: Transaction, action_id: str, *, lock: bool = False) -> ActionRow:
    query = select(ActionRow).where(ActionRow.id == action_id).execution_options(populate_existing=True)
    if row := session.scalar(query.with_for_update() if lock else query):
        return row
    raise NotFound(f"There is no action {action_id}.")


def listed(session: Transaction, status: ActionStatus | None, cursor: str | None, limit: int) -> Page[Action]:
    query = select(ActionRow).where(ActionRow.status == status) if status else select(ActionRow)
    return page(session, query, [ActionRow.seq], action_of, cursor, limit)


def of_customer(session: Transaction, customer_id: str) -> list[ActionRow]:
    return list(session.scalars(select(ActionRow).where(ActionRow.customer_id == customer_id).order_by(ActionRow.seq)))


def of_ticket(session: Transaction, ticket_id: str) -> list[ActionRow]:
    return list(session.scalars(select(ActionRow).where(ActionRow.ticket_id == ticket_id).order_by(ActionRow.seq)))


def to_review(session: Transaction, limit: int) -> list[ActionRow]:
    query = select(ActionRow).where(ActionRow.review == "waiting")
    return list(session.scalars(query.order_by(ActionRow.seq).limit(limit)))


def acted_on(session: Transaction, customer_id: str, name: str) -> set[str]:
    """The orders that must not have this action again. An empty id stands for an action that is for no order."""
    rows = session.scalars(
        select(ActionRow).where(ActionRow.customer_id == customer_id, _STANDING).filter_by(name=name)
    )
    recent = session.now - _REPEAT
    return {row.order_id or "" for row in rows if row.order_id or row.status != "done" or row.created_at > recent}


def withdraw(session: Transaction, customer_id: str, thread_id: str | None) -> None:
    """A thread's writer may have been verified when they asked, and no longer be.

    An approved action is only marked, so that staff are told as its call is dropped.
    """
    asked_there = select(MessageRow.issue_id).where(MessageRow.thread_id == (thread_id or ""))
    own = (ActionRow.customer_id == customer_id) | ActionRow.issue_id.in_(asked_there)
    for row in session.scalars(select(ActionRow).where(own, _UNCALLED).with_for_update()).all():
        row.detail = "The customer took the request back, or wrote what may mean that."
        if row.status == "proposed":
            move(session, row, "lapsed", row.detail)


def lapse_changed(session: Transaction, customer_id: str, profile: Profile | None) -> None:
    """An approved one is left to the moment of its call, which tells staff."""
    for row in session.scalars(select(ActionRow).filter_by(customer_id=customer_id, status="proposed")).all():
        if not call_of(row).still_holds(profile):
            move(session, row, "lapsed", CHANGED)


def lapse_with_ticket(session: Transaction, ticket_id: str) -> None:
    for row in of_ticket(session, ticket_id):
        if row.status == "proposed":
            move(session, row, "lapsed", "Its ticket was closed.")
