"""Reviews, proposals and gaps."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from tierone.domain.conversation.inquiry import Suggestion
from tierone.domain.fields import Name, Text
from tierone.domain.learning.teaching import Approval, Dispute, FilledGap, Gap, Judgement, Proposal, Review
from tierone.domain.pagination import PAGE_SIZE, Page
from tierone.domain.policy.budget import Budget
from tierone.server.api.parameters import Cursor, Id, Limit
from tierone.server.middleware.audit import describe
from tierone.server.middleware.auth import TheDesk

router = APIRouter(prefix="/v1", tags=["teaching"])


@router.get("/reviews")
def list_reviews(desk: TheDesk, cursor: Cursor = None, limit: Limit = PAGE_SIZE) -> Page[Review]:
    """Sent answers that were drawn for a spot check and have no verdict yet."""
    return desk.teaching.reviews(cursor, limit)


@router.post("/reviews/{id}")
def judge_review(desk: TheDesk, id: Id, judgement: Judgement) -> Review:
    return desk.teaching.judge(id, judgement)


@router.delete("/reviews/{id}/verdict")
def undo_review(desk: TheDesk, id: Id) -> Review:
    """Undo its verdict, so that it waits for one again."""
    return desk.verdicts.undo_review(id)


@router.get("/proposals")
def list_proposals(desk: TheDesk, cursor: Cursor = None, limit: Limit = PAGE_SIZE) -> Page[Proposal]:
    """Staff's answers that wait to become knowledge."""
    return desk.teaching.proposals(cursor, limit)


@router.post("/proposals/{id}/approve")
def approve_proposal(desk: TheDesk, id: Id, approval: Approval | None = None) -> Proposal:
    return desk.teaching.approve(id, approval or Approval())


@router.post("/proposals/{id}/reject")
def reject_proposal(desk: TheDesk, id: Id) -> Proposal:
    return desk.teaching.reject(id)


@router.delete("/proposals/{id}/verdict")
def undo_proposal(desk: TheDesk, id: Id) -> Proposal:
    """Undo its approval or rejection. The source that it became is deleted."""
    return desk.verdicts.undo_proposal(id)


class Settlement(BaseModel):
    keep: bool = Field(description="False withdraws what staff taught from the issue.")


@router.get("/disputes")
def list_disputes(desk: TheDesk, limit: Limit = PAGE_SIZE) -> Page[Dispute]:
    """Lessons of staff's whose customer was then dissatisfied, the oldest first."""
    return Page(items=desk.verdicts.disputes(limit))


@router.post("/disputes/{id}", status_code=204)
def settle_disputed_issue(request: Request, desk: TheDesk, id: Id, settlement: Settlement) -> None:
    """Keep or withdraw the lesson of the issue with this id."""
    desk.verdicts.settle(id, keep=settlement.keep)
    describe(request, lesson="kept" if settlement.keep else "withdrawn")


class FoundSection(Suggestion):
    id: str
    chance: float = Field(description="That these words answer the question.")


@router.get("/sections")
def search_sections(
    desk: TheDesk, q: Annotated[Text, Query()], k: Annotated[int, Query(ge=1, le=12)] = 5
) -> Page[FoundSection]:
    """The best `k` sections, with no floor. Their ids go in `section_ids`."""
    found = desk.knowledge.passages(q)[:k]
    return Page(items=[FoundSection(**dict(one.suggestion), id=one.section_id, chance=one.chance) for one in found])


@router.get("/gaps")
def list_gaps(desk: TheDesk, limit: Limit = PAGE_SIZE) -> Page[Gap]:
    """Groups of questions that nothing answered, the largest first."""
    return Page(items=desk.teaching.gaps(limit))


class Filling(BaseModel):
    question: Text = Field(description="One of the gap's questions, as it is listed.")
    source_id: Name


@router.post("/gaps")
def fill_gap(request: Request, desk: TheDesk, filling: Filling) -> FilledGap:
    """Make each question of a gap an example of the source that answers it."""
    describe(request, subject=filling.source_id)
    return desk.teaching.fill_gap(filling.question, filling.source_id)


@router.delete("/gaps/{id}/verdict")
def undo_gap(desk: TheDesk, id: Id) -> FilledGap:
    """Undo the filling of a gap, by the id of one of its issues. The source stays."""
    return desk.teaching.undo_gap(id)


@router.post("/learn")
def learn(desk: TheDesk) -> Budget:
    """Returns when all pending learning is in effect, with the state of the error budget."""
    desk.learn()
    return desk.controls.budget()
