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
from tierone.stores.sql.tables import CustomerRow, IssueRow, MessageRow, ReviewRow, SourceRow, TicketRow


@dataclass(frozen=True)
class LessonInputs:
    handling: Handling
    version: tuple[int, int]
    """The issue's `lessons_due` and `lesson_runs` when it was read."""
    category: str
    miscategorised: bool
    source_titles: list[str]
    personal: set[str]
    """The customer's names and order numbers, and the names of the staff who wrote."""
    answered_by: str | None


def read_inputs(session: Transaction, issue_id: str) -> LessonInputs:
    row = issues.get(session, issue_id)
    issue, ticket = issues.issue_of(row), tickets.latest(session, issue_id)
    helped = [one for one in issue.attempts if not one.failed]
    sent = [one for one in helped if not one.picked]
    handling = Handling(
        question=issue.open_question if issue.has_subject else "",
        suspended=issue.reopened,
        satisfaction=row.satisfaction if _rates_last_answer(session, row) else None,
        sent=[one.source_id for one in sent if one.source_id and one is issue.attempts[-1]],
        picks=[(one.question, one.section_id) for one in helped if one.picked and one.section_id and not ticket],
    )
    _add_reviews(session, handling, issue_id)
    if ticket and ticket.status == "resolved" and ticket.successful is not None:
        _add_resolution(session, handling, ticket)
    elif sent and sent[-1].section_id and not handling.reviews:
        handling.sections.append((handling.question, sent[-1].section_id))
    titles = select(SourceRow.title).where(SourceRow.id.in_(handling.named or handling.used))
    return LessonInputs(
        handling,
        (row.lessons_due, row.lesson_runs),
        issue.category,
        bool(ticket and ticket.miscategorised),
        list(session.scalars(titles)),
        _personal(session.get_one(CustomerRow, row.customer_id), issue, messages.of_issue(session, issue_id, "staff")),
        row.answered_by,
    )


def _rates_last_answer(session: Transaction, row: IssueRow) -> bool:
    answers = messages.answers_on(session, row.id) if row.rated_seq else []
    return not answers or answers[-1].seq <= (row.rated_seq or 0)


def _add_reviews(session: Transaction, handling: Handling, issue_id: str) -> None:
    for row in session.scalars(select(ReviewRow).where(ReviewRow.issue_id == issue_id, ReviewRow.correct.is_not(None))):
        draft, named = Draft.model_validate(row.draft), row.section_ids or []
        sent = draft.source_id
        if row.correct and (right := row.source_ids or ([sent] if sent else [])):
            handling.reviews.append((row.question, right))
            named = named or [*filter(None, [draft.section_id])]
        elif not row.correct:
            if draft.section_id and draft.section_id not in named:
                handling.wrong.append((row.question, draft.section_id))
            # The right article at the wrong section is a wrong answer too.
            is_elsewhere = sent not in (row.source_ids or []) or (draft.section_id and not draft.passages[0].whole)
            if row.source_ids is not None and is_elsewhere:
                handling.reviews.append((row.question, row.source_ids))
        handling.sections += [(row.question, key) for key in named]


def _add_resolution(session: Transaction, handling: Handling, ticket: TicketRow) -> None:
    """Staff's answer is the longest thing that they wrote, since the last is often only a goodbye."""
    draft = Draft.model_validate(ticket.draft) if ticket.draft else None
    lead = tickets.lead_of(session, ticket)
    written = tickets.replies(session, lead)
    own = [text for text in written if not is_the_draft(draft, text)]
    answers = [text for text in own if not text.rstrip().endswith("?")] or own
    handling.resolved_by_staff, handling.successful = True, bool(ticket.successful)
    handling.response, handling.named = max(answers, key=len, default=""), ticket.source_ids
    handling.shared_reply, handling.written = bool(lead.joined), own
    sections = ticket.section_ids or []
    if draft and draft.source_id and len(own) < len(written):
        handling.used, sections = [draft.source_id], sections or [*filter(None, [draft.section_id])]
    else:
        handling.used = sources.linked_by(session, LINK.findall(" ".join(own)))
    handling.sections += [(handling.question, key) for key in sections]


def _personal(customer: CustomerRow, issue: Issue, replies: list[MessageRow]) -> set[str]:
    profile = customers.profile_of(customer)
    called = [customer.email.partition("@")[0], profile.name if profile else None, customer.mail_name]
    names = re.findall(r"[^\W\d_]{3,}", " ".join(filter(None, [*called, *(one.author for one in replies)])))
    return {
        *names,
        *issue.order_ids,
        *(order.id for order in (profile.orders[-50:] if profile else []) if len(order.id) > 2),
    }
