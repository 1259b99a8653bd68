"""How a command reaches the server that owns its data folder. It is private, and may change in any release.

Such a command may name any file on this machine. So an API key is not enough: the caller must be able to read
the token that the server leaves in the data folder.
"""

import json
import logging
import queue
import secrets
import threading
from collections.abc import Callable, Iterator
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import StreamingResponse
from pydantic import validate_call
from pydantic_core import from_json, to_jsonable_python

from tierone.desk.desk import Desk
from tierone.desk.runtime.commands import COMMANDS, CONTROL_PATH, bound
from tierone.domain.errors import TieroneError
from tierone.domain.progress import watching

log = logging.getLogger(__name__)


def control_router(desk: Desk, token: str) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.post(CONTROL_PATH)
    async def run_command(request: Request) -> StreamingResponse:
        if not secrets.compare_digest(request.headers.get("authorization", "").encode(), f"Bearer {token}".encode()):
            raise HTTPException(401, "This route is for Tierone's own commands.")
        # An import's body is large, and `request.json` would keep it for as long as the command runs.
        call = from_json(b"".join([chunk async for chunk in request.stream()]))
        if call["name"] not in COMMANDS:
            raise HTTPException(404, "The running server is another release than this command. Restart it.")
        method = validate_call(bound(desk, call["name"]))
        return StreamingResponse(_events(lambda: method(*call["args"], **call["kwargs"])))

    return router


def _events(work: Callable[[], object]) -> Iterator[str]:
    """JSON lines: any number of `progress`, and then a `result` or an `error`."""
    events: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()

    def run() -> None:
        try:
            with watching(lambda *progress: events.put({"progress": progress})):
                events.put({"result": to_jsonable_python(work())})
        except TieroneError as error:
            events.put({"error": str(error)})
        except Exception:
            log.exception("command failed")
            events.put({"error": "The command failed in the server. Its log says where."})

    threading.Thread(target=run).start()
    while "progress" in (event := events.get()):
        if events.empty():
            yield f"{json.dumps(event)}\n"
    yield f"{json.dumps(event)}\n"
