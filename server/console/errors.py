"""A browser that is refused gets a page, where a program gets JSON."""

import json
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import urlencode

from anyio import to_thread
from fastapi import FastAPI, Request, Response
from fastapi.responses import RedirectResponse

from tierone.server.console import sign_in
from tierone.server.console.render import render
from tierone.server.templating import html

Handler = Callable[[Request, Any], Awaitable[Response]]


def add_error_pages(app: FastAPI) -> None:
    """Call it after the JSON handlers are in place: their words are used."""
    handlers: dict[Any, Any] = app.exception_handlers
    for kind, handler in handlers.items():
        handlers[kind] = _as_page(handler)


def _as_page(handler: Handler) -> Handler:
    async def handle(request: Request, error: Exception) -> Response:
        refusal = await handler(request, error)
        is_console = request.scope["path"].split("/")[1:2] in ([""], ["console"])
        if not (is_console and "text/html" in request.headers.get("accept", "")):
            return refusal
        return await to_thread.run_sync(_page, request, refusal.status_code, json.loads(bytes(refusal.body))["detail"])

    return handle


def _page(request: Request, status: int, cause: str) -> Response:
    if status == 401:
        wanted = f"{request.url.path}?{request.url.query}".rstrip("?") if request.method == "GET" else "/"
        return RedirectResponse(
            sign_in.PATH + f"?{urlencode({'next': wanted})}" * (wanted not in ("/", "/console")), 303
        )
    heading = {403: "That is not allowed", 404: "Nothing is here"}.get(status, "That did not work")
    if hasattr(request.state, "session") and status < 500:
        return render(request, "console/error.html", status, heading=heading, cause=cause)
    return html("console/bare_error.html", {"heading": heading, "cause": cause}, status)
