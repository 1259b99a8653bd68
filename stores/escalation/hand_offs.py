"""Giving an issue to staff. Every hand-off is stored here, whether a turn, a mail, a failure or staff started it."""

from collections.abc import Sequence
from datetime import datetime

from tierone.domain.conversation.intent import Intent
from tierone.domain.conversation.issues import Issue
from tierone.domain.conversation.turn import HandOff
from tierone.domain.policy.escalation import hand_off_for
from tierone.domain.policy.hand_off_note import Case
from tierone.domain.settings.rule_settings import Rules
from tierone.stores.conversations import customers, issues, messages
from tierone.stores.delivery import outbox
from tierone.stores.escalation import decisions, tickets
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import CustomerRow, DecisionRow, TicketRow


def outside_turn(session: Transaction, customer: CustomerRow, case: Case, rules: Rules) -> HandOff:
    """Prepares a hand-off that no message has started, and that so has only its issue's category to go by."""
    intent = Intent(category=case.issue.category, confidence=1)
    return hand_off_for(case, intent, customers.context(session, customer, session.now), rules)


def hand_over(
    session: Transaction,
    customer_id: str,
    issue: Issue,
    hand_off: HandOff,
    threshold: int,
    at: datetime,
    waived: Sequence[str] = (),
    joins: TicketRow | None = None,
) -> tuple[TicketRow, DecisionRow | None]:
    """Saves the issue as staff's and logs the decision. The issue's open ticket is made if there is none.

    With `joins`, the new row becomes a part of that ticket.
    """
    issues.save(
        session, customer_id, issue.model_copy(update={"status": "with_staff", "resolved_at": None, "offer": None})
    )
    decision = decisions.decide(session, issue, "escalated", threshold, at, waived) if issue.contact_count else None
    if issue.status == "with_staff" and (ticket := tickets.latest(session, issue.id)):
        return ticket, decision
    ticket = tickets.new(customer_id, issue, hand_off, at)
    ticket.after_seq = messages.last_seq(session, issue.id)
    session.add(ticket)
    if joins:
        ticket.joined_to, ticket.status = joins.id, "joined"
        tickets.customer_wrote(joins, hand_off.priority, list(hand_off.reasons))
    else:
        outbox.publish(session, "ticket.created", ticket.id)
    return ticket, decision
