"""Mail that came in, and the threads that it belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete, func, select

from tierone.domain.errors import NotFound
from tierone.domain.fields import MAX_TEXT_LENGTH
from tierone.domain.pagination import Page
from tierone.domain.records.customers import new_id
from tierone.domain.records.mail import Hold, HoldKind, KeptMail, Letter, RelatedMail
from tierone.stores.mail.mail_tables import MailRow, MarkRow, MentionRow, OriginalRow, SentRow
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.paging import page
from tierone.stores.sql.shared import insert
from tierone.stores.sql.tables import CustomerRow, MessageRow, TurnRow

_END_OF_TIME, _RELATED = 10**17, 20


@dataclass(frozen=True)
class Thread:
    issue_id: str | None = None
    conversation_id: str | None = None


def kept_of(row: MailRow) -> KeptMail:
    return KeptMail.model_validate(row, from_attributes=True)


def get(session: Transaction, mail_id: str, *, lock: bool = False) -> MailRow:
    query = select(MailRow).where(MailRow.id == mail_id)
    if row := session.scalar(query.with_for_update() if lock else query):
        return row
    raise NotFound(f"There is no mail {mail_id}.")


def mark(session: Transaction, value: str) -> bool:
    """Says whether it is new. Of two transactions with one mark, the second waits for the first."""
    new = insert(session, MarkRow).values(mark=value).on_conflict_do_nothing().returning(MarkRow.mark)
    return session.scalar(new) is not None


def any_marked(session: Transaction, values: Sequence[str]) -> bool:
    return session.scalar(select(MarkRow.mark).where(MarkRow.mark.in_(values)).limit(1)) is not None


def add(session: Transaction, letter: Letter, raw: bytes) -> MailRow:
    row = MailRow(
        id=new_id(),
        digest=letter.digest,
        sender=letter.sender,
        sender_name=letter.sender_name,
        verified=letter.verified,
        header_id=letter.header_id,
        thread=letter.references,
        root_id=_root_of(session, letter),
        subject=letter.subject,
        text=letter.text[:MAX_TEXT_LENGTH],
        attachments=[one.model_dump() for one in letter.attachments],
        received_at=session.now,
        position=_position(session.now),
    )
    session.add(row)
    session.flush()
    session.add(OriginalRow(mail_id=row.id, raw=raw))
    return row


def _root_of(session: Transaction, letter: Letter) -> str | None:
    if not letter.references:
        return letter.header_id
    known = select(MailRow.root_id).where(MailRow.header_id.in_(letter.references), MailRow.root_id.is_not(None))
    return session.scalar(known.limit(1)) or letter.references[0]


def related(session: Transaction, issue_id: str) -> list[RelatedMail]:
    """Mail of the same threads that is on another issue, or was only copied to the team."""
    own = of_issue(session, issue_id, held=False)
    roots = {key for row in own for key in (row.root_id, row.header_id) if key}
    query = select(MailRow, MessageRow.issue_id).outerjoin(MessageRow, MessageRow.id == MailRow.message_id)
    query = query.where(MailRow.root_id.in_(roots) | MailRow.header_id.in_(roots))
    query = query.where((MailRow.held == "copied") | (MailRow.held.is_(None) & (MessageRow.issue_id != issue_id)))
    found = session.execute(query.order_by(MailRow.seq).limit(_RELATED)).all() if roots else ()
    return [RelatedMail(**dict(kept_of(row)), issue_id=key) for row, key in found]


def hold(session: Transaction, row: MailRow, why: Hold, mentions: Sequence[str]) -> None:
    row.held, row.reason, row.held_at = why.kind, why.reason, session.now
    session.add_all(MentionRow(mail_id=row.id, address=address) for address in mentions)


def unhold(session: Transaction, row: MailRow) -> None:
    row.held = row.reason = row.held_at = row.about_id = None
    session.execute(delete(MentionRow).where(MentionRow.mail_id == row.id))


def erase_mentions(session: Transaction, email: str) -> int:
    """Held mail that has the address anywhere in it, as a bounce does. Gives the number of mails."""
    naming = select(MentionRow.mail_id).where(MentionRow.address == email)
    return session.connection().execute(delete(MailRow).where(MailRow.id.in_(naming))).rowcount


def thread_of(session: Transaction, sender: str, verified: bool, references: Sequence[str]) -> Thread:
    """Only mail from or to this sender counts, and verified and unverified mail never share a thread."""
    found: dict[str | None, Thread] = {}
    for table, party in ((MailRow, MailRow.sender), (SentRow, SentRow.recipient)) if references else ():
        query = (
            select(table.header_id, MessageRow.issue_id, table.conversation_id)
            .join(MessageRow, MessageRow.id == table.message_id)
            .where(table.header_id.in_(references), party == sender, table.conversation_id.is_(None) == verified)
        )
        found |= {key: Thread(*rest) for key, *rest in session.execute(query.order_by(MessageRow.seq))}
    nearest = [found[key] for key in reversed(references) if key in found]
    return next((thread for thread in nearest if thread.issue_id), nearest[0] if nearest else Thread())


def replies_since(session: Transaction, sender: str, verified: bool, since: datetime) -> int:
    """With those still being written. Forged mail cannot use up a verified sender's share."""
    answered = TurnRow.reply_message_id.is_not(None) | TurnRow.type.is_(None)
    query = select(func.count()).select_from(MailRow).join(TurnRow, TurnRow.message_id == MailRow.message_id)
    own = (MailRow.sender == sender) & (MailRow.verified == verified)
    return session.scalar(query.where(own, TurnRow.accepted_at > since, answered)) or 0


def of_issue(session: Transaction, issue_id: str, *, held: bool) -> list[MailRow]:
    link = MailRow.about_id if held else MailRow.message_id
    query = select(MailRow).join(MessageRow, MessageRow.id == link).where(MessageRow.issue_id == issue_id)
    return list(session.scalars(query.order_by(MailRow.seq)))


def of_customer(session: Transaction, customer: CustomerRow) -> list[MailRow]:
    """Their messages' mails, and what is held of theirs."""
    own = MailRow.message_id.in_(select(MessageRow.id).where(MessageRow.customer_id == customer.id))
    held = MailRow.held.is_not(None) & MailRow.verified & (MailRow.sender == customer.email)
    return list(session.scalars(select(MailRow).where(own | held if customer.verified else own).order_by(MailRow.seq)))


def count_for_staff(session: Transaction, since: datetime) -> int:
    """Held mail that a person may be behind, unlike a robot's answer or a list's."""
    recent = MailRow.held.is_not(None) & (MailRow.position < _position(since))
    return session.count(recent, MailRow.held.not_in(["automatic", "list", "spam"]))


def _position(moment: datetime) -> int:
    return _END_OF_TIME - round(moment.timestamp() * 1e6)


def by_digest(session: Transaction, digest: str) -> MailRow | None:
    return session.scalar(select(MailRow).where(MailRow.digest == digest))


def held(session: Transaction, kind: HoldKind | None, cursor: str | None, limit: int) -> Page[KeptMail]:
    query = select(MailRow).where(MailRow.held.is_not(None))
    query = query.where(MailRow.held == kind) if kind else query
    return page(session, query, [MailRow.position, MailRow.seq], kept_of, cursor, limit)


def is_of_a_turn(session: Transaction, reply: MessageRow) -> bool:
    """The agent also writes outside a turn, to say how an action went."""
    own = select(TurnRow.message_id).filter_by(customer_id=reply.customer_id, reply_message_id=reply.id)
    return reply.role == "agent" and session.scalar(own) is not None


def answered_by(session: Transaction, reply: MessageRow) -> MailRow | None:
    """The agent's reply answers the mail of its turn, and any other the latest on the issue."""
    if is_of_a_turn(session, reply):
        query = select(MailRow).join(TurnRow, TurnRow.message_id == MailRow.message_id)
        return session.scalar(
            query.where(TurnRow.customer_id == reply.customer_id, TurnRow.reply_message_id == reply.id)
        )
    query = select(MailRow).join(MessageRow, MessageRow.id == MailRow.message_id)
    earlier = query.where(MessageRow.issue_id == reply.issue_id, MessageRow.seq < reply.seq)
    return session.scalar(earlier.order_by(MessageRow.seq.desc()).limit(1))


def first_sent(session: Transaction, reply: MessageRow) -> list[str]:
    """Gives the Message-ID of the first reply that was mailed on this reply's issue, if there was one."""
    earlier = select(SentRow.header_id).join(MessageRow).where(MessageRow.issue_id == reply.issue_id)
    return list(session.scalars(earlier.where(MessageRow.seq < reply.seq).order_by(MessageRow.seq).limit(1)))
