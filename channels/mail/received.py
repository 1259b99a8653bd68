"""Mail that has come in: each becomes a customer's message, or is held for staff."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from tierone.channels.mail.parsing.forwards import is_cover_note, is_forward
from tierone.desk.desk import Desk
from tierone.desk.runtime.turns import Receipt
from tierone.domain.conversation.inquiry import Inquiry, Reply
from tierone.domain.conversation.questions import asks
from tierone.domain.errors import Refused
from tierone.domain.fields import MAX_TEXT_LENGTH
from tierone.domain.pagination import PAGE_SIZE, Page
from tierone.domain.records.customers import new_id
from tierone.domain.records.mail import (
    Cursor,
    HoldKind,
    IssueMail,
    KeptMail,
    Letter,
    MailReply,
    MailState,
    bare_subject,
    question_of,
)
from tierone.stores.conversations import issues, messages, turns
from tierone.stores.delivery import undelivered
from tierone.stores.mail import mail_states, mails
from tierone.stores.mail.mail_tables import MailRow, OriginalRow
from tierone.stores.mail.mailboxes import save_cursor
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import TurnRow

_COVER_NOTE = 300
_CAPPED = {"reply_cap": "This sender has had the most automatic replies that one day allows, and may be a robot."}


class Mail:
    def __init__(self, desk: Desk) -> None:
        self._db, self._settings, self._turns = desk.engine.db, desk.settings, desk.turns
        self._classifier = desk.engine.classifier

    def receive(
        self, letter: Letter, raw: bytes, cursor: Cursor | None = None, arrived_at: datetime | None = None
    ) -> MailReply:
        """The mail is kept, and the cursor moved past it, in one transaction and before its turn runs."""
        points_away = self._points_away(letter)
        with self._db.write() as session:
            if not mails.mark(session, letter.digest):
                row = mails.by_digest(session, letter.digest)
            elif letter.hold and not _goes_on_own_thread(session, letter):
                row = _hold(session, letter, raw)
            else:
                row = mails.add(session, letter, raw)
                at = min(arrived_at or session.now, session.now)
                self._accept(session, row, letter, at, capped=True, points_away=points_away)
            if cursor:
                save_cursor(session, cursor)
            receipt = _receipt(session, row)
        return self._finish(receipt, letter, row)

    def release(self, mail_id: str, letter: Letter) -> MailReply:
        """Staff say that a held mail is a person's. `letter` is its original, read again."""
        with self._db.write() as session:
            row = mails.get(session, mail_id, lock=True)
            if row.held:
                if not letter.sender:
                    raise Refused("This mail has no address to answer. Download the original to read it.")
                mails.unhold(session, row)
                self._accept(session, row, letter, session.now, capped=False)
            receipt = _receipt(session, row)
        return self._finish(receipt, letter, row)

    def held(self, kind: HoldKind | None = None, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[KeptMail]:
        """The newest first."""
        with self._db.read() as session:
            return mails.held(session, kind, cursor, limit)

    def original(self, mail_id: str) -> tuple[KeptMail, bytes]:
        with self._db.snapshot() as session:
            return mails.kept_of(mails.get(session, mail_id)), session.get_one(OriginalRow, mail_id).raw

    def of_issue(self, issue_id: str) -> IssueMail:
        with self._db.read() as session:
            issues.get(session, issue_id)
            return IssueMail(
                received=map(mails.kept_of, mails.of_issue(session, issue_id, held=False)),
                held=map(mails.kept_of, mails.of_issue(session, issue_id, held=True)),
                undelivered=undelivered.of_issue(session, issue_id),
                states=mail_states.of_messages(session, messages.ids_on(session, issue_id)),
                related=mails.related(session, issue_id),
            )

    def states(self, message_ids: Sequence[str]) -> dict[str, MailState]:
        with self._db.read() as session:
            return mail_states.of_messages(session, message_ids)

    def _points_away(self, letter: Letter) -> bool:
        """Whether its own words are a mere "FYI" or "see attached". Its subject is then no question to answer."""
        subject = bare_subject(letter.subject)
        if letter.hold or not (letter.has_unread and letter.words) or len(letter.words) > _COVER_NOTE:
            return False
        is_passed_on = bool(letter.attachments) or is_forward(letter)
        if not is_passed_on or (asks(subject) and subject == letter.subject):
            return False
        intent = self._classifier.read(letter.words).intent
        return (is_cover_note(letter.words) or intent.says("vague")) and (
            is_forward(letter) or not intent.says("thanks")
        )

    def _accept(
        self,
        session: Transaction,
        row: MailRow,
        letter: Letter,
        at: datetime,
        *,
        capped: bool,
        points_away: bool = False,
    ) -> None:
        """Anyone can write an unverified address, so only a thread's ids continue such a conversation."""
        sender, verified = letter.sender or "", letter.verified
        thread = mails.thread_of(session, sender, verified, letter.references)
        text, why = question_of(letter)
        if points_away and not (why or thread.issue_id):
            text, why = letter.text, "What they need is in an attachment or in forwarded text."
        if capped and letter.hold:
            why = why or letter.hold.reason
        why = why or ("Staff released it from the held mail." if row.message_id else None)
        for_staff = {"cannot_handle": why} if why else {}
        replies = mails.replies_since(session, sender, verified, session.now - timedelta(days=1))
        if capped and replies >= self._settings.mail_replies_per_day:
            for_staff |= _CAPPED
        inquiry = Inquiry(
            email=sender,
            text=text[:MAX_TEXT_LENGTH],
            verified=verified,
            channel="email",
            subject=bare_subject(letter.subject) or None,
            conversation_id=None if verified else thread.conversation_id or new_id(),
            sent_at=at,
        )
        # No model reads a text that is over the limit, so staff can have it whole.
        turn = turns.accept(
            session,
            inquiry.model_copy(update={"text": text}),
            thread_issue_id=thread.issue_id,
            for_staff=for_staff or None,
            has_unread=letter.has_unread and not thread.issue_id,
            sender_name=letter.sender_name,
        )
        row.message_id, row.conversation_id = turn.message_id, inquiry.conversation_id
        row.sender, row.verified = sender, verified

    def _finish(self, receipt: Receipt | None, letter: Letter, row: MailRow | None) -> MailReply:
        reply = self._turns.finish(receipt) if receipt else Reply(type="ignored")
        text = letter.words or (question_of(letter)[0] if receipt else "")
        return MailReply(**dict(reply), text=text, mail_id=row.id if row else None)


def _goes_on_own_thread(session: Transaction, letter: Letter) -> bool:
    """A customer who answers a colleague, with support in copy, still writes about their issue."""
    is_copied = bool(letter.hold and letter.hold.kind == "copied")
    return is_copied and bool(
        mails.thread_of(session, letter.sender or "", letter.verified, letter.references).issue_id
    )


def _hold(session: Transaction, letter: Letter, raw: bytes) -> MailRow | None:
    """A robot's answer to a reply that has been erased quotes the customer, and so is not kept."""
    assert letter.hold
    about_id = next((one for one in letter.answers if messages.find(session, one)), None)
    if not about_id and letter.hold.kind in ("bounce", "automatic") and mails.any_marked(session, letter.answers):
        return None
    row = mails.add(session, letter, raw)
    mails.hold(session, row, letter.hold, letter.mentions)
    row.about_id = about_id
    if about_id and letter.hold.kind == "bounce":
        mail_states.call_staff_back(session, about_id, letter.hold.reason)
    return row


def _receipt(session: Transaction, row: MailRow | None) -> Receipt | None:
    if not (row and row.message_id):
        return None
    return Receipt(row.message_id, session.get_one(TurnRow, row.message_id).customer_id, row.conversation_id)
