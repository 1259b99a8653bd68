"""Proposed actions, and their autonomy."""

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from tierone.domain.fields import Name, Text
from tierone.domain.pagination import PAGE_SIZE, Page
from tierone.domain.records.actions import Action, ActionStatus, Earned, Limits
from tierone.domain.records.tickets import LastSeen
from tierone.server.api.parameters import Cursor, Id, Limit
from tierone.server.middleware.audit import describe
from tierone.server.middleware.auth import ADMIN, Staff, TheDesk

router = APIRouter(prefix="/v1", tags=["actions"])


class ActionApproval(BaseModel):
    order_id: Name | None = Field(None, description="Another of that customer's orders.")
    last_seen: LastSeen = None


class ActionRejection(BaseModel):
    response: Text | None = Field(None, description="Sent to the customer.")
    last_seen: LastSeen = None


class ActionOutcome(BaseModel):
    done: bool


class ActionReview(BaseModel):
    correct: bool


class Switch(BaseModel):
    stopped: bool


class Standing(Switch):
    items: list[Earned]


@router.get("/actions")
def list_actions(
    desk: TheDesk, status: ActionStatus | None = None, cursor: Cursor = None, limit: Limit = PAGE_SIZE
) -> Page[Action]:
    """The oldest first."""
    return desk.approvals.page(status, cursor, limit)


@router.post("/actions/{id}/approve")
def approve_action(
    request: Request, desk: TheDesk, caller: Staff, id: Id, body: ActionApproval | None = None
) -> Action:
    """Have its tool called, once. One that is no longer proposed gives a 409."""
    action = desk.approvals.approve(id, caller.name, **dict(body or ActionApproval()))
    describe(request, name=action.name, another_order=bool(body and body.order_id))
    return action


@router.post("/actions/{id}/reject")
def reject_action(
    request: Request, desk: TheDesk, caller: Staff, id: Id, body: ActionRejection | None = None
) -> Action:
    action = desk.approvals.reject(id, caller.name, **dict(body or ActionRejection()))
    describe(request, name=action.name)
    return action


@router.post("/actions/{id}/outcome")
def settle_action(request: Request, desk: TheDesk, caller: Staff, id: Id, outcome: ActionOutcome) -> Action:
    """Say whether one whose outcome is unknown was done. If so, the customer is told."""
    describe(request, done=outcome.done)
    return desk.approvals.settle(id, caller.name, was_done=outcome.done)


@router.post("/actions/{id}/review")
def review_action(request: Request, desk: TheDesk, id: Id, review: ActionReview) -> Action:
    """Judge one that ran alone. A bad review ends that action's autonomy."""
    describe(request, correct=review.correct)
    return desk.autonomy.review(id, correct=review.correct)


@router.get("/autonomy")
def get_autonomy(desk: TheDesk) -> Standing:
    """What each action has earned, and the limits within which it runs alone."""
    return Standing(stopped=desk.autonomy.is_stopped(), items=desk.autonomy.earned())


@router.put("/autonomy", dependencies=ADMIN)
def switch_autonomy(request: Request, desk: TheDesk, switch: Switch) -> Standing:
    """Stop every action from running alone, or let them again."""
    desk.autonomy.stop(switch.stopped)
    describe(request, stopped=switch.stopped)
    return get_autonomy(desk)


@router.post("/autonomy/stop")
def stop_autonomy(desk: TheDesk) -> Standing:
    """Stop every action from running alone. Any member of staff may."""
    desk.autonomy.stop(True)
    return get_autonomy(desk)


@router.put("/autonomy/{id:path}", dependencies=ADMIN)
def grant_autonomy(request: Request, desk: TheDesk, id: Id, limits: Limits) -> Standing:
    """Let the action of this name run alone. One that has not earned it gives a 409."""
    desk.autonomy.grant(id, limits)
    describe(request, **dict(limits))
    return get_autonomy(desk)


@router.delete("/autonomy/{id:path}", dependencies=ADMIN)
def end_autonomy(desk: TheDesk, id: Id) -> Standing:
    desk.autonomy.grant(id, None)
    return get_autonomy(desk)
