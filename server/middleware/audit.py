"""Recording who did what, for every route that changes or exports something."""

from collections.abc import AsyncIterator, Sequence

from anyio import to_thread
from fastapi import Depends, Request
from pydantic import BaseModel

from tierone.desk.desk import Desk
from tierone.domain.conversation.inquiry import Inquiry
from tierone.domain.fields import normal_email, storable
from tierone.domain.records.changes import changes
from tierone.domain.records.customers import customer_id
from tierone.domain.records.staff import Session
from tierone.server.middleware.auth import READING, Staff, TheDesk

# These change nothing, or write a fuller entry themselves.
_UNRECORDED = {
    "search_list",
    "preview_voice",
    "summarise_customer",
    "add_staff",
    "change_staff",
    "remove_staff",
    "change_password",
    "receive_mail",
}
_EXPORTS = {"export_customer", "archive_customer", "get_conversation"}
# From an API key these are the customers' own traffic, which would bury what staff did.
_TRAFFIC = {"/v1/interactions", "/escalate/{email}", "/v1/issues/{id}/feedback"}
# Fields of a JSON body that are worth keeping, and hold no customer's words.
_QUOTED = {
    "add_key": ["name", "scope"],
    "judge_review": ["correct"],
    "set_outcome": ["outcome"],
}


def describe(request: Request, *, subject: str = "", **details: object) -> None:
    """For a route whose name and path do not say it all. Give it no customer's address or words."""
    request.state.audit = {"subject": subject, "detail": _listed(details)}


def describe_change(
    request: Request,
    before: BaseModel | None,
    after: BaseModel | None,
    *,
    subject: str = "",
    fields: set[str] | None = None,
) -> None:
    """Says what changed, from what to what."""
    old, new = (one.model_dump(mode="json", include=fields) if one else {} for one in (before, after))
    request.state.audit = {"subject": subject, "detail": str(storable("; ".join(changes(old, new))))[:1_000]}


def member_behind(request: Request) -> str | None:
    """The name of the member of staff who is signed in. There is none behind an API key."""
    session: Session | None = getattr(request.state, "session", None)
    return session.member.name if session else None


async def record_inquiries(request: Request, desk: Desk, inquiries: Sequence[Inquiry]) -> None:
    """For those that staff send in a customer's name. It comes first, since a turn that fails has kept its message."""
    if name := member_behind(request):
        await to_thread.run_sync(desk.staff.record_inquiries, name, request.scope["route"].path, inquiries)


async def _audited(request: Request, desk: TheDesk, caller: Staff) -> AsyncIterator[None]:
    """What was refused raises at the `yield`, and so leaves no entry."""
    yield
    route = request.scope["route"]
    is_traffic = route.path in _TRAFFIC and not member_behind(request)
    if route.name in _UNRECORDED or is_traffic or (request.method in READING and route.name not in _EXPORTS):
        return
    told = getattr(request.state, "audit", {})
    detail = told.get("detail") or (
        await _quoted(request, _QUOTED[route.name]) if route.name in _QUOTED and not told else ""
    )
    subject = told.get("subject") or await to_thread.run_sync(_subject, desk, request)
    await to_thread.run_sync(desk.staff.record, caller.name, route.name, subject, detail)


AUDITED = Depends(_audited, scope="function")


async def _quoted(request: Request, fields: list[str]) -> str:
    body = await request.json()
    return _listed({name: body[name] for name in fields if name in body})


def _listed(details: dict[str, object]) -> str:
    return str(storable(", ".join(f"{name.replace('_', ' ')}: {value}" for name, value in details.items())))[:1_000]


def _subject(desk: Desk, request: Request) -> str:
    """An address or a conversation's id, which its caller chose, is replaced by the customer's id."""
    given = {name: str(storable(value)).strip() for name, value in request.path_params.items()}
    if "email" in given:
        return customer_id(normal_email(given["email"]))
    if request.scope["path"].startswith("/v1/conversations/"):
        return desk.views.owner_of(given["id"])
    return given.get("id") or given.get("category", "")
