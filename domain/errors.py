"""What can go wrong, named for what happened. Each message is a sentence that a user can act on."""


class TieroneError(Exception):
    """The base of every error that is shown to a user as it is."""


class Refused(TieroneError):
    """The input is not acceptable."""


class NotFound(TieroneError):
    """The thing that was named does not exist."""


class Conflict(TieroneError):
    """The action does not fit the present state."""


class Outdated(Conflict):
    """Something came in that the sender had not seen. `latest` is what to give as `last_seen` to go ahead."""

    def __init__(self, cause: str, latest: str) -> None:
        super().__init__(cause)
        self.latest = latest


class Unavailable(TieroneError):
    """Something that Tierone stands on cannot be used."""


class Outage(Unavailable):
    """A service takes nothing at all for the present, as opposed to one thing."""


class NotTaken(Outage):
    """The call surely had no effect, so it is safe to make again."""


class Throttled(NotTaken):
    """The service has said how long to wait."""

    def __init__(self, cause: str, seconds: float) -> None:
        super().__init__(cause)
        self.seconds = seconds


class LockedOut(NotTaken):
    """The service refuses the credentials."""


class FolderInUse(Unavailable):
    """Another process owns the data folder."""


class ModelFailed(TieroneError):
    """The language model gave no usable result."""


class UnreadableFile(Refused):
    """A file, or one of its rows, cannot be read."""

    def __init__(self, file: object, cause: str, row: int | None = None) -> None:
        super().__init__(f"{file}, row {row}: {cause}" if row else f"{file}: {cause}")


class Overtaken(Exception):
    """Staff changed the issue while a turn was running. The turn is dropped and run again."""
