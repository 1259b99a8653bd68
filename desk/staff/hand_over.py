"""Giving an issue to staff without running the graph."""

from collections.abc import Mapping

from tierone.desk.runtime.engine import Engine
from tierone.domain.conversation.intent import Intent
from tierone.domain.conversation.issues import Issue
from tierone.domain.conversation.turn import HandOff
from tierone.domain.policy.escalation import priority_of
from tierone.domain.policy.hand_off_note import Case, compose_note
from tierone.stores.conversations import customers, issues
from tierone.stores.escalation import decisions, tickets
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import CustomerRow, TicketRow


def hand_over(
    session: Transaction,
    engine: Engine,
    customer: CustomerRow,
    issue: Issue,
    reasons: Mapping[str, str],
    note: str | None = None,
    inquiry: str = "",
) -> TicketRow:
    """Save the issue as staff's, and give its open ticket, which is made if there is none."""
    rules, had_ticket = engine.settings, issue.status == "with_staff"
    issue = issue.model_copy(update={"status": "with_staff", "resolved_at": None})
    issues.save(session, customer.id, issue)
    if issue.contact_count:
        decisions.decide(session, issue, "escalated", engine.policy.threshold(issue.category).threshold, session.now)
    if had_ticket and (ticket := tickets.latest(session, issue.id)):
        return ticket
    category = rules.all_categories.get(issue.category, rules.all_categories["other"])
    context = customers.context(session, customer, session.now)
    hand_off = HandOff(
        reasons=dict(reasons),
        priority=priority_of(Intent(category=issue.category, confidence=1), context, reasons, rules),
        team=category.team,
        note=note or compose_note(Case(issue=issue, latest=inquiry, verified=customer.verified, reasons=dict(reasons))),
        inquiry=inquiry,
    )
    return tickets.add(session, tickets.new(customer.id, issue, hand_off, session.now))
