"""Serving the application until a signal ends it."""

import socket
from contextlib import AbstractContextManager, nullcontext

import uvicorn
from fastapi import FastAPI

from tierone.desk.desk import Desk
from tierone.domain.errors import Unavailable

# A search may put a whole mail in its query string.
_MAX_HEAD = 256 * 1024


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise Unavailable(
            f"Cannot listen on {host}, port {port} ({error.strerror}). Choose another with --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    """As a program on this machine reaches it."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server_for(app: FastAPI) -> uvicorn.Server:
    """On a signal it takes no new request, and finishes those that it has."""
    desk: Desk = app.state.desk
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        h11_max_incomplete_event_size=_MAX_HEAD,
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=round(desk.settings.turn_deadline_seconds) + 5,
    )
    return uvicorn.Server(config)


def announced(app: FastAPI, listener: socket.socket) -> AbstractContextManager[None]:
    """Tell commands where to find the owner of the data folder. Shared storage has no owner."""
    desk: Desk = app.state.desk
    if desk.settings.is_shared:
        return nullcontext()
    return desk.engine.storage.folder.served_at(address_of(listener), app.state.control_token)
