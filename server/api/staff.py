"""Staff accounts, the audit trail, and the lists and evidence that the console shows."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request

from tierone.domain.conversation.issues import IssueStatus
from tierone.domain.learning.loading import Ingested
from tierone.domain.pagination import PAGE_SIZE, Page
from tierone.domain.records.staff import AuditEntry, Member, MemberChange, NewMember
from tierone.domain.records.views import Explanation, ListedIssue, Period, QueuedTicket, QueueFilter, Search, Writer
from tierone.server.api.parameters import Cursor, Id, Limit
from tierone.server.middleware.auth import ADMIN, Staff, TheDesk
from tierone.server.middleware.uploads import ingest_upload

router = APIRouter(prefix="/v1")

_BINARIES = {"type": "array", "items": {"type": "string", "format": "binary"}}
_FILES = {"type": "object", "properties": {"files": _BINARIES, "folder": _BINARIES, "base_url": {"type": "string"}}}


@router.get("/staff", tags=["staff"])
def list_staff(desk: TheDesk) -> Page[Member]:
    """Everyone who can sign in."""
    return Page(items=desk.staff.all())


@router.post("/staff", tags=["staff"], dependencies=ADMIN)
def add_staff(desk: TheDesk, caller: Staff, member: NewMember) -> Member:
    """Make an account for the console."""
    return desk.staff.add(member, caller.name)


@router.patch("/staff/{id}", tags=["staff"], dependencies=ADMIN)
def change_staff(desk: TheDesk, caller: Staff, id: Id, change: MemberChange) -> Member:
    """Set their role or their password."""
    return desk.staff.change(id, change, caller.name)


@router.delete("/staff/{id}", tags=["staff"], status_code=204, dependencies=ADMIN)
def remove_staff(desk: TheDesk, caller: Staff, id: Id) -> None:
    """They are signed out, and their open tickets go back to the queue."""
    desk.staff.remove(id, caller.name)


@router.get("/audit", tags=["staff"], dependencies=ADMIN)
def list_audit(desk: TheDesk, cursor: Cursor = None, limit: Limit = PAGE_SIZE) -> Page[AuditEntry]:
    """Who did what, the latest first."""
    return desk.staff.audit(cursor, limit)


@router.get("/queue", tags=["tickets"])
def search_tickets(
    desk: TheDesk,
    caller: Staff,
    wanted: Annotated[QueueFilter, Depends()],
    cursor: Cursor = None,
    limit: Limit = PAGE_SIZE,
) -> Page[QueuedTicket]:
    """Tickets by the console's filters and search, the most pressing first."""
    return desk.views.queue(wanted, caller.name, cursor, limit)


@router.get("/issues", tags=["issues"])
def list_issues(
    desk: TheDesk,
    wanted: Annotated[Search, Depends()],
    status: Annotated[IssueStatus | None, Query(description="Left out: `open` or, with `q`, any.")] = None,
    cursor: Cursor = None,
    limit: Limit = PAGE_SIZE,
) -> Page[ListedIssue]:
    """The latest first. `q` searches every message, staff's too."""
    return desk.views.issues(status or (None if wanted.q else "open"), wanted, cursor, limit)


@router.get("/issues/{id}/trace", tags=["issues"])
def trace_issue(desk: TheDesk, id: Id) -> Page[Explanation]:
    """For each turn: the path through the graph, the sources, the confidence, the line and the rules that fired."""
    return Page(items=desk.views.explanations(id))


@router.get("/customers", tags=["customers"])
def list_customers(
    desk: TheDesk, wanted: Annotated[Search, Depends()], cursor: Cursor = None, limit: Limit = PAGE_SIZE
) -> Page[Writer]:
    """Customers and unverified conversations, by address."""
    return desk.views.customers(wanted, cursor, limit)


@router.get("/trend", tags=["figures"])
def get_trend(desk: TheDesk, days: Annotated[int, Query(ge=1, le=10_000)] = 30) -> Page[Period]:
    """Automation and wrong answers over the last `days`, in at most 13 periods, each with its interval."""
    return Page(items=desk.views.trend(days))


@router.post(
    "/knowledge",
    tags=["knowledge"],
    openapi_extra={"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FILES}}}},
)
async def upload_knowledge(desk: TheDesk, request: Request) -> Ingested:
    """Load up to 200 files or zips, of 50 MB in all, from the field `files`.

    Those in the field `folder` keep the path in their names. A file that cannot be read is named in `errors`.
    """
    return await ingest_upload(desk, request)
