"""The events that other help desks push. Their signature is what admits them."""

from collections.abc import Callable, Mapping

from anyio import to_thread
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from starlette.background import BackgroundTask

from tierone.channels.chatwoot import connector as chatwoot
from tierone.channels.help_desk import Accepted, WrongSignature
from tierone.channels.zendesk import connector as zendesk
from tierone.desk.desk import Desk
from tierone.server.middleware.auth import TheDesk
from tierone.server.middleware.intake import Intake, TheIntake

router = APIRouter(prefix="/hooks", tags=["help desks"])


@router.post("/chatwoot")
async def chatwoot_event(request: Request, desk: TheDesk, intake: TheIntake) -> Response:
    """An event for the agent bot, signed by Chatwoot."""
    return await _answer(chatwoot.receive, request, desk, intake)


@router.post("/zendesk")
async def zendesk_event(request: Request, desk: TheDesk, intake: TheIntake) -> Response:
    """A ticket has changed, signed by Zendesk."""
    return await _answer(zendesk.receive, request, desk, intake)


async def _answer(
    receive: Callable[[Desk, Mapping[str, str], bytes], Accepted], request: Request, desk: Desk, intake: Intake
) -> Response:
    try:
        accepted = await to_thread.run_sync(receive, desk, request.headers, await request.body())
    except WrongSignature as error:
        raise HTTPException(401, str(error)) from None
    afterwards = BackgroundTask(intake.run_if_free, accepted.then) if accepted.then else None
    status = 500 if accepted.problem else 200
    return JSONResponse({"detail": accepted.problem or "Accepted."}, status, background=afterwards)
