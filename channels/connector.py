"""What a channel gives the desk. A new channel is a sub-folder with a `Connector`, listed in `registry.py`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tierone.desk.desk import Desk
from tierone.desk.runtime.deliveries import Sender
from tierone.desk.runtime.jobs import Job
from tierone.domain.records.checks import Check
from tierone.domain.settings.settings import Settings


@dataclass(frozen=True)
class Connector:
    """Each part gives nothing while the settings leave the channel off."""

    senders: Callable[[Desk], Sequence[Sender]] = lambda desk: []
    """They deliver the outbox's entries."""
    jobs: Callable[[Desk], Sequence[Job]] = lambda desk: []
    """They poll for outside events. Events that are pushed come through a route in `server/api/`."""
    checks: Callable[[Settings], Sequence[Check]] = lambda settings: []
    """They report the channel's health to `tierone doctor`."""
