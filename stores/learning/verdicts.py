"""Staff's verdicts on drafts, from reviews and tickets, as evidence for one scorer."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import literal, select

from tierone.domain.conversation.drafts import Draft, Writer
from tierone.domain.policy.budget import Judged, Scored, Verdict
from tierone.stores.conversations import issues
from tierone.stores.knowledge.sources import batches
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import ReviewRow, TicketRow

# Older verdicts have faded to almost nothing.
_MOST_VERDICTS = 6_000


class Evidence(NamedTuple):
    verdicts: list[Verdict]
    """The newest first."""
    stale: list[str]
    """The ids of the reviews and tickets that another scorer scored, and that have not been looked at again."""
    set_aside: int


def evidence(session: Transaction, writer: Writer, scorer: str) -> Evidence:
    rows: list[Any] = []
    for table, correct, chance in (
        (ReviewRow, ReviewRow.correct, ReviewRow.chance),
        (TicketRow, TicketRow.draft_correct, literal(1.0)),
    ):
        query = select(table.created_at, table.id, table.scorer, table.score, correct, chance, table.rescored)
        judged = query.where(table.writer == writer, correct.is_not(None))
        rows += session.execute(judged.order_by(table.created_at.desc()).limit(_MOST_VERDICTS))
    rows = sorted(rows, key=lambda row: row[0], reverse=True)[:_MOST_VERDICTS]
    verdicts, stale = [], []
    for at, key, scored_by, score, is_right, drawn, again in rows:
        if scored_by != scorer and again and again["scorer"] == scorer:
            score, is_right = again["scored"] or (None, None)
        elif scored_by != scorer:
            stale.append(key)
            continue
        if score is not None:
            verdicts.append(Verdict(score, is_right, float(drawn), max((session.now - at).total_seconds() / 86_400, 0)))
    return Evidence(verdicts, stale, len(rows) - len(verdicts))


def cases(session: Transaction, ids: Sequence[str]) -> list[Judged]:
    """Those of these verdicts that say what the right answer is, the oldest first."""
    found = []
    for row in _rows(session, ids):
        is_right = row.correct if isinstance(row, ReviewRow) else row.draft_correct
        question = (
            row.question
            if isinstance(row, ReviewRow)
            else issues.issue_of(issues.get(session, row.issue_id)).open_question
        )
        draft = Draft.model_validate(row.draft) if row.draft and is_right else None
        named = row.source_ids or ([draft.source_id] if draft and draft.source_id else row.source_ids)
        sections = row.section_ids or ([draft.section_id] if draft and draft.section_id else [])
        if named is not None:
            found.append(Judged(row.id, question, named, row.created_at, sections))
    return sorted(found, key=lambda case: case.at)


def save_scores(session: Transaction, ids: Sequence[str], scorer: str, scores: Mapping[str, Scored]) -> None:
    """A verdict with no new score is set aside. The first score and staff's word on it stay as they were."""
    for row in _rows(session, ids):
        row.rescored = {"scorer": scorer, "scored": scores.get(row.id)}


def _rows(session: Transaction, ids: Sequence[str]) -> Iterator[ReviewRow | TicketRow]:
    for batch in batches(ids):
        yield from session.scalars(select(ReviewRow).where(ReviewRow.id.in_(batch)))
        yield from session.scalars(select(TicketRow).where(TicketRow.id.in_(batch)))
