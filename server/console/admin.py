"""Staff, API keys, the chat's set-up and the audit trail."""

from fastapi import APIRouter, Request, Response

from tierone.domain.records.staff import MIN_PASSWORD, MemberChange, NewMember
from tierone.server.api.controls import KeyRequest
from tierone.server.api.parameters import Cursor, Id
from tierone.server.console.render import Typed, done, parsed, render
from tierone.server.middleware.audit import describe
from tierone.server.middleware.auth import ADMIN, Staff, TheDesk

router = APIRouter(prefix="/console", dependencies=ADMIN)


@router.get("/staff")
def staff_page(request: Request, desk: TheDesk) -> Response:
    return render(request, "console/staff.html", members=desk.staff.all(), shortest=MIN_PASSWORD)


@router.post("/staff")
def add_staff(request: Request, desk: TheDesk, caller: Staff, form: Typed) -> Response:
    desk.staff.add(parsed(NewMember, form), caller.name)
    return done(request, "/console/staff", "They can sign in now.")


@router.post("/staff/{id}")
def change_staff(request: Request, desk: TheDesk, caller: Staff, id: Id, form: Typed) -> Response:
    member = desk.staff.change(id, parsed(MemberChange, form), caller.name)
    stepped_down = member.name == caller.name and member.role != "admin"
    return done(request, "/console" if stepped_down else "/console/staff", "Saved.")


@router.post("/staff/{id}/remove")
def remove_staff(request: Request, desk: TheDesk, caller: Staff, id: Id) -> Response:
    desk.staff.remove(id, caller.name)
    return done(request, "/console/staff", "Removed. Their open tickets are back in the queue.")


@router.get("/keys")
def keys_page(request: Request, desk: TheDesk) -> Response:
    return render(request, "console/keys.html", keys=desk.keys.all(), made=None)


@router.post("/keys")
def add_key(request: Request, desk: TheDesk, form: Typed) -> Response:
    """Answered with the page itself, since the key can be shown only now."""
    wanted = parsed(KeyRequest, form)
    made = desk.keys.add(wanted.name, wanted.scope)
    describe(request, subject=made.id, name=made.name, scope=made.scope)
    return render(request, "console/keys.html", keys=desk.keys.all(), made=made)


@router.post("/keys/{id}/revoke")
def revoke_key(request: Request, desk: TheDesk, id: Id) -> Response:
    describe(request, name=next((key.name for key in desk.keys.all() if key.id == id), ""))
    desk.keys.revoke(id)
    return done(request, "/console/keys", "Revoked.")


@router.get("/chat")
def chat_setup_page(request: Request, desk: TheDesk) -> Response:
    return render(request, "console/chat_setup.html", settings=desk.settings)


@router.get("/audit")
def audit_page(request: Request, desk: TheDesk, cursor: Cursor = None) -> Response:
    return render(request, "console/audit.html", page=desk.staff.audit(cursor))
