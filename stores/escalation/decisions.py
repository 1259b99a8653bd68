"""The decision log: written at the decision, and again at its outcome."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import bindparam, func, select

from tierone.domain.conversation.issues import Issue
from tierone.domain.errors import NotFound
from tierone.domain.policy.decisions import Choice, Decision
from tierone.domain.policy.thresholds import Holds, Outcome
from tierone.domain.records.customers import new_id
from tierone.domain.settings.rule_settings import Rules
from tierone.stores.delivery import outbox
from tierone.stores.sql import shared
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import DecisionRow, IssueRow

_OF_CONTACT = (
    select(DecisionRow)
    .where(DecisionRow.issue_id == bindparam("issue"), DecisionRow.contact_count >= bindparam("contact"))
    .order_by(DecisionRow.contact_count.desc())
    .limit(1)
)


def decision_of(row: DecisionRow) -> Decision:
    return Decision.model_validate(row, from_attributes=True)


def get(session: Transaction, decision_id: str) -> DecisionRow:
    if row := session.get(DecisionRow, decision_id):
        return row
    raise NotFound(f"There is no decision {decision_id}.")


def of_contact(session: Transaction, issue: Issue) -> DecisionRow | None:
    """The decision already made at the issue's present contact."""
    return session.scalar(_OF_CONTACT, {"issue": issue.id, "contact": issue.contact_count})


def decide(
    session: Transaction, issue: Issue, choice: Choice, threshold: int, at: datetime, waived: Sequence[str] = ()
) -> DecisionRow:
    """One for each contact. An escalation later in the contact replaces its hold."""
    row = of_contact(session, issue)
    if row and choice in ("held", row.decision):
        return row
    # A first contact's hold says nothing until it has an outcome.
    moves_thresholds = row is not None or (choice == "held" and issue.contact_count > 1)
    row = row or DecisionRow(id=new_id(), issue_id=issue.id)
    row.category, row.contact_count, row.channels = issue.category, issue.contact_count, list(issue.channels)
    row.decision, row.threshold_used, row.waived = choice, threshold, list(waived)
    row.decided_at, row.day = at, at.toordinal()
    row.outcome, row.outcome_at, row.confirmed = None, None, False
    session.add(row)
    _written(session, row, moves_thresholds)
    return row


def set_outcome(session: Transaction, row: DecisionRow, outcome: Outcome, at: datetime, *, confirmed: bool) -> None:
    if (row.outcome, row.confirmed) != (outcome, confirmed):
        row.outcome, row.confirmed, row.outcome_at = outcome, confirmed, at
        _written(session, row, row.decision == "held")


def came_back(session: Transaction, issue_id: str, at: datetime, *, angry: bool) -> None:
    """Revise what was decided before this return. A message that only arrives late returns to nothing."""
    for row in _unsettled_or_resolved(session, issue_id):
        if row.decided_at <= at:
            set_outcome(session, row, "churn_risk" if angry else "recontacted", at, confirmed=False)


def resolved(session: Transaction, issue_id: str, at: datetime, *, confirmed: bool) -> None:
    for row in _unsettled_or_resolved(session, issue_id):
        set_outcome(session, row, "resolved", at, confirmed=confirmed or row.confirmed)


def recategorise(session: Transaction, issue_id: str, category: str) -> None:
    for row in session.scalars(select(DecisionRow).where(DecisionRow.issue_id == issue_id)):
        outbox.publish(session, "decision.erased", f"{row.category}/{row.id}")
        row.category = category
        _written(session, row, moves_thresholds=True)


def restore(session: Transaction, decision: Decision, pseudonym: str) -> bool:
    """Add a decision from a copy of the log, unless it is here already."""
    if session.get(DecisionRow, decision.id):
        return False
    row = DecisionRow(**decision.model_dump(), day=decision.decided_at.toordinal(), pseudonym=pseudonym)
    row.issue_id = session.scalar(select(IssueRow.id).where(IssueRow.id == decision.issue_id))
    session.add(row)
    shared.changed(session, "decisions")
    return True


def of_customer(session: Transaction, customer_id: str) -> list[DecisionRow]:
    query = select(DecisionRow).join(IssueRow).where(IssueRow.customer_id == customer_id)
    return list(session.scalars(query.order_by(DecisionRow.decided_at)))


def holds(session: Transaction, category: str, rules: Rules) -> list[Holds]:
    """The held decisions that the chosen rule looks at, counted by SQL so that a long log costs little."""
    row, today = DecisionRow, session.now.toordinal()
    columns = row.contact_count, row.day, row.outcome, row.confirmed
    query = select(*columns, func.count()).where(row.category == category, row.decision == "held").group_by(*columns)
    if rules.threshold_rule == "return_rate":
        contacts = range(rules.min_threshold, rules.max_threshold)
        query = query.where(row.contact_count.in_(contacts), row.day >= today - rules.decision_window_days)
    else:
        query = query.where(row.outcome == "recontacted")
    return [
        Holds(contact, max(today - day, 0), outcome, confirmed, count)
        for contact, day, outcome, confirmed, count in session.execute(query)
    ]


def _unsettled_or_resolved(session: Transaction, issue_id: str) -> list[DecisionRow]:
    not_back = DecisionRow.outcome.is_(None) | (DecisionRow.outcome == "resolved")
    return list(session.scalars(select(DecisionRow).where(DecisionRow.issue_id == issue_id, not_back)))


def _written(session: Transaction, row: DecisionRow, moves_thresholds: bool) -> None:
    outbox.publish(session, "decision", row.id)
    if moves_thresholds:
        shared.changed(session, "decisions")
