"""Issues, contacts and decisions."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from tierone.domain.conversation.inquiry import Interaction, Placed
from tierone.domain.conversation.issues import IssueView
from tierone.domain.fields import Name, Text
from tierone.domain.learning.teaching import Feedback
from tierone.domain.policy.decisions import Decision, RepeatCheck
from tierone.domain.policy.thresholds import Outcome
from tierone.domain.records.customers import customer_id
from tierone.domain.records.tickets import Resolution, Ticket
from tierone.server.api.parameters import Address, Id
from tierone.server.middleware.audit import describe
from tierone.server.middleware.auth import Staff, TheDesk

router = APIRouter(tags=["issues"])


class TakeOver(BaseModel):
    response: Text | None = Field(None, description="Sent to the customer at once.")


class Ending(BaseModel):
    outcome: Outcome


@router.post("/v1/interactions")
def record_interaction(request: Request, desk: TheDesk, interaction: Interaction) -> Placed:
    """A contact that was handled elsewhere, such as a call. No answer and no decision."""
    describe(request, subject=customer_id(interaction.email))
    return desk.contacts.record(interaction)


@router.post("/escalate/{email}")
def check_repeat_contact(
    desk: TheDesk, email: Address, issue_category: Annotated[Name | None, Query()] = None
) -> RepeatCheck:
    """Apply `repeat_contact` alone to the customer's latest unresolved issue, and open a ticket if it says so."""
    return desk.contacts.check_repeats(email, issue_category)


@router.post("/v1/issues/{id}/take-over")
def take_over_issue(desk: TheDesk, caller: Staff, id: Id, body: TakeOver | None = None) -> Ticket:
    """The agent falls silent on it, even in the middle of a turn."""
    return desk.issues.take_over(id, caller.name, body.response if body else None)


@router.post("/v1/conversations/{id}/take-over")
def take_over_conversation(desk: TheDesk, caller: Staff, id: Id, body: TakeOver | None = None) -> Ticket:
    """The same, also for a message that has no issue yet."""
    return desk.issues.take_over_conversation(id, caller.name, body.response if body else None)


@router.post("/v1/issues/{id}/resolve")
def resolve_issue(desk: TheDesk, caller: Staff, id: Id, resolution: Resolution | None = None) -> IssueView:
    """One that was settled elsewhere, such as by phone."""
    return desk.issues.resolve(id, resolution or Resolution(), caller.name)


@router.post("/v1/issues/{id}/feedback")
def give_feedback(desk: TheDesk, id: Id, feedback: Feedback) -> Feedback:
    desk.issues.feedback(id, feedback)
    return feedback


@router.post("/v1/decisions/{id}/outcome")
def set_outcome(desk: TheDesk, id: Id, ending: Ending) -> Decision:
    """A `resolved` that is set here counts as confirmed."""
    return desk.issues.set_outcome(id, ending.outcome)
