"""Telling an export by its shape, and reading its tickets."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from pydantic import ValidationError

from tierone.domain.errors import UnreadableFile
from tierone.domain.fields import explain
from tierone.domain.learning.loading import DateOrder, PastTicket
from tierone.knowledge.ingest.exports import message_rows
from tierone.knowledge.ingest.exports.conversation import Conversation, NoMessages
from tierone.knowledge.ingest.exports.help_desks import Reader, Record, freshdesk, lacking, reader_for
from tierone.knowledge.ingest.exports.records import freshdesk_records, json_records
from tierone.knowledge.ingest.limits import MAX_HISTORY_SIZE, OverLimit
from tierone.knowledge.ingest.rows import past_tickets
from tierone.knowledge.ingest.rows.tables import DELIMITED, JSON_LINES, WORKBOOKS, header_of, key_of

Found = Iterator[tuple[str, Conversation | None]]
"""Each conversation with its place in the file. Spam is nothing."""

# Columns that only one help desk's report has.
_REPORTS = {
    "Zendesk": {"requesterdomain", "requesterexternalid", "requesterid", "submitter", "satisfactionscore", "solvedat"},
    "Freshdesk": {"duebytime", "agentinteractions", "customerinteractions", "contactid", "surveyresults"},
    "Intercom": {"conversationstate", "conversationcreatedat", "conversationurl", "teamcurrentlyassigned"},
    "Help Scout": {"mailbox", "repliessent", "closedby", "ratingcomments", "firstresponsetimeseconds"},
}


def is_export(path: Path) -> bool:
    """As opposed to a table with a row for each ticket. A report with no messages is refused."""
    return _conversations(path, None) is not None


def read_export(path: Path, date_order: DateOrder | None, tell: Callable[[str], object]) -> list[PastTicket]:
    """In date order. Of a ticket that is in it twice, the later copy counts."""
    tickets, passed_over = dict[str, PastTicket](), 0
    for place, conversation in _conversations(path, date_order) or ():
        try:
            ticket = conversation and conversation.as_ticket(f"{path}, {place}")
        except OverLimit as cause:
            # Nobody can mend what a customer once sent, so it must not stop the import.
            tell(f"Passed over {path}, {place}, for one of its messages: {cause}.")
            continue
        except ValidationError as error:
            raise UnreadableFile(f"{path}, {place}", explain(error)) from None
        except (TypeError, AttributeError, ValueError):
            raise UnreadableFile(f"{path}, {place}", "one of its messages is not text") from None
        tickets |= {ticket.id: ticket} if ticket else {}
        passed_over += not ticket
    if not tickets:
        raise UnreadableFile(path, "it has no message from a customer; export the tickets with their messages")
    if passed_over:
        tell(f"Passed over {passed_over:,} that are spam or have no message from a customer.")
    return sorted(tickets.values(), key=lambda ticket: ticket.created_at)


def _conversations(path: Path, date_order: DateOrder | None) -> Found | None:
    kind = path.suffix.lower()
    if kind == ".xml":
        return _each(path, freshdesk_records(path), freshdesk)
    if kind == ".zip":
        raise UnreadableFile(path, "it is a zip; unpack it, and import each file of tickets in it")
    if kind in DELIMITED | WORKBOOKS:
        return _from_table(path, date_order)
    if kind not in {*JSON_LINES, ".json"}:
        return None
    try:
        first = next(records := json_records(path), {})
    except UnreadableFile:
        if kind == ".json":
            raise
        return None
    if reader := reader_for(first):
        is_flat = kind != ".json" and not {key_of(name) for name in first}.isdisjoint(_answer_columns())
        return None if is_flat else _each(path, chain([first], records), reader)
    if kind == ".json":
        cause = "it is no export of Zendesk, Freshdesk, Intercom or Help Scout; save other tickets as JSON Lines or CSV"
        raise UnreadableFile(path, cause)
    return None


def _from_table(path: Path, date_order: DateOrder | None) -> Found | None:
    header, has_messages = header_of(path, message_rows.COLUMNS, message_rows.REQUIRED, most=MAX_HISTORY_SIZE)
    names = set(map(key_of, header))
    if not names.isdisjoint(_answer_columns()):
        return None
    if has_messages:
        return ((f"row {number}", one) for number, one in message_rows.read_conversations(path, date_order))
    if {"issuekey", "comment"} <= names:
        raise UnreadableFile(
            path,
            "it is an export of Jira, whose comments do not say which are internal notes; "
            "put staff's public answer in a column named response",
        )
    for help_desk, own in _REPORTS.items():
        if len(own & names) > 1:
            raise UnreadableFile(path, str(lacking(help_desk)))
    return None


def _answer_columns() -> set[str]:
    return {key_of(name) for name in past_tickets.COLUMNS["response"]} - {"resolution"}


def _each(path: Path, records: Iterator[Record], reader: Reader) -> Found:
    for number, record in enumerate(records, 1):
        try:
            yield f"ticket {number}", reader(record)
        except NoMessages as cause:
            raise UnreadableFile(path, str(cause)) from None
        except KeyError as error:
            raise UnreadableFile(f"{path}, ticket {number}", f"it has no {error.args[0]}") from None
        except (TypeError, AttributeError):
            raise UnreadableFile(f"{path}, ticket {number}", "it is not shaped like the first ticket") from None
