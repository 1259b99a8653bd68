"""Past tickets from any kind of file."""

from collections.abc import Mapping
from pathlib import Path

from tierone.channels.mail.mbox import is_mbox, read_mbox
from tierone.desk.admin.past_tickets import read_table
from tierone.domain.errors import UnreadableFile
from tierone.domain.learning.loading import DateOrder, PastTicket


def read_past(path: Path, columns: Mapping[str, str], date_order: DateOrder | None) -> list[PastTicket]:
    """In date order."""
    if not is_mbox(path):
        return read_table(path, columns, date_order)
    if columns:
        raise UnreadableFile(path, "it is an mbox, which has no columns to name")
    return read_mbox(path)
