"""The limit on a request's body."""

from collections.abc import Collection

from fastapi import HTTPException
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 1024 * 1024


class BodyLimit:
    """Routes that are `exempt` must check the caller first, and then keep a limit of their own."""

    def __init__(self, app: ASGIApp, exempt: Collection[str]) -> None:
        self._app, self._exempt = app, exempt

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        limit = scope["type"] == "http" and scope["path"] not in self._exempt
        await self._app(scope, limited(scope, receive, MAX_BODY) if limit else receive, send)


def limited(scope: Scope, receive: Receive, most: int) -> Receive:
    """Refuses as soon as the stated length, or the bytes so far, are too many."""
    stated, seen = int(Headers(scope=scope).get("content-length", 0)), 0

    async def counted() -> Message:
        nonlocal seen
        if stated <= most:
            message = await receive()
            seen += len(message.get("body", b""))
            if seen <= most:
                return message
        raise HTTPException(413, f"The body is over the limit of {most // 1024**2} MB.")

    return counted
