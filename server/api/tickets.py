"""The queue."""

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from tierone.domain.fields import Name, Text
from tierone.domain.pagination import PAGE_SIZE, Page
from tierone.domain.records.tickets import LastSeen, Note, Resolution, Ticket, TicketChange, TicketStatus, TicketVerdict
from tierone.server.api.parameters import Cursor, Id, Limit
from tierone.server.middleware.audit import describe_change
from tierone.server.middleware.auth import Staff, TheDesk

router = APIRouter(prefix="/v1/tickets", tags=["tickets"])


class Claim(BaseModel):
    assignee: Name | None = Field(None, description="Left out: the caller.")


class StaffReply(BaseModel):
    response: Text
    last_seen: LastSeen = None


class NewNote(BaseModel):
    text: Text


@router.get("")
def list_tickets(
    desk: TheDesk, status: TicketStatus | None = None, cursor: Cursor = None, limit: Limit = PAGE_SIZE
) -> Page[Ticket]:
    """The most pressing first."""
    return desk.queue.page(status, cursor, limit)


@router.get("/{id}")
def get_ticket(desk: TheDesk, id: Id) -> Ticket:
    return desk.queue.get(id)


@router.patch("/{id}")
def change_ticket(request: Request, desk: TheDesk, id: Id, change: TicketChange) -> Ticket:
    """Reassign it, or correct its category or priority."""
    before, after = desk.queue.get(id), desk.queue.change(id, change)
    describe_change(request, before, after, fields=set(TicketChange.model_fields))
    return after


@router.post("/{id}/claim")
def claim_ticket(desk: TheDesk, caller: Staff, id: Id, claim: Claim | None = None) -> Ticket:
    return desk.queue.claim(id, (claim and claim.assignee) or caller.name)


@router.post("/{id}/reply")
def reply_to_ticket(desk: TheDesk, caller: Staff, id: Id, reply: StaffReply) -> Ticket:
    """The same words twice in a row are sent once. With `last_seen`, a later message gives a 409."""
    return desk.queue.reply(id, reply.response, caller.name, reply.last_seen)


@router.post("/{id}/resolve")
def resolve_ticket(desk: TheDesk, caller: Staff, id: Id, resolution: Resolution) -> Ticket:
    return desk.queue.resolve(id, resolution, caller.name)


@router.post("/{id}/hand-back")
def hand_back_ticket(desk: TheDesk, id: Id) -> Ticket:
    """Close the ticket without resolving its issues, so that the agent answers again."""
    return desk.queue.hand_back(id)


@router.put("/{id}/verdict")
def replace_ticket_verdict(desk: TheDesk, id: Id, verdict: TicketVerdict) -> Ticket:
    """Correct what answers a resolved ticket. Nothing is sent."""
    return desk.verdicts.correct_ticket(id, verdict)


@router.delete("/{id}/verdict")
def undo_ticket_verdict(desk: TheDesk, id: Id) -> Ticket:
    """Withdraw what a resolved ticket taught, and its verdict on the draft. It stays resolved."""
    return desk.verdicts.correct_ticket(id, None)


@router.get("/{id}/notes")
def list_notes(desk: TheDesk, id: Id) -> Page[Note]:
    return Page(items=desk.queue.notes(id))


@router.post("/{id}/notes")
def add_note(desk: TheDesk, caller: Staff, id: Id, note: NewNote) -> Note:
    """For staff only."""
    return desk.queue.add_note(id, note.text, caller.name)
