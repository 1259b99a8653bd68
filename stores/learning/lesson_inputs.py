"""Gathering how an issue was handled, for the learner."""

import re
from dataclasses import dataclass

from sqlalchemy import select

from tierone.domain.conversation.drafts import Draft
from tierone.domain.conversation.entities import LINK
from tierone.domain.conversation.issues import Issue
from tierone.domain.learning.lessons import Handling
from tierone.domain.records.tickets import is_the_draft
from tierone.stores.conversations import customers, issues, messages
from tierone.stores.escalation import tickets
from tierone.stores.knowledge import sources
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import CustomerRow, ReviewRow, SourceRow, TicketRow


@dataclass(frozen=True)
class LessonInputs:
    handling: Handling
    version: tuple[int, int]
    """The issue's `lessons_due` and `lesson_runs` when it was read."""
    category: str
    miscategorised: bool
    source_titles: list[str]
    personal: set[str]
    """The customer's names and order numbers."""


def read_inputs(session: Transaction, issue_id: str) -> LessonInputs:
    row = issues.get(session, issue_id)
    issue, ticket = issues.issue_of(row), tickets.latest(session, issue_id)
    handling = Handling(
        question=issue.question if issue.has_subject else "",
        suspended=issue.reopened,
        satisfaction=row.satisfaction,
        sent=[attempt.source_id for attempt in issue.attempts if attempt.source_id and not attempt.failed],
        reviews=_reviewed(session, issue_id),
    )
    if ticket and ticket.status == "resolved":
        _add_resolution(session, handling, ticket)
    titles = select(SourceRow.title).where(SourceRow.id.in_(handling.named or handling.used))
    return LessonInputs(
        handling,
        (row.lessons_due, row.lesson_runs),
        issue.category,
        bool(ticket and ticket.miscategorised),
        list(session.scalars(titles)),
        _personal(session.get_one(CustomerRow, row.customer_id), issue),
    )


def _reviewed(session: Transaction, issue_id: str) -> list[tuple[str, list[str]]]:
    """A wrong answer with no word on the right one teaches nothing."""
    answers = []
    for row in session.scalars(select(ReviewRow).where(ReviewRow.issue_id == issue_id, ReviewRow.correct.is_not(None))):
        sent = Draft.model_validate(row.draft).source_id
        if row.correct and (right := row.source_ids or ([sent] if sent else [])):
            answers.append((row.question, right))
        elif not row.correct and row.source_ids is not None and sent not in row.source_ids:
            answers.append((row.question, row.source_ids))
    return answers


def _add_resolution(session: Transaction, handling: Handling, ticket: TicketRow) -> None:
    """Staff's answer is the longest thing that they wrote, since the last is often only a goodbye."""
    draft = Draft.model_validate(ticket.draft) if ticket.draft else None
    written = [one.text for one in messages.of_issue(session, ticket.issue_id, "staff") if one.seq > ticket.after_seq]
    own = [text for text in written if not is_the_draft(draft, text)]
    answers = [text for text in own if not text.rstrip().endswith("?")] or own
    handling.resolved_by_staff, handling.successful = True, bool(ticket.successful)
    handling.response, handling.named = max(answers, key=len, default=""), ticket.source_ids
    if draft and draft.source_id and len(own) < len(written):
        handling.used = [draft.source_id]
    else:
        handling.used = sources.linked_by(session, LINK.findall(" ".join(own)))


def _personal(customer: CustomerRow, issue: Issue) -> set[str]:
    profile = customers.profile_of(customer)
    names = re.findall(r"[^\W\d_]{3,}", f"{customer.email.partition('@')[0]} {(profile and profile.name) or ''}")
    return {
        *names,
        *issue.order_ids,
        *(order.id for order in (profile.orders[-50:] if profile else []) if len(order.id) > 2),
    }
