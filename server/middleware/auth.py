"""Who is calling, and what they may do."""

import secrets
from dataclasses import dataclass
from typing import Annotated, Literal

from anyio import to_thread
from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from tierone.desk.admin.keys import MAIN_KEY
from tierone.desk.desk import Desk
from tierone.domain.records.staff import Session

Rights = Literal["inquiry", "agent", "admin"]

COOKIE = "tierone_session"
READING = ("GET", "HEAD")
UNLIMITED = ("/v1/mail", "/v1/knowledge", "/console/knowledge/upload")
"""These check their caller first, and then keep a limit of their own on the body."""

_bearer = HTTPBearer(auto_error=False)


@dataclass(frozen=True)
class Caller:
    name: str
    rights: Rights


async def desk_of(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


TheDesk = Annotated[Desk, Depends(desk_of)]


async def signed_in(request: Request, desk: TheDesk) -> Session:
    """A member of staff in a browser. Whatever changes something must carry the session's CSRF token."""
    cookie = request.cookies.get(COOKIE)
    if not (session := await to_thread.run_sync(desk.staff.session, cookie) if cookie else None):
        raise HTTPException(401, "You are not signed in. Reload the page to sign in.", {"WWW-Authenticate": "Bearer"})
    request.state.session = session
    if request.method not in READING and not secrets.compare_digest(await _csrf_of(request), session.csrf.encode()):
        raise HTTPException(403, "The CSRF token is missing or out of date. Reload the page and try again.")
    return session


SignedIn = Annotated[Session, Depends(signed_in)]


async def _csrf_of(request: Request) -> bytes:
    """An upload is not read before its caller is known, so it must use the header."""
    token = request.headers.get("x-csrf-token", "")
    is_form = request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded")
    if not token and is_form and request.scope["path"] not in UNLIMITED:
        token = str((await request.form()).get("csrf", ""))
    return token.encode(errors="replace")


async def anyone_known(
    request: Request, desk: TheDesk, given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> Caller:
    session: Session | None = getattr(request.state, "session", None)
    if session or (not given and COOKIE in request.cookies):
        member = (session or await signed_in(request, desk)).member
        return Caller(member.name, member.role)
    if given and desk.keys.is_main(given.credentials):
        return Caller(MAIN_KEY, "admin")
    if given and (key := await to_thread.run_sync(desk.keys.find, given.credentials)):
        return Caller(key.name, "admin" if key.scope == "full" else "inquiry")
    cause = "This key is not known." if given else "Send the header `Authorization: Bearer KEY`."
    raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})


Known = Annotated[Caller, Depends(anyone_known)]


async def staff(caller: Known) -> Caller:
    if caller.rights == "inquiry":
        raise HTTPException(403, "This key may only send inquiries.")
    return caller


Staff = Annotated[Caller, Depends(staff)]


async def admin(caller: Staff) -> Caller:
    if caller.rights != "admin":
        raise HTTPException(403, "Only an admin may do this.")
    return caller


ADMIN = [Depends(admin)]
