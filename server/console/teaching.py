"""Reviews, proposals and knowledge gaps."""

from fastapi import APIRouter, Request, Response

from tierone.domain.errors import Refused
from tierone.domain.learning.personal_details import PLACEHOLDER, title_for
from tierone.domain.learning.sources import Naming
from tierone.domain.learning.teaching import Approval, Judgement
from tierone.server.api.parameters import Cursor, Id
from tierone.server.console.render import NamedSources, Typed, done, parsed, render
from tierone.server.middleware.audit import describe
from tierone.server.middleware.auth import TheDesk

router = APIRouter(prefix="/console")

_SHOWN, _UNDOABLE = 20, 5


@router.get("/reviews")
def reviews_page(request: Request, desk: TheDesk, cursor: Cursor = None) -> Response:
    page = desk.teaching.reviews(cursor, _SHOWN)
    return render(
        request,
        "console/reviews.html",
        page=page,
        nearest={one.id: desk.teaching.nearest(one.id) for one in page.items},
        actions=desk.autonomy.to_review(_SHOWN),
        threads=desk.views.threads_of([one.issue_id for one in page.items]),
        budget=desk.controls.budget(),
        judged=desk.verdicts.latest(_UNDOABLE)[0],
    )


@router.post("/reviews/{id}")
def judge_review(request: Request, desk: TheDesk, id: Id, form: Typed, named: NamedSources) -> Response:
    review = desk.teaching.judge(
        id, parsed(Judgement, {"correct": form.get("correct"), **named[""]}), once="once" in form
    )
    describe(request, correct=review.correct)
    return done(request, "/console/reviews", "Marked as right." if review.correct else "Marked as wrong.")


@router.get("/proposals")
def proposals_page(request: Request, desk: TheDesk, cursor: Cursor = None) -> Response:
    page = desk.teaching.proposals(cursor, _SHOWN)
    unhappy = desk.views.dissatisfied([one.issue_id for one in page.items])
    decided, disputes = desk.verdicts.latest(_UNDOABLE)[1], desk.verdicts.disputes(_SHOWN)
    titles = {one.id: one.title for one in desk.knowledge.titles()} if disputes else {}
    shown = {"page": page, "unhappy": unhappy, "decided": decided, "disputes": disputes, "titles": titles}
    return render(request, "console/proposals.html", 200, **shown)


@router.post("/proposals/{id}/approve")
def approve_proposal(request: Request, desk: TheDesk, id: Id, form: Typed) -> Response:
    if "once" in form and (found := PLACEHOLDER.search(f"{form.get('title')} {form.get('text')}")):
        raise Refused(f"Take out {found[0]} first. A customer would be sent it as it stands.")
    approval = parsed(Approval, {"title": form.get("title"), "text": form.get("text", "")})
    desk.teaching.approve(id, approval, once="once" in form)
    return done(request, "/console/proposals", "Approved. The agent can now give this answer.")


@router.post("/proposals/{id}/reject")
def reject_proposal(request: Request, desk: TheDesk, id: Id) -> Response:
    desk.teaching.reject(id)
    return done(request, "/console/proposals", "Rejected.")


@router.post("/reviews/{id}/undo")
def undo_review(request: Request, desk: TheDesk, id: Id) -> Response:
    desk.verdicts.undo_review(id)
    return done(request, "/console/reviews", "Undone. It waits for a verdict again.")


@router.post("/proposals/{id}/undo")
def undo_proposal(request: Request, desk: TheDesk, id: Id) -> Response:
    desk.verdicts.undo_proposal(id)
    return done(request, "/console/proposals", "Undone. It waits for a decision again.")


@router.post("/disputes/{id}")
def settle_disputed_issue(request: Request, desk: TheDesk, id: Id, form: Typed) -> Response:
    desk.verdicts.settle(id, keep="keep" in form)
    describe(request, lesson=(outcome := "kept" if "keep" in form else "withdrawn"))
    return done(request, "/console/proposals", f"The lesson is {outcome}.")


@router.get("/gaps")
def gaps_page(request: Request, desk: TheDesk) -> Response:
    gaps = desk.teaching.gaps(_SHOWN)
    titles, filled = [title_for(gap.questions) for gap in gaps], desk.teaching.filled_gaps(_UNDOABLE)
    return render(request, "console/gaps.html", gaps=gaps, titles=titles, filled=filled)


@router.post("/gaps")
def fill_gap(request: Request, desk: TheDesk, form: Typed, named: NamedSources) -> Response:
    if not (found := parsed(Naming, named[""]).source_ids):
        raise Refused("Find and tick the section that answers it.")
    desk.teaching.fill_gap(form.get("fills", ""), found[0])
    describe(request, subject=found[0])
    return done(request, "/console/gaps", "Saved. It counts from the next question.")


@router.post("/gaps/{id}/undo")
def undo_gap(request: Request, desk: TheDesk, id: Id) -> Response:
    desk.teaching.undo_gap(id)
    return done(request, "/console/gaps", "Undone. Its questions are no longer examples of that source.")
