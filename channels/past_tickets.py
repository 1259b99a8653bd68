"""Past tickets from any kind of file."""

from collections.abc import Callable, Mapping
from pathlib import Path

from tierone.channels.mail.mbox import is_mbox, read_mbox
from tierone.desk.admin.past_tickets import read_tickets
from tierone.domain.errors import UnreadableFile
from tierone.domain.learning.loading import DateOrder, PastTicket


def read_past(
    path: Path,
    columns: Mapping[str, str],
    date_order: DateOrder | None,
    tell: Callable[[str], object] = lambda note: None,
) -> list[PastTicket]:
    """In date order. `tell` is told what was passed over."""
    if not is_mbox(path):
        return read_tickets(path, columns, date_order, tell)
    if columns:
        raise UnreadableFile(path, "it is an mbox, which has no columns to name")
    return read_mbox(path)
