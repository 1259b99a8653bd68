"""Working a mailbox over IMAP. It is opened read-only: nothing is deleted, moved or marked as read."""

import logging
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from tierone.channels.mail.parsing.letters import read_letter, with_mentions
from tierone.channels.mail.received import Mail
from tierone.channels.mail.sign_in import TIMEOUT, SignIn, cause_of
from tierone.desk.desk import Desk
from tierone.domain.errors import NotFound, Unavailable
from tierone.domain.records.customers import new_id
from tierone.domain.records.mail import HEAD_BYTES, MAX_MAIL_BYTES, Cursor, Hold, Letter, MailboxState
from tierone.domain.settings.mail_settings import MailServer
from tierone.domain.settings.settings import Settings
from tierone.stores.mail.mailboxes import Mailboxes

# A backlog is worked in rounds, so that the process can stop between two.
_ROUND_SECONDS, _BATCH, _MOST_FETCHES = 8, 200, 5
_CLOCK_SKEW = timedelta(hours=1)
_OLD = Hold("old", "It arrived before the mailbox was connected, and has been moved into the folder since.")
_FAILED = Hold("unreadable", "Tierone failed on it.")

log = logging.getLogger(__name__)


def mailbox_name(settings: Settings) -> str:
    server = MailServer.at(settings.imap_url or "")
    return f"{(settings.mail_user or settings.mail_address or '').casefold()} on {server.host}, {server.folder}"


def mailbox_state(desk: Desk) -> MailboxState | None:
    return Mailboxes(desk.engine.db).state(mailbox_name(desk.settings)) if desk.settings.imap_url else None


@contextmanager
def opened(settings: Settings, sign_in: SignIn) -> Iterator[tuple[IMAPClient, dict[bytes, Any]]]:
    """The connection, and what the server says of the folder."""
    server = MailServer.at(settings.imap_url or "")
    try:
        is_tls = server.security == "tls"
        client = IMAPClient(server.host, server.port, ssl=is_tls, ssl_context=sign_in.tls, timeout=TIMEOUT)
        try:
            client.normalise_times = False
            if not is_tls:
                client.starttls(sign_in.tls)
            if sign_in.uses_oauth:
                client.oauth2_login(sign_in.user, sign_in.token())
            elif (password := sign_in.password or "").isascii():
                client.login(sign_in.user, password)
            else:
                client.plain_login(sign_in.user, password)
            yield client, client.select_folder(server.folder, readonly=True)
            client.logout()
        finally:
            with suppress(OSError):
                client.shutdown()
    except LoginError as error:
        sign_in.forget()
        raise Unavailable(f"{server.host} refused the sign-in of {sign_in.user}.") from error
    except (OSError, UnicodeError, IMAPClientError) as error:
        raise Unavailable(f"The mailbox on {server.host} cannot be read ({cause_of(error)}).") from error


class Mailbox:
    def __init__(self, desk: Desk, sign_in: SignIn) -> None:
        self._desk, self._sign_in, self._name = desk, sign_in, mailbox_name(desk.settings)
        self._mail, self._boxes = Mail(desk), Mailboxes(desk.engine.db)
        self._next_look, self._failed_fetches = 0.0, Counter[int]()

    def work(self) -> None:
        """For a job that runs every second: it looks when a look is due, or at once while there is a backlog."""
        if time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + self._desk.settings.imap_poll_seconds
            if self.fetch():
                self._next_look = 0.0

    def fetch(self) -> bool:
        """One round. Says whether more mail is waiting."""
        try:
            with self._desk.engine.storage.locks.hold("mailbox"), opened(self._desk.settings, self._sign_in) as both:
                more = self._round(*both)
        except Unavailable as error:
            self._boxes.checked(self._name, str(error))
            raise
        self._boxes.checked(self._name, None)
        return more

    def _round(self, client: IMAPClient, folder: dict[bytes, Any]) -> bool:
        cursor, deadline = self._cursor(client, folder), time.monotonic() + _ROUND_SECONDS
        # A range that ends in `*` holds the last mail, even if its number is lower.
        waiting = sorted(uid for uid in client.search(["UID", f"{cursor.uid + 1}:*"]) if uid > cursor.uid)
        for start in range(0, len(waiting), _BATCH):
            batch = waiting[start : start + _BATCH]
            facts = client.fetch(batch, ["INTERNALDATE", "RFC822.SIZE"])
            for uid in batch:
                if time.monotonic() > deadline:
                    self._boxes.move(cursor)
                    return True
                cursor = replace(cursor, uid=uid)
                if uid in facts:
                    arrived_at = facts[uid].get(b"INTERNALDATE") or self._desk.clock()
                    self._take(client, cursor, arrived_at.astimezone(UTC), facts[uid].get(b"RFC822.SIZE", 0))
        if waiting:
            self._boxes.move(cursor)
        return False

    def _cursor(self, client: IMAPClient, folder: dict[bytes, Any]) -> Cursor:
        """A new mailbox starts from now. One that its server has renumbered is gone through again."""
        validity, known = folder[b"UIDVALIDITY"], self._boxes.cursor(self._name)
        if known and known.validity == validity:
            return known
        last = folder[b"UIDNEXT"] - 1 if b"UIDNEXT" in folder else max(client.search(["ALL"]), default=0)
        if known:
            cursor = replace(known, validity=validity, uid=0, renumbered_to=last)
        else:
            cursor = Cursor(self._name, validity, last, self._desk.clock().replace(microsecond=0))
        self._boxes.move(cursor)
        return cursor

    def _take(self, client: IMAPClient, cursor: Cursor, arrived_at: datetime, size: int) -> None:
        is_renumbered = cursor.uid <= cursor.renumbered_to
        if (is_renumbered and arrived_at < cursor.connected_at) or not (read := self._read(client, cursor.uid, size)):
            return
        letter, raw = read
        # A move to another server can give all mail that day as its time of arrival.
        if is_renumbered and letter.dated and letter.dated < cursor.connected_at:
            return
        if not letter.hold and arrived_at < cursor.connected_at - _CLOCK_SKEW:
            letter = with_mentions(replace(letter, hold=_OLD), raw)
        try:
            self._mail.receive(letter, raw, cursor, arrived_at)
        except NotFound:
            log.info("customer erased while their mail was being answered")
        except Unavailable:
            raise
        except Exception:
            # Whatever is wrong with this mail, those behind it must be handled.
            log.exception("mail failed", extra={"uid": cursor.uid})
            failed = Letter(digest=letter.digest, sender=letter.sender, hold=_FAILED)
            self._mail.receive(with_mentions(failed, raw), raw, cursor)

    def _read(self, client: IMAPClient, uid: int, size: int) -> tuple[Letter, bytes] | None:
        """Nothing if the mail has left the folder meanwhile."""
        is_large = size > MAX_MAIL_BYTES
        try:
            found = client.fetch([uid], [f"BODY.PEEK[]<0.{HEAD_BYTES}>" if is_large else "BODY.PEEK[]"])
        except IMAPClientError as error:
            self._failed_fetches[uid] += not isinstance(error, IMAPClientAbortError)
            if self._failed_fetches[uid] < _MOST_FETCHES:
                raise
            found = {uid: {}}
        if uid not in found:
            return None
        if raw := found[uid].get(b"BODY[]<0>" if is_large else b"BODY[]"):
            return read_letter(raw, self._desk.settings, size if is_large else 0), raw
        hold = Hold("unreadable", f"The server would not hand it over. Look in the mailbox for the UID {uid}.")
        return Letter(digest=new_id(), sender=None, hold=hold), b""
