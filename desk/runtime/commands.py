"""The desk's methods that a command may call in a running server, which owns the data folder."""

from collections.abc import Callable
from typing import Any, TypeVar

from tierone.domain.settings.settings import Settings
from tierone.stores.folder import DataFolder

Method = TypeVar("Method", bound=Callable[..., Any])

CONTROL_PATH = "/control"
COMMANDS: dict[str, Callable[..., Any]] = {}


def command(method: Method) -> Method:
    """Its arguments and its result must be types that pydantic can write as JSON."""
    COMMANDS[method.__qualname__] = method
    return method


def bound(desk: object, name: str) -> Callable[..., Any]:
    """The method of this name, on the desk or on the part of it that has it."""
    owner, _, method = name.partition(".")
    found: Callable[..., Any] = next(
        getattr(part, method) for part in (desk, *vars(desk).values()) if type(part).__name__ == owner
    )
    return found


def server_of(settings: Settings) -> tuple[str, str] | None:
    """The address and token of the server that owns the data folder."""
    return DataFolder(settings.home).server()
