"""Spot checks of sent answers, and all the verdicts on drafts."""

from sqlalchemy import literal, select

from tierone.domain.conversation.drafts import Draft, Writer
from tierone.domain.conversation.issues import Issue
from tierone.domain.errors import NotFound
from tierone.domain.learning.teaching import Review
from tierone.domain.policy.budget import Verdict
from tierone.domain.records.customers import new_id
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import ReviewRow, TicketRow

# Older verdicts have faded to almost nothing.
_MOST_VERDICTS = 6_000


def add(session: Transaction, issue: Issue, question: str, draft: Draft, chance: float) -> ReviewRow:
    row = ReviewRow(
        id=new_id(),
        issue_id=issue.id,
        question=question,
        draft=draft.model_dump(mode="json"),
        writer=draft.writer,
        score=draft.score,
        chance=chance,
        created_at=session.now,
    )
    session.add(row)
    return row


def get(session: Transaction, review_id: str) -> ReviewRow:
    if row := session.scalar(select(ReviewRow).where(ReviewRow.id == review_id)):
        return row
    raise NotFound(f"There is no review {review_id}.")


def review_of(row: ReviewRow) -> Review:
    draft = Draft.model_validate(row.draft)
    own = {name: getattr(row, name) for name in Review.model_fields if hasattr(row, name)}
    return Review(**own, answer=draft.text, sources=draft.sources, confidence=draft.confidence or 0)


def verdicts(session: Transaction, writer: Writer) -> list[Verdict]:
    """On this writer's drafts, the newest first."""
    reviewed = select(ReviewRow.created_at, ReviewRow.score, ReviewRow.correct, ReviewRow.chance).where(
        ReviewRow.writer == writer, ReviewRow.correct.is_not(None)
    )
    handled = select(TicketRow.created_at, TicketRow.score, TicketRow.draft_correct, literal(1.0)).where(
        TicketRow.writer == writer, TicketRow.draft_correct.is_not(None)
    )
    rows = [
        *session.execute(reviewed.order_by(ReviewRow.created_at.desc()).limit(_MOST_VERDICTS)),
        *session.execute(handled.order_by(TicketRow.created_at.desc()).limit(_MOST_VERDICTS)),
    ]
    return [
        Verdict(score, correct, float(chance), max((session.now - at).total_seconds() / 86_400, 0))
        for at, score, correct, chance in sorted(rows, key=lambda row: row[0], reverse=True)[:_MOST_VERDICTS]
    ]
