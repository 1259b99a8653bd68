"""Past tickets from any kind of file."""

from collections.abc import Mapping
from pathlib import Path

from tierone.desk.past import read_table
from tierone.domain.loading import DateOrder, PastTicket


def read_past(path: Path, columns: Mapping[str, str], date_order: DateOrder | None) -> list[PastTicket]:
    """In date order."""
    return read_table(path, columns, date_order)
