"""A help desk's export of past tickets, and labelled questions, which are tickets with no date or address."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from tierone.domain.conversation.inquiry import Channel
from tierone.domain.errors import UnreadableFile
from tierone.domain.learning.eval_cases import Question
from tierone.domain.learning.loading import DateOrder, PastTicket
from tierone.knowledge.ingest.articles import html
from tierone.knowledge.ingest.articles.links import absolute
from tierone.knowledge.ingest.limits import MAX_HISTORY_SIZE, parsing
from tierone.knowledge.ingest.rows.records import address_in, id_in, read_each, validated, with_own_names
from tierone.knowledge.ingest.rows.tables import TABLES, Row, read_rows
from tierone.knowledge.ingest.rows.values import read_dates

COLUMNS = {
    "id": ("id", "ticket id", "ticket number", "ticket", "number", "conversation id", "case id"),
    "email": ("email", "customer email", "requester email", "contact email", "email address", "requester", "from"),
    "text": ("text", "question", "description", "message", "body", "inquiry"),
    "response": ("response", "answer", "reply", "resolution", "agent reply", "solution"),
    "created_at": ("created at", "created", "date", "created time", "created date", "opened at"),
    "source_ids": ("source ids", "source id", "sources", "article ids", "article id"),
    "section_ids": ("section ids", "section id"),
    "subject": ("subject",),
    # Freshdesk and others call the channel a ticket's source.
    "channel": ("channel", "via", "source"),
    "category": ("category",),
}
_REQUIRED = ("id", "email", "text", "response", "created_at")
_OF_QUESTIONS = ("text", "source_ids", "subject", "channel", "category")
_CHANNELS: dict[Channel, str] = {"phone": "phone|voice|call", "chat": "chat|messag"}
# As many as staff can name when they resolve a ticket.
_MOST_SOURCES = 20
_STATES = {
    "done",
    "won't do",
    "won't fix",
    "fixed",
    "duplicate",
    "declined",
    "resolved",
    "unresolved",
    "cannot reproduce",
}
_HTML = re.compile(r"(?is)<(?:p|div|span|html|body)[ >].*</")


def read_past_tickets(path: Path, own_names: Mapping[str, str], date_order: DateOrder | None) -> list[PastTicket]:
    """In date order."""
    rows = read_rows(
        path, with_own_names(COLUMNS, own_names), dict.fromkeys([*_REQUIRED, *own_names]), most=MAX_HISTORY_SIZE
    )
    if (
        said := {str(row.values["response"]).casefold() for row in rows if "response" in row.values}
    ) and said <= _STATES:
        cause = (
            "its column of responses holds states such as Done; name that of staff's answers with --column response="
        )
        raise UnreadableFile(path, f"{cause}NAME")
    dates = read_dates(path, rows, "created_at", date_order)
    tickets: dict[str, PastTicket] = {}

    def read(row: Row) -> PastTicket:
        values = _fields(path, row) | ({"created_at": dates[row.number]} if row.number in dates else {})
        ticket = validated(PastTicket, values, path, row.number)
        first = tickets.setdefault(ticket.id, ticket)
        if first is not ticket and first.model_dump(exclude={"place"}) != ticket.model_dump(exclude={"place"}):
            cause = f"the id {ticket.id!r} is also that of another ticket ({first.place})"
            raise UnreadableFile(path, cause, row.number)
        return ticket

    if not read_each(rows, read):
        raise UnreadableFile(path, "it has no rows")
    return sorted(tickets.values(), key=lambda ticket: ticket.created_at)


def read_questions(path: Path, own_names: Mapping[str, str]) -> list[Question]:
    """In the file's order."""
    columns = {field: COLUMNS[field] for field in _OF_QUESTIONS}
    columns |= {"source_ids": (*COLUMNS["source_ids"], "source"), "channel": ("channel", "via")}
    rows = read_rows(path, with_own_names(columns, own_names), dict.fromkeys(["text", "source_ids", *own_names]))
    if not rows:
        raise UnreadableFile(path, "it has no rows")
    return read_each(rows, lambda row: validated(Question, _fields(path, row), path, row.number))


def holds_questions(path: Path, own_names: Mapping[str, str]) -> bool:
    """Whether it is a table of labelled questions. One with addresses, or with dated responses, is of tickets."""
    if path.suffix.lower() not in TABLES:
        return False
    filled = {
        field
        for row in read_rows(path, with_own_names(COLUMNS, own_names), ["text"], most=MAX_HISTORY_SIZE)
        for field in row.values
    }
    return not ("email" in filled or {"created_at", "response"} <= filled)


def _fields(path: Path, row: Row) -> dict[str, Any]:
    values = dict(row.values)
    for field, value in row.values.items():
        if field not in ("source_ids", "section_ids", "channel") and isinstance(value, list | dict):
            raise UnreadableFile(path, f"its {field} must be one piece of text, not a list or an object", row.number)
        values[field] = _READERS.get(field, str)(value)
        if field in ("text", "response") and _HTML.match(values[field]):
            with parsing(path, "HTML"):
                values[field] = html.to_markdown(html.parse(values[field]), partial(absolute, page_url=None))
    if len(values.get("source_ids", [])) > _MOST_SOURCES:
        raise UnreadableFile(path, f"it names more than {_MOST_SOURCES} sources", row.number)
    # The agent reads a new mail with its subject, so it must learn from one in the same shape.
    if (subject := values.pop("subject", "")) not in values.get("text", ""):
        values["text"] = f"{subject}\n{values.get('text', '')}"
    return {field: value for field, value in values.items() if value != ""} | {"place": f"{path}, row {row.number}"}


def channel_named(cell: object) -> Channel:
    """Web forms and the like are written and answered as mail is. Zendesk nests the name in an object."""
    name = str(cell.get("channel") if isinstance(cell, dict) else cell)
    return next((channel for channel, shape in _CHANNELS.items() if re.search(shape, name, re.I)), "email")


def _source_ids(cell: Any) -> Any:
    """In a table, an empty cell means unknown, so "no source answers it" is written `none` or `[]`."""
    if isinstance(cell, str) and cell.startswith("["):
        with suppress(ValueError, RecursionError):
            cell = json.loads(cell.replace("'", '"'))
    if isinstance(cell, list | dict):
        return cell
    ids = [id_in(one.strip()) for one in re.split(r"[|,;\n]", str(cell)) if one.strip()]
    return [] if str(cell).casefold() == "none" else ids


_READERS: dict[str, Callable[[Any], Any]] = {
    "id": id_in,
    "email": address_in,
    "channel": channel_named,
    "source_ids": _source_ids,
    "section_ids": _source_ids,
}
