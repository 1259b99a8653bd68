"""An issue and its ticket, and all that staff do there."""

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from tierone.channels.mail.received import Mail
from tierone.desk.desk import Desk
from tierone.domain.conversation.drafts import Passage
from tierone.domain.errors import Outdated, Refused
from tierone.domain.fields import Text
from tierone.domain.records.tickets import Resolution, Ticket, TicketChange, is_the_draft
from tierone.domain.records.views import CaseView
from tierone.server.api.parameters import Id
from tierone.server.console.render import NamedSources, Typed, done, is_refresh, parsed, render
from tierone.server.middleware.audit import describe, describe_change
from tierone.server.middleware.auth import Staff, TheDesk

router = APIRouter(prefix="/console")

_SUGGESTED = 4


class _Note(BaseModel):
    note: Text


@router.get("/tickets/{id}")
def ticket_page(request: Request, desk: TheDesk, id: Id) -> Response:
    return issue_page(request, desk, desk.queue.get(id).issue_id)


@router.get("/issues/{id}")
def issue_page(request: Request, desk: TheDesk, id: Id) -> Response:
    case = desk.views.case(id)
    ticket = case.ticket if case.ticket and case.ticket.status != "resolved" else None
    reviews, proposals = desk.verdicts.of_issue(id)
    return render(
        request,
        "console/case.html",
        viewers=desk.views.other_viewers(case.ticket.issue_id if case.ticket else id, request.state.session.member),
        reviews=reviews,
        proposals=proposals,
        states=Mail(desk).states([one.id for one in case.messages]),
        case=case,
        has_actions=bool(desk.settings.actions),
        actions=desk.approvals.of_case(case.customer.id, id, case.ticket.id if case.ticket else None),
        ticket=ticket,
        suggested={}
        if is_refresh(request)
        else _suggested(desk, case, ticket or (case.ticket if case.issue.status == "resolved" else None)),
        line=desk.controls.budget().line,
        staff=[member.name for member in desk.staff.all()],
        categories=list(desk.settings.all_categories),
        mail=Mail(desk).of_issue(id),
    )


@router.post("/tickets/{id}/claim")
def claim_ticket(request: Request, desk: TheDesk, caller: Staff, id: Id) -> Response:
    desk.queue.claim(id, caller.name)
    return done(request, f"/console/tickets/{id}", "It is yours.")


@router.post("/tickets/{id}/change")
def change_ticket(request: Request, desk: TheDesk, id: Id, form: Typed) -> Response:
    """One field at a time, so that a page that is out of date cannot undo a colleague's change to another."""
    field = form.get("field", "")
    change = parsed(TicketChange, {field: form.get("value")})
    before = desk.queue.get(id)
    if (now := getattr(before, field, None) or "nobody") != form.get("last_seen", now):
        raise Outdated(f"A colleague has set it to {now} meanwhile. Save again to change that.", now)
    describe_change(request, before, desk.queue.change(id, change), fields={field})
    return done(request, f"/console/tickets/{id}", "Saved.")


@router.post("/tickets/{id}/notes")
def add_note(request: Request, desk: TheDesk, caller: Staff, id: Id, form: Typed) -> Response:
    desk.queue.add_note(id, parsed(_Note, form).note, caller.name)
    return done(request, f"/console/tickets/{id}", "The note is saved. The customer cannot see it.")


@router.post("/tickets/{id}/reply")
def reply_to_ticket(request: Request, desk: TheDesk, caller: Staff, id: Id, form: Typed) -> Response:
    desk.queue.reply(id, _response(form), caller.name, form.get("last_seen"))
    return done(request, f"/console/tickets/{id}", "Sent. The ticket waits for the customer.")


@router.post("/tickets/{id}/resolve")
def resolve_ticket(
    request: Request, desk: TheDesk, caller: Staff, id: Id, form: Typed, named: NamedSources
) -> Response:
    resolution = _resolution(form, named)
    ticket = desk.queue.resolve(id, resolution, caller.name)
    unsent = form.get("response") if "keep_unsent" in form else None
    if unsent and not is_the_draft(ticket.draft, unsent):
        desk.queue.add_note(id, parsed(_Note, {"note": unsent}).note, caller.name)
        return done(request, "/console", "Resolved. Nothing was sent, and your text is kept as a private note.")
    return done(request, "/console", "Sent and resolved." if resolution.response else "Resolved.")


@router.post("/tickets/{id}/verdict")
def correct_ticket(request: Request, desk: TheDesk, id: Id, form: Typed, named: NamedSources) -> Response:
    verdict = None if "undo" in form else _resolution(form, named)
    desk.verdicts.correct_ticket(id, verdict)
    describe(request, verdict="replaced" if verdict else "withdrawn")
    return done(request, f"/console/tickets/{id}", "Saved." if verdict else "Undone. This ticket teaches nothing.")


@router.post("/tickets/{id}/hand-back")
def hand_back_ticket(request: Request, desk: TheDesk, id: Id, form: Typed) -> Response:
    if form.get("response", "").strip():
        draft = desk.queue.get(id).draft
        if not is_the_draft(draft, form["response"]):
            raise Refused("Send or clear your reply first. Handing back sends nothing.")
    desk.queue.hand_back(id, form.get("last_seen"))
    return done(request, "/console", "Handed back. The agent answers again.")


@router.post("/issues/{id}/take-over")
def take_over_issue(request: Request, desk: TheDesk, caller: Staff, id: Id, form: Typed) -> Response:
    response = _response(form) if "send" in form or ("response" in form and "keep_unsent" not in form) else None
    last_seen = form.get("last_seen") if response else None
    ticket = desk.issues.take_over(id, caller.name, response, last_seen=last_seen, politely="politely" in form)
    return done(
        request,
        f"/console/tickets/{ticket.id}",
        "It is yours. The agent stays silent until you resolve it or hand it back.",
    )


@router.post("/issues/{id}/resolve")
def resolve_issue(request: Request, desk: TheDesk, caller: Staff, id: Id, form: Typed, named: NamedSources) -> Response:
    desk.issues.resolve(id, _resolution(form, named), caller.name)
    return done(request, f"/console/issues/{id}", "Resolved.")


def _response(form: dict[str, str]) -> str:
    if not (response := parsed(Resolution, {"response": form.get("response")}).response):
        raise Refused("Write a reply first.")
    return response


def _resolution(form: dict[str, str], named: dict[str, dict[str, object]]) -> Resolution:
    response, whole = _response(form) if "send" in form else None, named.pop("", {})
    fields = {"response": response, "issues": named, "successful": "one_off" not in form}
    return parsed(Resolution, fields | whole | {"last_seen": form.get("last_seen")})


def _suggested(desk: Desk, case: CaseView, ticket: Ticket | None) -> dict[str, list[Passage]]:
    """For each issue, the sections that were nearest when it was handed over, and then those that are nearest now."""
    asked = [(one.issue_id, one.inquiry, one.sections) for one in ticket.issues] if ticket else []
    suggested = {}
    for issue_id, question, stored in asked or [(case.issue.id, case.issue.question, [])]:
        held = [*filter(None, (desk.knowledge.section(one.section.id) for one in stored if one.section))]
        found = desk.knowledge.passages(question, rerank=False) if question and len(held) < _SUGGESTED else []
        suggested[issue_id] = list({one.section_id: one for one in [*held, *found]}.values())[:_SUGGESTED]
    return suggested
