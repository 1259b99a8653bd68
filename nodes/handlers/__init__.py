"""The category handlers. Each module here with a `handle` function is one, under the module's name."""

from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules

from tierone.domain.conversation.turn import Turn
from tierone.nodes.services import Services
from tierone.nodes.state import State

HANDLERS: dict[str, Callable[[Turn, Services], State]] = {
    module.name: import_module(f"{__name__}.{module.name}").handle for module in iter_modules(__path__)
}
