"""Reaching the desk: in this process, or in the server that owns the data folder."""

import gc
import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Concatenate, ParamSpec, TypeVar, get_type_hints

import httpx
from pydantic import TypeAdapter
from pydantic_core import to_json

from tierone.channels.registry import senders
from tierone.cli.output import showing_progress
from tierone.cli.settings import read_settings
from tierone.desk.desk import Desk
from tierone.desk.runtime.commands import CONTROL_PATH, bound, server_of
from tierone.domain.errors import FolderInUse, TieroneError, Unavailable
from tierone.domain.progress import report_progress
from tierone.domain.settings.settings import Settings

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_WAIT_SECONDS = 600


class _NoServer(Exception):
    """The folder's owner is another command, or a server that is starting or stopping."""


def call(
    method: Callable[Concatenate[Any, Arguments], Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """Run one of the desk's `@command` methods. Paths must be absolute, since a server has its own working folder."""
    settings, result = read_settings(), TypeAdapter[Result](get_type_hints(method)["return"])
    with showing_progress():
        for _ in _tries(_WAIT_SECONDS):
            with suppress(FolderInUse), Desk(settings, senders=senders) as desk:
                # What a start has made stays, so neither the collector nor the exit need go through it.
                gc.freeze()
                return result.validate_python(bound(desk, method.__qualname__)(*args, **kwargs))
            with suppress(_NoServer):
                return result.validate_python(
                    _in_server(settings, {"name": method.__qualname__, "args": args, "kwargs": kwargs})
                )
            report_progress("Waiting for another Tierone process", 0, 0)
    raise FolderInUse(f"Another Tierone process is still using the data folder {settings.home}.")


@contextmanager
def own_desk(settings: Settings, wait_seconds: float = 15) -> Iterator[Desk]:
    """For a command that runs for long. It waits a little for one that is ending."""
    for _ in _tries(wait_seconds):
        with suppress(FolderInUse):
            desk = Desk(settings, senders=senders)
            break
    else:
        desk = Desk(settings, senders=senders)
    with desk:
        gc.freeze()
        yield desk


def _tries(seconds: float) -> Iterator[None]:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        yield
        time.sleep(0.2)


def _in_server(settings: Settings, request: dict[str, object]) -> object:
    if not (server := server_of(settings)):
        raise _NoServer
    url, token = server
    headers, body = {"Authorization": f"Bearer {token}"}, to_json(request)
    try:
        with httpx.stream(
            "POST", url + CONTROL_PATH, content=body, headers=headers, timeout=None, trust_env=False
        ) as response:
            if response.status_code == 401:
                raise _NoServer
            if response.is_error:
                raise Unavailable(f"The running server answered {response.status_code}. Restart it.")
            for event in map(json.loads, response.iter_lines()):
                if "error" in event:
                    raise TieroneError(event["error"])
                if "result" in event:
                    return event["result"]
                report_progress(*event["progress"])
    except httpx.ConnectError:
        raise _NoServer from None
    except httpx.HTTPError:
        pass
    raise Unavailable("The server stopped before the command ended. Run it again.")
