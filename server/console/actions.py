"""The forms of actions, which stand on a ticket, among the reviews and on the dashboard."""

from fastapi import APIRouter, Request, Response

from tierone.domain.records.actions import Limits
from tierone.server.api import actions as api
from tierone.server.api.parameters import Id
from tierone.server.console.render import Typed, done, parsed
from tierone.server.middleware.audit import describe
from tierone.server.middleware.auth import ADMIN, Staff, TheDesk

router = APIRouter(prefix="/console")

_DASHBOARD = "/console/dashboard"


@router.post("/actions/{id}/approve")
def approve_action(request: Request, desk: TheDesk, caller: Staff, id: Id, form: Typed) -> Response:
    action = api.approve_action(request, desk, caller, id, parsed(api.ActionApproval, form))
    return done(request, f"/console/issues/{action.issue_id}", "Approved. The customer is told once it is done.")


@router.post("/actions/{id}/reject")
def reject_action(request: Request, desk: TheDesk, caller: Staff, id: Id, form: Typed) -> Response:
    action = api.reject_action(request, desk, caller, id, parsed(api.ActionRejection, form))
    told = "Your reply is sent." if "response" in form else "The customer has not been told."
    return done(request, f"/console/issues/{action.issue_id}", f"Rejected. {told}")


@router.post("/actions/{id}/outcome")
def settle_action(request: Request, desk: TheDesk, caller: Staff, id: Id, form: Typed) -> Response:
    action = api.settle_action(request, desk, caller, id, parsed(api.ActionOutcome, form))
    return done(request, f"/console/issues/{action.issue_id}", f"Marked as {action.status}.")


@router.post("/actions/{id}/review")
def review_action(request: Request, desk: TheDesk, id: Id, form: Typed) -> Response:
    action = api.review_action(request, desk, id, parsed(api.ActionReview, form))
    told = "Marked as right." if action.review == "right" else "Marked as wrong. That action no longer runs alone."
    return done(request, "/console/reviews", told)


@router.post("/autonomy", dependencies=ADMIN)
def grant_autonomy(request: Request, desk: TheDesk, form: Typed) -> Response:
    limits = None if "end" in form else parsed(Limits, form)
    desk.autonomy.grant(name := form.get("name", ""), limits)
    describe(request, subject=name, **dict(limits) if limits else {"ended": True})
    return done(request, _DASHBOARD, "It runs alone within those limits." if limits else "It needs approval again.")


@router.post("/autonomy/stop")
def stop_autonomy(desk: TheDesk, request: Request) -> Response:
    """Any member of staff may stop it."""
    desk.autonomy.stop(True)
    return done(request, _DASHBOARD, "Stopped. Every action needs approval.")


@router.post("/autonomy/resume", dependencies=ADMIN)
def resume_autonomy(desk: TheDesk, request: Request) -> Response:
    desk.autonomy.stop(False)
    return done(request, _DASHBOARD, "Actions run alone again, within their limits.")
