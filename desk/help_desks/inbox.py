"""A help desk's events: each is stored first, and then takes effect once."""

import logging
from collections.abc import Iterable
from contextlib import suppress

from tierone.desk.help_desks.staff import HelpDeskStaff
from tierone.desk.runtime.engine import Engine
from tierone.desk.runtime.turns import Receipt, Turns
from tierone.desk.staff.issues import Issues
from tierone.domain.conversation.inquiry import Inquiry
from tierone.domain.errors import NotFound, Overtaken, Unavailable
from tierone.domain.fields import MAX_TEXT_LENGTH
from tierone.domain.records.help_desks import ThreadEvent, ThreadMessage, ThreadStatus, help_desk_of
from tierone.stores.conversations import customers, messages, turns
from tierone.stores.help_desks import connections, events, threads
from tierone.stores.help_desks.thread_tables import ThreadRow
from tierone.stores.sql.database import Transaction

log = logging.getLogger(__name__)


class ThreadInbox:
    def __init__(self, engine: Engine, turns: Turns, issues: Issues, staff: HelpDeskStaff) -> None:
        self._engine, self._db, self._turns, self._issues, self._staff = engine, engine.db, turns, issues, staff

    def store(self, happened: Iterable[ThreadEvent], *, pushed: bool = False) -> None:
        with self._db.write() as session:
            for event in happened:
                events.add(session, event)
                if pushed:
                    connections.ensure(session, help_desk_of(event.thread_id)).heard_at = session.now

    def work(self, thread_id: str) -> None:
        """The turns run outside the thread's lock, so that staff can step in while one does."""
        for receipt in self.apply(thread_id):
            with suppress(NotFound):
                self._turns.finish(receipt)

    def work_all(self) -> None:
        with self._db.read() as session:
            waiting = events.threads_waiting(session)
        for thread_id in waiting:
            self.work(thread_id)

    def apply(self, thread_id: str) -> list[Receipt]:
        """Gives the customer's messages that are now to be answered. A job runs any that the caller does not."""
        with self._engine.storage.locks.hold(f"thread:{thread_id}"):
            with self._db.read() as session:
                waiting = events.waiting(session, thread_id)
            return [receipt for seq, event in waiting if (receipt := self._apply_or_call_staff(seq, event))]

    def _apply_or_call_staff(self, seq: int, event: ThreadEvent) -> Receipt | None:
        try:
            return self._apply(seq, event)
        except (Unavailable, Overtaken):
            raise
        except Exception:
            log.exception("help desk event failed", extra={"thread_id": event.thread_id})
            with self._db.write() as session:
                events.settle(session, seq)
                threads.call_staff(session, event.thread_id)
            return None

    def _apply(self, seq: int, event: ThreadEvent) -> Receipt | None:
        message, receipt = event.message, None
        is_staffs = bool(message and message.by == "staff")
        named = self._staff.named_in(event) if is_staffs or event.status == "closed" else {}
        if event.feedback:
            self._rate(event)
        with self._db.write() as session:
            if latest := threads.latest_message(session, event.thread_id):
                customers.lock(session, latest.customer_id)
            if not events.settle(session, seq):
                return None
            thread = threads.get(session, event.thread_id)
            is_late = event.as_of is not None and event.as_of < thread.as_of
            is_over = thread.status == "closed" and (is_late or event.status == "closed")
            thread.seen_up_to = max(thread.seen_up_to, event.own_post or 0)
            if not is_late:
                thread.as_of = event.as_of or thread.as_of
                reopens = message and thread.status == "closed"
                if (status := event.status or ("agent" if reopens else None)) and status != "closed":
                    self._change_status(session, thread, status)
            if message and is_staffs:
                self._staff.wrote(session, thread, message, named, afterwards=is_over)
            elif message:
                receipt = self._accept(session, thread, message, afterwards=is_over)
            if event.status == "closed" and not is_late and thread.status != "closed":
                self._staff.closed(session, thread, named)
                thread.status, thread.silent, thread.taken, thread.wants_note = "closed", False, False, True
        return receipt

    def _change_status(self, session: Transaction, thread: ThreadRow, status: ThreadStatus) -> None:
        if status != "agent":
            # A thread that Tierone opened itself, before there was anything to say of it, still gets its note.
            thread.wants_note = thread.wants_note and (thread.silent or status == "assigned")
            thread.silent = thread.taken = True
        elif thread.status == "staff":
            self._staff.handed_back(session, thread)
            thread.silent, thread.taken, thread.wants_note = False, False, True
        thread.status = status

    def _accept(
        self, session: Transaction, thread: ThreadRow, message: ThreadMessage, *, afterwards: bool
    ) -> Receipt | None:
        """A message that arrives `afterwards`, when staff have closed its thread, is kept and not answered."""
        latest = threads.latest_message(session, thread.id, on_an_issue=True)
        text = message.text.strip() or message.subject or "(An attachment)"
        if afterwards:
            if latest:
                owner, issue_id = latest.customer_id, latest.issue_id
                messages.add(session, owner, "customer", text, message.channel, issue_id=issue_id, thread_id=thread.id)
            return None
        for_staff = self._reasons_for_staff(session, thread, message)
        if message.is_automatic or "reply_cap" in for_staff or not message.can_reply:
            thread.silent = True
        # A contact may have no address at all, and staff can have a text whole that is too long for a model.
        inquiry = Inquiry.model_construct(
            email=message.email,
            text=text,
            verified=message.verified,
            channel=message.channel,
            subject=message.subject[:1_000] if message.subject else None,
            conversation_id=None if message.verified else thread.conversation_id,
            sent_at=min(message.sent_at or session.now, session.now),
        )
        turn = turns.accept(
            session,
            inquiry,
            thread_issue_id=latest.issue_id if latest and message.channel == "email" else None,
            for_staff=for_staff or None,
            has_unread=message.has_attachment,
            sender_name=message.name[:200] if message.name else None,
        )
        turn.message.thread_id = thread.id
        if not (writer := customers.lock(session, turn.customer_id)).verified:
            writer.email = message.email or writer.email
            writer.mail_name = writer.mail_name or (None if writer.email else "No address")
        return Receipt.of(turn, inquiry)

    def _reasons_for_staff(self, session: Transaction, thread: ThreadRow, message: ThreadMessage) -> dict[str, str]:
        causes = {
            "The help desk marks it as automatic mail.": message.is_automatic,
            "The help desk takes no reply on this channel at present.": not message.can_reply,
            "They sent an attachment, which the agent cannot read.": message.has_attachment,
            f"It is longer than {MAX_TEXT_LENGTH:,} characters.": len(message.text) > MAX_TEXT_LENGTH,
        }
        why = " ".join(cause for cause, applies in causes.items() if applies)
        most = self._engine.settings.mail_replies_per_day
        is_capped = message.channel == "email" and threads.replies_today(session, thread.id) >= most
        capped = {"reply_cap": "This thread has had the most automatic replies that one day allows."}
        return ({"cannot_handle": why} if why else {}) | (capped if is_capped else {})

    def _rate(self, event: ThreadEvent) -> None:
        """The same rating twice has one effect, so this needs no transaction with its event."""
        with self._db.read() as session:
            latest = threads.latest_message(session, event.thread_id, on_an_issue=True)
        if latest and latest.issue_id and event.feedback:
            with suppress(NotFound):
                self._issues.feedback(latest.issue_id, event.feedback)
