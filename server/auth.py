"""Who is calling, and what they may do."""

from dataclasses import dataclass
from typing import Annotated, Literal

from anyio import to_thread
from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from tierone.desk.desk import Desk
from tierone.desk.keys import MAIN_KEY

Rights = Literal["inquiry", "agent", "admin"]

_bearer = HTTPBearer(auto_error=False)


@dataclass(frozen=True)
class Caller:
    name: str
    rights: Rights


async def desk_of(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


TheDesk = Annotated[Desk, Depends(desk_of)]


async def anyone_known(
    desk: TheDesk, given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> Caller:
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
