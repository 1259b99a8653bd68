"""Approaches that have worked, with a count of the issues that they worked for."""

from sqlalchemy import bindparam, delete, select, update

from tierone.domain.conversation.drafts import Pattern
from tierone.domain.records.customers import new_id
from tierone.domain.settings.rule_settings import Rules
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import IssueRow, PatternRow

_LEADING = (
    select(PatternRow)
    .where(PatternRow.category == bindparam("category"), PatternRow.successes >= bindparam("successes"))
    .order_by(PatternRow.successes.desc(), PatternRow.updated_at.desc())
    .limit(bindparam("limit"))
)


def most_successful(session: Transaction, category: str, rules: Rules) -> list[Pattern]:
    rows = leading(session, category, rules.max_patterns, rules.pattern_successes)
    return [Pattern.model_validate(row, from_attributes=True) for row in rows]


def leading(session: Transaction, category: str, limit: int, successes: int = 1) -> list[PatternRow]:
    return list(session.scalars(_LEADING, {"category": category, "successes": successes, "limit": limit}))


def credit(session: Transaction, issue: IssueRow, pattern: Pattern, known_id: str | None) -> None:
    """Reinforce the known pattern, or else start this one."""
    if known_id and (row := session.get(PatternRow, known_id, with_for_update=True)):
        row.successes, row.updated_at = row.successes + 1, session.now
    else:
        row = PatternRow(id=new_id(), category=issue.category, updated_at=session.now, **pattern.model_dump())
        session.add(row)
    issue.pattern_id = row.id


def withdraw(session: Transaction, issue: IssueRow) -> None:
    if issue.pattern_id:
        own = PatternRow.id == issue.pattern_id
        session.execute(update(PatternRow).where(own).values(successes=PatternRow.successes - 1))
        session.execute(delete(PatternRow).where(own, PatternRow.successes < 1))
        issue.pattern_id = None
