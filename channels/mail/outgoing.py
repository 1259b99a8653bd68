"""Which replies go by mail, to whom, and in which thread."""

from datetime import datetime, timedelta

from tierone.desk.desk import Desk
from tierone.desk.runtime.deliveries import NotYet
from tierone.domain.errors import NotFound
from tierone.domain.records.mail import Outgoing, bare_subject, own_header_id
from tierone.domain.text import clip
from tierone.stores.conversations import customers, messages
from tierone.stores.mail import mail_states, mails
from tierone.stores.mail.mail_tables import MailRow, PresenceRow, SentRow
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import CustomerRow, IssueRow, MessageRow

_GONE_AFTER = timedelta(minutes=2)
_SUBJECT_LENGTH = 70


class MailOut:
    def __init__(self, desk: Desk) -> None:
        self._db, self._settings = desk.engine.db, desk.settings

    def prepare(self, message_id: str) -> Outgoing | None:
        """Nothing for a reply that arrives in another way. Raises `NotYet` while the chat may still show it.

        It also waits for an earlier mail to the same customer.
        """
        with self._db.read() as session:
            if not (reply := messages.find(session, message_id)):
                raise NotFound("This reply has been erased.")
            asked, sent = mails.answered_by(session, reply), session.get(SentRow, message_id)
            if not (to := sent.recipient if sent else _recipient(session, reply, asked)):
                return None
            if until := mail_states.earlier_try(session, reply):
                raise NotYet(max(until, session.now + timedelta(seconds=1)))
            issue = session.get(IssueRow, reply.issue_id) if reply.issue_id else None
            subject, references = _thread(session, reply, asked, issue.question if issue else "")
        if not sent:
            # Before the first try, so that a resend has the same Message-ID, and an answer finds its thread.
            header_id = own_header_id(message_id, _ascii_domain(self._settings.mail_address or ""))
            conversation_id = asked.conversation_id if asked else None
            sent = SentRow(message_id=message_id, header_id=header_id, recipient=to, conversation_id=conversation_id)
            with self._db.write() as session:
                customers.lock(session, reply.customer_id)
                mails.mark(session, message_id)
                session.add(sent)
        return Outgoing(to, subject, reply.text, sent.header_id, references, reply.role == "agent", reply.sent_at)

    def refused(self, message_id: str, words: str) -> None:
        with self._db.write() as session:
            if sent := session.get(SentRow, message_id):
                sent.refusal = words
                mail_states.call_staff_back(session, message_id, words)


def _recipient(session: Transaction, reply: MessageRow, asked: MailRow | None) -> str | None:
    """The agent's answer to anything but a mail went back to whoever passed the question in."""
    if reply.thread_id:
        return None
    if asked and reply.channel == "email":
        return asked.sender
    customer = session.get_one(CustomerRow, reply.customer_id)
    if mails.is_of_a_turn(session, reply) or not customer.verified:
        return None
    presence = session.get(PresenceRow, customer.id) if reply.channel == "chat" else None
    if presence and not session.is_ahead(presence.seen_at) and _has_read(presence.seen_at, reply.sent_at, session.now):
        return None
    return asked.sender if asked else customer.email


def _has_read(seen_at: datetime, written_at: datetime, now: datetime) -> bool:
    if seen_at <= written_at and now < seen_at + _GONE_AFTER:
        raise NotYet(seen_at + _GONE_AFTER)
    return seen_at > written_at


def _thread(session: Transaction, reply: MessageRow, asked: MailRow | None, question: str) -> tuple[str, list[str]]:
    """The subject, and the ids of the mails before this one."""
    subject = bare_subject(asked.subject) if asked else ""
    subject = f"Re: {subject or clip(question, _SUBJECT_LENGTH)}".strip()
    if asked:
        return subject, [*asked.thread, *filter(None, [asked.header_id])]
    return subject, mails.first_sent(session, reply)


def _ascii_domain(address: str) -> str:
    return address.rpartition("@")[2].encode("idna").decode()
