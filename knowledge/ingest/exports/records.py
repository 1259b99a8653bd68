"""The tickets in a JSON or XML export, one at a time, so that a long history need not fit in memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import IO, Any

import ijson
from lxml import etree

from tierone.domain.errors import UnreadableFile
from tierone.knowledge.ingest.exports.help_desks import WHAT_TO_EXPORT, Record
from tierone.knowledge.ingest.limits import MAX_FILE_SIZE, MAX_NESTING, TOO_DEEP, read_text, require_file

MAX_EXPORT_SIZE = 2 * 1024**3

_LISTS = ("conversations", "tickets", "results", "_embedded.conversations")
# More than any one ticket has.
_EVENTS = 200_000


def json_records(path: Path) -> Iterator[Record]:
    """From lines, an array, a page of the API, or several pages."""
    try:
        with _opened(path) as file:
            start, prefix = file.tell(), _list_in(file, path)
            file.seek(start)
            for value in ijson.items(file, prefix, multiple_values=True, use_float=True):
                yield from _unwrapped(value)
    except ijson.JSONError as error:
        raise UnreadableFile(path, f"it is not whole JSON ({_fault(error)}); export it again") from None
    except UnicodeError:
        raise UnreadableFile(path, "it is not whole JSON in UTF-8; export it again") from None
    except RecursionError:
        raise UnreadableFile(path, TOO_DEEP) from None


def freshdesk_records(path: Path) -> Iterator[Record]:
    """In the shape of Freshdesk's API. The addresses come from the Users files that stand beside it in the export."""
    people = (one for file in sorted(path.parent.glob("[Uu]sers*.xml")) for one in _elements(file, "user"))
    addresses, found = {one.findtext("id"): one.findtext("email") for one in people}, False
    for ticket in _elements(path, "helpdesk-ticket"):
        record, found = _fields(ticket, "description"), True
        record["id"] = record.get("display_id") or record.get("id")
        record["requester"] = {"email": ticket.findtext("requester/email") or addresses.get(record.get("requester_id"))}
        yield record | {"conversations": [_fields(one, "body") for one in ticket.iterfind(".//helpdesk-note")]}
    if not found:
        wanted = f"of Freshdesk use a Tickets file of its export, and of Zendesk {WHAT_TO_EXPORT['Zendesk']}"
        raise UnreadableFile(path, f"it has no Freshdesk tickets; {wanted}")


def _fault(error: Exception) -> str:
    """The parser's report has the cause on its first line, and the text around it on the second."""
    report = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
    cause, _, rest = report.partition("\n")
    near = " ".join(rest.partition("\n")[0].split())
    return (
        "it is empty or cut off" if "EOF" in cause else f"{cause.rpartition('error: ')[2].rstrip('.')}, near {near!r}"
    )


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    """A small file may have been saved by hand, in any encoding. A large one is as the help desk wrote it."""
    if require_file(path, MAX_EXPORT_SIZE) <= MAX_FILE_SIZE:
        yield BytesIO(read_text(path).replace("\ufeff", "").encode())
        return
    with path.open("rb") as file:
        file.seek(3 if file.read(3) == b"\xef\xbb\xbf" else 0)
        yield file


def _list_in(file: IO[bytes], path: Path) -> str:
    """Gives the place of the tickets in a file that is one long list, and otherwise the top."""
    found, depth = "", 0
    for prefix, event, _ in islice(ijson.parse(file, multiple_values=True), _EVENTS):
        depth += event.startswith("start_") - event.startswith("end_")
        if depth > MAX_NESTING:
            raise UnreadableFile(path, TOO_DEEP)
        if not depth:
            return ""
        if not found and event == "start_array" and prefix in ("", *_LISTS):
            found = f"{prefix}.item".lstrip(".")
    return found


def _unwrapped(value: Any) -> Iterator[Record]:
    """A ticket has an id, and what wraps tickets has none."""
    if isinstance(value, dict) and "id" in value:
        yield value
    elif isinstance(value, dict):
        inner = [value[name] for name in ("_embedded", "ticket", "helpdesk_ticket", *_LISTS) if name in value]
        yield from _unwrapped(inner[0]) if inner else [value]
    elif isinstance(value, list):
        yield from (record for one in value for record in _unwrapped(one))


def _elements(path: Path, tag: str) -> Iterator[Any]:
    require_file(path, MAX_EXPORT_SIZE)
    try:
        for _, element in etree.iterparse(str(path), tag=tag, resolve_entities=False):
            yield element
            element.clear()
    except etree.XMLSyntaxError as error:
        raise UnreadableFile(path, f"it is not whole XML (line {error.lineno}); it may be damaged or cut off") from None


def _fields(element: Any, body: str) -> Record:
    flags = {"true": True, "false": False}
    fields = {str(one.tag).replace("-", "_"): (one.text or "").strip() or None for one in element if not len(one)}
    return {name: flags.get(text or "", text) for name, text in fields.items()} | {
        body: fields.get(f"{body}_html") or fields.get(body)
    }
