"""The mail and the webhooks' calls that have failed, as staff see them."""

from functools import partial

from sqlalchemy import Select, func, select

from tierone.domain.errors import NotFound
from tierone.domain.pagination import Page
from tierone.domain.records.mail import MAIL, Undelivered
from tierone.domain.records.webhooks import WEBHOOKS, host_of
from tierone.stores.mail.mail_tables import SentRow, WebhookRow
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.paging import page
from tierone.stores.sql.tables import MessageRow, OutboxRow


def listed(session: Transaction, cursor: str | None, limit: int) -> Page[Undelivered]:
    return page(session, _failed(), [OutboxRow.seq], partial(_described, session), cursor, limit)


def count(session: Transaction) -> int:
    return session.scalar(select(func.count()).select_from(_failed().subquery())) or 0


def of_issue(session: Transaction, issue_id: str) -> list[Undelivered]:
    replies = select(MessageRow.id).where(MessageRow.issue_id == issue_id)
    query = _failed().where(OutboxRow.destination == MAIL, OutboxRow.subject_id.in_(replies))
    return [_described(session, row) for row in session.scalars(query.order_by(OutboxRow.seq)).all()]


def get(session: Transaction, delivery_id: str) -> OutboxRow:
    if row := session.scalar(_failed().where(OutboxRow.id == delivery_id)):
        return row
    raise NotFound(f"There is no failed delivery {delivery_id}. It may have got through meanwhile.")


def _failed() -> Select[OutboxRow]:
    """But for those whose mail has been erased, or whose webhook has been removed."""
    is_mail = (OutboxRow.destination == MAIL) & OutboxRow.subject_id.in_(select(SentRow.message_id))
    is_call = OutboxRow.destination.in_(select(f"{WEBHOOKS}/" + WebhookRow.id))
    return select(OutboxRow).where(OutboxRow.error.is_not(None), is_mail | is_call)


def _described(session: Transaction, row: OutboxRow) -> Undelivered:
    sent = session.get(SentRow, row.subject_id) if row.destination == MAIL else None
    hook = session.get(WebhookRow, row.destination.partition("/")[2])
    return Undelivered(
        id=row.id,
        kind="mail" if row.destination == MAIL else "webhook",
        to=sent.recipient if sent else host_of(hook.url if hook else ""),
        event=row.event,
        issue_id=session.scalar(select(MessageRow.issue_id).where(MessageRow.id == row.subject_id)),
        error=(sent.refusal if sent and row.state == "failed" else None) or row.error or "",
        attempts=row.attempts,
        created_at=row.created_at,
        next_try_at=row.due_at if row.state == "due" else None,
    )
