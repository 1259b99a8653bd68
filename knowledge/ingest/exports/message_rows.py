"""A table with a row for each message."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from tierone.domain.errors import UnreadableFile
from tierone.domain.learning.loading import DateOrder
from tierone.knowledge.ingest.exports.conversation import Conversation, Said
from tierone.knowledge.ingest.limits import MAX_HISTORY_SIZE
from tierone.knowledge.ingest.rows.records import address_in, id_in
from tierone.knowledge.ingest.rows.tables import Row, read_rows
from tierone.knowledge.ingest.rows.values import read_dates

COLUMNS = {
    "conversation": ("conversation id", "ticket id", "thread id", "case id", "ticket number", "conversation", "ticket"),
    "body": ("message body", "comment body", "body", "message", "comment", "message text", "text", "content"),
    "author": ("message author type", "author type", "sender type", "author role", "sender role", "role", "direction"),
    "date": ("message created at", "comment created at", "sent at", "created at", "timestamp", "created", "date"),
    "kind": ("message type", "part type", "comment type", "type", "visibility"),
    "email": ("message author email", "author email", "sender email", "email", "from"),
    "customer": ("customer email", "requester email", "contact email"),
    "private": ("private", "is private", "internal", "is internal", "is note"),
    "public": ("public", "is public"),
    "subject": ("conversation subject", "ticket subject", "subject"),
    "channel": ("channel",),
}
REQUIRED = ("conversation", "body", "author", "date")

_CUSTOMER = re.compile(r"user|lead|contact|customer|end[-_ ]?user|visitor|requester|client|in(?:bound|coming)")
_STAFF = re.compile(r"admin|agent|staff|teammate|support|out(?:bound|going)")
_PUBLIC = re.compile(
    r"(?:conversation[_ ])?message|(?:public[_ ])?(?:comment|reply)|public|close|e?-?mail|chat|outgoing|"
)
_YES, _NO = ("true", "yes", "1"), ("false", "no", "0")


def read_conversations(path: Path, date_order: DateOrder | None) -> Iterator[tuple[int, Conversation]]:
    """Each with the number of its first row."""
    rows = [row for row in read_rows(path, COLUMNS, REQUIRED, most=MAX_HISTORY_SIZE) if "body" in row.values]
    dates, grouped = read_dates(path, rows, "date", date_order), defaultdict[str, list[Row]](list)
    for row in rows:
        if missing := [COLUMNS[name][0] for name in ("conversation", "date") if name not in row.values]:
            raise UnreadableFile(path, f"it has no {missing[0]}", row.number)
        grouped[id_in(row.values["conversation"])].append(row)
    for key, own in grouped.items():
        own.sort(key=lambda row: dates[row.number])
        people = [row for row in own if _is_public(row) and (_is(_CUSTOMER, row) or _is(_STAFF, row))]
        addresses = (row.values.get("customer") or row.values.get("email") for row in people if _is(_CUSTOMER, row))
        first, email = own[0].values, address_in(next(filter(None, addresses), ""))
        messages = [Said(_is(_STAFF, row), body := str(row.values["body"]), "</" in body) for row in people]
        yield (
            own[0].number,
            Conversation(key, email, dates[own[0].number], first.get("subject"), first.get("channel"), messages),
        )


def _cell(row: Row, name: str) -> str:
    return str(row.values.get(name, "")).lower()


def _is(role: re.Pattern[str], row: Row) -> bool:
    return bool(role.fullmatch(_cell(row, "author"))) and not _cell(row, "email").startswith("operator+")


def _is_public(row: Row) -> bool:
    is_marked = _cell(row, "private") in _YES or _cell(row, "public") in _NO
    return not is_marked and (_is(_CUSTOMER, row) or bool(_PUBLIC.fullmatch(_cell(row, "kind"))))
