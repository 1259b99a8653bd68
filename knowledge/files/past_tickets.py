"""A help desk's export of past tickets."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from tierone.domain.errors import UnreadableFile
from tierone.domain.inquiry import Channel
from tierone.domain.loading import DateOrder, PastTicket
from tierone.knowledge.files.records import address_in, id_in, validated, with_own_names
from tierone.knowledge.files.tables import read_rows
from tierone.knowledge.files.values import read_dates

COLUMNS = {
    "id": ("id", "ticket id", "ticket number", "ticket", "number", "conversation id", "case id"),
    "email": ("email", "customer email", "requester email", "contact email", "email address", "requester", "from"),
    "text": ("text", "question", "description", "message", "body", "inquiry"),
    "response": ("response", "answer", "reply", "resolution", "agent reply", "solution"),
    "created_at": ("created at", "created", "date", "created time", "created date", "opened at"),
    "source_ids": ("source ids", "source id", "sources", "source", "article ids", "article id"),
    "channel": ("channel", "via"),
    "category": ("category",),
}
_REQUIRED = ("id", "email", "text", "response", "created_at")
_CHANNELS: dict[Channel, str] = {"phone": "phone|voice|call", "chat": "chat|messag"}


def read_past_tickets(path: Path, own_names: Mapping[str, str], date_order: DateOrder | None) -> list[PastTicket]:
    """In date order."""
    rows = read_rows(path, with_own_names(COLUMNS, own_names), {*_REQUIRED, *own_names})
    dates = read_dates(path, rows, "created_at", date_order)
    tickets: dict[str, PastTicket] = {}
    for row in rows:
        values = {name: _READERS.get(name, str)(value) for name, value in row.values.items()}
        values |= {"created_at": dates[row.number]} if row.number in dates else {}
        ticket = validated(PastTicket, values | {"place": f"{path}, row {row.number}"}, path, row.number)
        first = tickets.setdefault(ticket.id, ticket)
        if first.model_dump(exclude={"place"}) != ticket.model_dump(exclude={"place"}):
            raise UnreadableFile(
                path, f"the id {ticket.id!r} is also that of another ticket ({first.place})", row.number
            )
    if not tickets:
        raise UnreadableFile(path, "it has no rows")
    return sorted(tickets.values(), key=lambda ticket: ticket.created_at)


def _channel(cell: object) -> Channel:
    """Web forms and the like are written and answered as mail is."""
    return next((channel for channel, shape in _CHANNELS.items() if re.search(shape, str(cell), re.I)), "email")


def _source_ids(cell: Any) -> Any:
    """In a table, an empty cell means unknown, so "no source answers it" is written `none` or `[]`."""
    if isinstance(cell, str) and cell.startswith("["):
        with suppress(ValueError, RecursionError):
            cell = json.loads(cell.replace("'", '"'))
    if isinstance(cell, list):
        return cell
    ids = [id_in(one.strip()) for one in re.split(r"[|,;\n]", str(cell)) if one.strip()]
    return [] if str(cell).casefold() == "none" else ids


_READERS: dict[str, Any] = {"id": id_in, "email": address_in, "channel": _channel, "source_ids": _source_ids}
