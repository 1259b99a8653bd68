"""A customer-support agent that knows when to escalate. Only what is exported here is public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tierone.desk.desk import Desk
    from tierone.domain.conversation.inquiry import Inquiry, Reply
    from tierone.domain.errors import TieroneError
    from tierone.domain.settings.settings import Settings

__all__ = ["Desk", "Inquiry", "Reply", "Settings", "TieroneError"]

# Loaded on first use, since the desk's libraries take seconds to import.
_HOMES = {
    "Desk": "desk.desk",
    "Inquiry": "domain.conversation.inquiry",
    "Reply": "domain.conversation.inquiry",
    "Settings": "domain.settings.settings",
    "TieroneError": "domain.errors",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'tierone' has no attribute {name!r}")
    return getattr(import_module(f"tierone.{_HOMES[name]}"), name)
