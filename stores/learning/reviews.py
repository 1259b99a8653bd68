"""Spot checks of sent answers."""

from sqlalchemy import select

from tierone.domain.conversation.drafts import Draft
from tierone.domain.conversation.issues import Issue
from tierone.domain.errors import NotFound
from tierone.domain.learning.teaching import Review
from tierone.domain.pagination import Page
from tierone.domain.records.customers import new_id
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.paging import page
from tierone.stores.sql.tables import IssueRow, ReviewRow


def add(session: Transaction, issue: Issue, question: str, draft: Draft, scorer: str, chance: float) -> ReviewRow:
    row = ReviewRow(
        id=new_id(),
        issue_id=issue.id,
        question=question,
        draft=draft.model_dump(mode="json"),
        writer=draft.writer,
        score=draft.score,
        scorer=scorer,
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


def waiting(session: Transaction, cursor: str | None, limit: int) -> Page[Review]:
    unjudged = select(ReviewRow).where(ReviewRow.correct.is_(None))
    found = page(session, unjudged, [ReviewRow.seq], review_of, cursor, limit)
    imported = select(IssueRow.id).where(IssueRow.imported, IssueRow.id.in_([one.issue_id for one in found.items]))
    past = set(session.scalars(imported))
    return Page(items=[one.model_copy(update={"past": one.issue_id in past}) for one in found.items], next=found.next)


def count_waiting(session: Transaction) -> int:
    return session.count(ReviewRow.correct.is_(None))


def judged(session: Transaction, limit: int) -> list[Review]:
    """The latest verdicts first."""
    query = select(ReviewRow).where(ReviewRow.judged_at.is_not(None)).order_by(ReviewRow.judged_at.desc())
    return [review_of(row) for row in session.scalars(query.limit(limit))]


def of_issue(session: Transaction, issue_id: str) -> list[ReviewRow]:
    return list(session.scalars(select(ReviewRow).where(ReviewRow.issue_id == issue_id).order_by(ReviewRow.seq)))
