"""Reviews, proposals and knowledge gaps."""

from fastapi import APIRouter, Request, Response

from tierone.domain.learning.teaching import Approval, Judgement
from tierone.server.api.parameters import Cursor, Id
from tierone.server.console.render import NamedSources, Typed, done, parsed, render
from tierone.server.middleware.audit import describe
from tierone.server.middleware.auth import TheDesk

router = APIRouter(prefix="/console")

_SHOWN = 20


@router.get("/reviews")
def reviews_page(request: Request, desk: TheDesk, cursor: Cursor = None) -> Response:
    page = desk.teaching.reviews(cursor, _SHOWN)
    return render(
        request,
        "console/reviews.html",
        page=page,
        nearest={one.id: desk.teaching.nearest(one.id) for one in page.items},
        budget=desk.controls.budget(),
    )


@router.post("/reviews/{id}")
def judge_review(request: Request, desk: TheDesk, id: Id, form: Typed, named: NamedSources) -> Response:
    review = desk.teaching.judge(id, parsed(Judgement, {"correct": form.get("correct"), **named[""]}))
    describe(request, correct=review.correct)
    return done(request, "/console/reviews", "Marked as right." if review.correct else "Marked as wrong.")


@router.get("/proposals")
def proposals_page(request: Request, desk: TheDesk, cursor: Cursor = None) -> Response:
    return render(request, "console/proposals.html", page=desk.teaching.proposals(cursor, _SHOWN))


@router.post("/proposals/{id}/approve")
def approve_proposal(request: Request, desk: TheDesk, id: Id, form: Typed) -> Response:
    desk.teaching.approve(id, parsed(Approval, {"title": form.get("title"), "text": form.get("text", "")}))
    return done(request, "/console/proposals", "Approved. The agent can now give this answer.")


@router.post("/proposals/{id}/reject")
def reject_proposal(request: Request, desk: TheDesk, id: Id) -> Response:
    desk.teaching.reject(id)
    return done(request, "/console/proposals", "Rejected.")


@router.get("/gaps")
def gaps_page(request: Request, desk: TheDesk) -> Response:
    return render(request, "console/gaps.html", gaps=desk.teaching.gaps())
