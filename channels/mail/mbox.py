"""Past tickets from a mailbox's export: each question, with staff's answer to it."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import groupby, pairwise
from pathlib import Path

from tierone.channels.mail.parsing.letters import date_in, read_letter
from tierone.domain.errors import UnreadableFile
from tierone.domain.fields import MAX_TEXT_LENGTH
from tierone.domain.learning.loading import PastTicket
from tierone.domain.progress import report_progress
from tierone.domain.records.mail import MAX_MAIL_BYTES, Letter, bare_subject
from tierone.domain.settings.mail_settings import ChannelSettings

# Not every program escapes a body's line that starts with "From ", so the time must be there too.
_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From \S* +((?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b.{4,20}\d:\d\d.{0,30}?)\s*")
_ESCAPED = re.compile(rb"^>(>*From )")
_NEVER = datetime.max.replace(tzinfo=UTC)

log = logging.getLogger(__name__)


def is_mbox(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            first = file.read(1024).lstrip().partition(b"\n")[0]
    except OSError as error:
        raise UnreadableFile(path, f"it cannot be read ({error.strerror})") from error
    return bool(_SEPARATOR.fullmatch(first)) or path.suffix.lower() in (".mbox", ".mbx")


def read_mbox(path: Path) -> list[PastTicket]:
    """In date order."""
    letters = sorted({one.digest: one for one in _letters(path)}.values(), key=lambda one: one.dated or _NEVER)
    if not letters:
        raise UnreadableFile(path, 'it holds no mail from a person; in an mbox, a line "From SENDER DATE" starts each')
    threads = _threads(letters)
    staff = _staff(threads)
    tickets = [ticket for thread in threads for ticket in _pairs(thread, staff, path)]
    if not tickets:
        raise UnreadableFile(path, f"none of its {len(letters)} mails answers another; export the sent mail with it")
    return sorted(tickets, key=lambda ticket: ticket.created_at)


def _letters(path: Path) -> Iterator[Letter]:
    """Those that people wrote. A shared mailbox that is a mailing list marks all of its mail as a list's."""
    settings, now = ChannelSettings(), datetime.now(UTC)
    for number, (stamp, raw, size) in enumerate(_mails(path), 1):
        letter = read_letter(raw, settings, size)
        dated = next((one for one in (letter.dated, date_in(stamp)) if one and one <= now), None)
        if not dated or (letter.hold and letter.hold.kind in ("unreadable", "refused")):
            cause = letter.hold.reason if letter.hold else "It has no date in the past."
            log.warning("Warning: %s, mail %d is left out. %s", path, number, cause)
        elif letter.sender and (not letter.hold or letter.hold.kind == "list"):
            yield replace(letter, dated=dated, text="", words=letter.words[:MAX_TEXT_LENGTH], mentions=[])
        report_progress("Reading mail", number, 0)


def _mails(path: Path) -> Iterator[tuple[str, bytes, int]]:
    """Each with the time on its separator, and its size."""
    stamp, kept, size = None, bytearray(), 0
    with path.open("rb") as file:
        for line in file:
            if found := _SEPARATOR.fullmatch(line):
                if stamp:
                    yield stamp, bytes(kept), size
                stamp, kept, size = found[1].decode("latin-1"), bytearray(), 0
            elif (size := size + len(line)) <= MAX_MAIL_BYTES:
                kept += _ESCAPED.sub(rb"\1", line)
    if stamp:
        yield stamp, bytes(kept), size


def _threads(letters: Sequence[Letter]) -> list[list[Letter]]:
    """By their ids or, for a reply that names none, by its subject and the two who write."""
    threads: dict[str, list[Letter]] = defaultdict(list)
    root_of: dict[object, str] = {}
    # Whatever the writers' clocks say, a reply follows the mails that it names.
    for letter in sorted(letters, key=lambda one: bool(one.references)):
        subject = bare_subject(letter.subject)
        pairs = [(subject, frozenset([letter.sender, to])) for to in letter.recipients]
        leads = [*letter.references[::-1], *(pairs if subject != letter.subject else [])]
        root = next((root_of[lead] for lead in leads if lead in root_of), letter.digest)
        root_of |= dict.fromkeys([*pairs, *letter.references, letter.header_id or letter.digest], root)
        threads[root].append(letter)
    return [[first, *sorted(rest, key=lambda one: one.dated or _NEVER)] for first, *rest in threads.values()]


def _staff(threads: Sequence[Sequence[Letter]]) -> set[str | None]:
    """The mailbox is the address on most threads. Staff are it, and those of its domain who never ask it anything."""
    counts: Counter[str | None] = Counter()
    for thread in threads:
        counts.update([*dict.fromkeys(name for one in thread for name in (*one.recipients, one.sender))])
    mailbox = counts.most_common(1)[0][0] or ""
    askers = {thread[0].sender for thread in threads if mailbox in thread[0].recipients and not thread[0].references}
    domain = f"@{mailbox.rpartition('@')[2]}"
    return {mailbox, *(name for name in counts if name and name.endswith(domain) and name not in askers)}


def _pairs(thread: Sequence[Letter], staff: set[str | None], path: Path) -> Iterator[PastTicket]:
    """A thread's first question, and any later one that has a question mark: the rest are thanks and details."""
    asker = next((one.sender for one in thread if one.sender not in staff), None)
    spoken = [one for one in thread if (one.sender == asker or one.sender in staff) and (one.words or one is thread[0])]
    runs = [list(run) for _, run in groupby(spoken, key=lambda one: one.sender in staff)]
    for number, (asked, answered) in enumerate(pairwise(runs)):
        first, text = asked[0], "\n\n".join(one.words for one in asked).strip()
        subject = "" if number or bare_subject(first.subject) in text else bare_subject(first.subject)
        if first.sender == asker and (text or subject) and (not number or "?" in text):
            yield PastTicket(
                id=first.header_id or first.digest,
                email=asker,
                text=f"{subject}\n{text}".strip()[:MAX_TEXT_LENGTH],
                response="\n\n".join(one.words for one in answered)[:MAX_TEXT_LENGTH],
                created_at=first.dated,
                place=f"{path}, the mail of {first.dated:%Y-%m-%d %H:%M}",
            )
