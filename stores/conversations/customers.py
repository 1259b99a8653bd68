"""Customers and unverified conversations."""

from datetime import datetime

from sqlalchemy import bindparam, select, update

from tierone.domain.errors import NotFound
from tierone.domain.records.customers import Context, Profile, customer_id, visitor_id
from tierone.stores.actions import actions
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.shared import insert
from tierone.stores.sql.tables import CustomerRow, IssueRow, TicketRow

_OPEN_TICKETS = select(TicketRow.created_at).where(TicketRow.customer_id == bindparam("owner"), TicketRow.is_open())
_RECENT_ISSUES = (
    select(IssueRow.category, IssueRow.last_at)
    .where(IssueRow.customer_id == bindparam("owner"))
    .order_by(IssueRow.last_at.desc())
    .limit(10)
)


def ensure(session: Transaction, email: str, seen_at: datetime, conversation_id: str | None = None) -> CustomerRow:
    """The verified customer or, given a `conversation_id`, that conversation's owner. Locks the row."""
    key = visitor_id(conversation_id) if conversation_id else customer_id(email)
    values = {"email": email, "verified": not conversation_id, "conversation_id": conversation_id or key}
    session.execute(
        insert(session, CustomerRow).values(id=key, first_seen_at=seen_at, **values).on_conflict_do_nothing()
    )
    row = lock(session, key)
    if row.linked_to:
        row = lock(session, row.linked_to)
    row.first_seen_at = min(row.first_seen_at, seen_at)
    return row


def lock(session: Transaction, key: str) -> CustomerRow:
    """Every change to a customer's records starts here, so that staff and the agent take turns."""
    if row := session.get(CustomerRow, key, with_for_update=not session.is_sqlite):
        return row
    raise NotFound("This customer has been erased.")


def by_email(session: Transaction, email: str) -> CustomerRow:
    if row := session.get(CustomerRow, customer_id(email)):
        return row
    raise NotFound(f"There is no customer {email}.")


def by_conversation(session: Transaction, conversation_id: str) -> CustomerRow:
    query = select(CustomerRow).where(CustomerRow.conversation_id == conversation_id)
    if row := session.scalar(query.order_by(CustomerRow.verified.desc())):
        return row
    raise NotFound(f"There is no conversation {conversation_id}.")


def owner_of_visit(session: Transaction, conversation_id: str | None) -> CustomerRow | None:
    """Whose record an unverified conversation is, if it has begun."""
    row = session.get(CustomerRow, visitor_id(conversation_id)) if conversation_id else None
    return session.get(CustomerRow, row.linked_to) if row and row.linked_to else row


def ids_with_address(session: Transaction, email: str) -> list[str]:
    """The customer, and every unverified conversation that claimed their address."""
    return list(session.scalars(select(CustomerRow.id).where(CustomerRow.email == email)))


def profile_of(row: CustomerRow) -> Profile | None:
    return Profile.model_validate(row.profile) if row.verified and row.profile is not None else None


def save_profile(session: Transaction, key: str, profile: Profile) -> None:
    session.execute(update(CustomerRow).where(CustomerRow.id == key).values(profile=profile.model_dump(mode="json")))
    actions.lapse_changed(session, key, profile)


def context(session: Transaction, row: CustomerRow, at: datetime, sitting_since: datetime | None = None) -> Context:
    profile = profile_of(row) or Profile()
    recent = session.execute(_RECENT_ISSUES, {"owner": row.id}).all()
    opened = session.scalars(_OPEN_TICKETS, {"owner": row.id}).all() if recent else []
    return Context(
        name=profile.name,
        vip=profile.vip,
        tenure_days=max((at.date() - (profile.customer_since or row.first_seen_at.date())).days, 0),
        open_tickets=len(opened),
        earlier_tickets=sum(moment < (sitting_since or at) for moment in opened),
        days_since_last_contact=max((at - recent[0].last_at).days, 0) if recent else None,
        earlier_categories=list(dict.fromkeys(issue.category for issue in recent)),
    )
