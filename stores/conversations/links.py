"""Making an unverified conversation part of a customer's record."""

from sqlalchemy import select, update

from tierone.stores.delivery import outbox
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import CustomerRow, DecisionRow, IssueRow, MessageRow, TicketRow, TurnRow


def link(session: Transaction, visitor: CustomerRow, customer: CustomerRow) -> None:
    # Hindsight has none of the visitor's messages, and has their decisions under another pseudonym.
    for message_id in session.scalars(select(MessageRow.id).where(MessageRow.customer_id == visitor.id)).all():
        outbox.publish(session, "message", message_id)
    decided = select(DecisionRow.id).join(IssueRow).where(IssueRow.customer_id == visitor.id)
    for decision_id in session.scalars(decided).all():
        outbox.publish(session, "decision", decision_id)
    taken = select(TurnRow.external_id).where(TurnRow.customer_id == customer.id)
    clashing = update(TurnRow).where(TurnRow.customer_id == visitor.id, TurnRow.external_id.in_(taken))
    session.execute(clashing.values(external_id=None))
    for table in (IssueRow, MessageRow, TicketRow, TurnRow):
        session.execute(update(table).where(table.customer_id == visitor.id).values(customer_id=customer.id))
    visitor.linked_to, visitor.email = customer.id, customer.email
