"""What the pages show. Every query is bounded, whatever the size of the history."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from typing import Any, get_args

from sqlalchemy import ColumnElement, Select, Text, cast, func, select
from sqlalchemy.orm import Mapped, selectinload

from tierone.domain.conversation.issues import IssueStatus
from tierone.domain.errors import NotFound
from tierone.domain.learning.teaching import Feedback
from tierone.domain.pagination import Page
from tierone.domain.records.customers import Message
from tierone.domain.records.help_desks import ThreadLink
from tierone.domain.records.staff import Member
from tierone.domain.records.views import (
    CaseView,
    CustomerView,
    Explanation,
    ListedIssue,
    Period,
    Pulse,
    QueuedTicket,
    QueueFilter,
    Search,
    Writer,
)
from tierone.domain.settings.rule_settings import Rules
from tierone.stores.access import viewers
from tierone.stores.actions import autonomy
from tierone.stores.conversations import customers, issues
from tierone.stores.delivery import undelivered
from tierone.stores.escalation import notes, tickets
from tierone.stores.help_desks import threads
from tierone.stores.learning import lessons, proposals, reviews
from tierone.stores.mail import mails
from tierone.stores.reporting import trends
from tierone.stores.sql import shared
from tierone.stores.sql.database import Database, Transaction
from tierone.stores.sql.listing import each_word, holds, listed
from tierone.stores.sql.tables import (
    CustomerRow,
    IssueRow,
    MessageRow,
    NoteRow,
    ProposalRow,
    TicketRow,
    TurnRow,
)

LISTED = 50

_MESSAGES, _URGENT, _TRIAL_TURNS = 150, 20, 20
_MAIL_COUNTED = timedelta(days=3)
_TICKET_ID = re.compile(r"(?=\d*[a-f-])[0-9a-f]{8}[0-9a-f-]*")
# A search of the whole history ends when so many messages match, the latest first.
_MATCHES = 10_000
_OPEN = select(IssueRow.id).where(IssueRow.status == "with_staff")
_NEEDS_STAFF = ["pending", "assigned"]
_STATUSES = {
    "open": _NEEDS_STAFF,
    "mine": ["assigned", "waiting"],
    "unassigned": ["pending"],
    "waiting": ["waiting"],
    "resolved": ["resolved"],
}


class Views:
    def __init__(self, db: Database, rules: Rules) -> None:
        self._db, self._rules = db, rules

    def pulse(self) -> Pulse:
        needing = TicketRow.status.in_(_NEEDS_STAFF)
        with self._db.read() as session:
            front = select(TicketRow.id, TicketRow.priority).where(needing).order_by(TicketRow.position)
            urgent = [key for key, priority in session.execute(front.limit(10 * _URGENT)) if priority == "urgent"]
            return Pulse(
                tickets=session.count(needing),
                reviews=reviews.count_waiting(session) + autonomy.reviews_waiting(session),
                proposals=session.count((ProposalRow.status == "pending") & proposals.LEADS),
                disputed=session.count(IssueRow.disputed_at.is_not(None)),
                mail=mails.count_for_staff(session, session.now - _MAIL_COUNTED) + undelivered.count(session),
                urgent=urgent[-_URGENT:],
                sample=bool(shared.get(session, "sample")),
            )

    def queue(self, wanted: QueueFilter, me: str, cursor: str | None = None, limit: int = LISTED) -> Page[QueuedTicket]:
        """The most pressing first."""
        equal = wanted.model_dump(include={"priority", "team", "category", "channel"}, exclude_defaults=True)
        query = select(TicketRow).filter_by(**equal, **({"assignee": me} if wanted.view == "mine" else {}))
        if wanted.view != "all":
            query = query.where(TicketRow.status.in_(_STATUSES[wanted.view]))
        if is_history := wanted.view in ("all", "resolved"):
            query = query.where(TicketRow.imported.is_(False), TicketRow.joined_to.is_(None))
        query = query.options(selectinload(TicketRow.customer), selectinload(TicketRow.joined)).order_by(
            TicketRow.position, TicketRow.seq
        )
        with self._db.read() as session:
            found = _found(
                session,
                wanted,
                TicketRow.customer_id,
                TicketRow.issue_id,
                TicketRow.inquiry,
                None if is_history else _OPEN,
            )
            if _TICKET_ID.fullmatch(wanted.q):
                found = [TicketRow.id.between(wanted.q, f"{wanted.q}g")]
            return listed(session, query.where(*found), _queued, cursor, limit)

    def queue_counts(self, me: str) -> dict[str, int]:
        with self._db.read() as session:
            by_status = select(TicketRow.status, func.count()).where(TicketRow.is_open()).group_by(TicketRow.status)
            counts = Counter(dict(session.execute(by_status).all()))
            mine = session.count(TicketRow.status.in_(_STATUSES["mine"]) & (TicketRow.assignee == me))
        views = ("open", "unassigned", "waiting")
        return {view: sum(counts[status] for status in _STATUSES[view]) for view in views} | {"mine": mine}

    def issues(
        self, status: IssueStatus | None, wanted: Search, cursor: str | None = None, limit: int = LISTED
    ) -> Page[ListedIssue]:
        """The latest first."""
        # A search may read every row, which is quicker in the table's own order: the expression keeps the index out.
        column = IssueRow.status.concat("") if wanted.q else IssueRow.status
        among = None if status in (None, "resolved") else select(IssueRow.id).filter_by(status=status).correlate(None)
        is_wanted = column == status if status else column.in_(get_args(IssueStatus))
        query = select(IssueRow).where(is_wanted).order_by(IssueRow.last_at.desc())
        with self._db.read() as session:
            found = _found(session, wanted, IssueRow.customer_id, IssueRow.id, IssueRow.question, among)
            return listed(session, query.where(*found), lambda row: _listed(session, row), cursor, limit)

    def customers(self, wanted: Search, cursor: str | None = None, limit: int = LISTED) -> Page[Writer]:
        """By address."""
        query = (
            select(CustomerRow)
            .where(CustomerRow.linked_to.is_(None), CustomerRow.email > "")
            .order_by(CustomerRow.email, CustomerRow.id)
        )
        with self._db.read() as session:
            query = query.where(_is_called(session, wanted.q))
            query = query.where(CustomerRow.email == _address_of(wanted.customer)) if wanted.customer else query
            return listed(session, query, _writer, cursor, limit)

    def id_of(self, email: str) -> str | None:
        """Of the customer, or else of a conversation that claimed the address."""
        with self._db.read() as session:
            query = select(CustomerRow.id).where(CustomerRow.email == email).order_by(CustomerRow.verified.desc())
            return session.scalar(query.limit(1))

    def owner_of(self, conversation_id: str) -> str:
        with self._db.read() as session:
            return customers.by_conversation(session, conversation_id).id

    def customer(self, customer_id: str) -> CustomerView:
        with self._db.read() as session:
            if not (row := session.get(CustomerRow, customer_id)):
                raise NotFound("There is no such customer. They may have been erased.")
            return _customer_view(session, session.get_one(CustomerRow, row.linked_to or row.id))

    def case(self, issue_id: str) -> CaseView:
        with self._db.read() as session:
            row, ticket = issues.get(session, issue_id), tickets.handling(session, issue_id)
            # Before the timeline is read, so that it is never later than what the page shows.
            latest = select(MessageRow.id).where(MessageRow.customer_id == row.customer_id)
            last_seen = session.scalar(latest.order_by(MessageRow.seq.desc()).limit(1))
            return CaseView(
                **dict(_customer_view(session, session.get_one(CustomerRow, row.customer_id), issue_id)),
                issue=issues.issue_of(row),
                ticket=tickets.ticket_of(ticket) if ticket else None,
                last_seen=last_seen,
                thread=threads.link_of(session, issue_id),
                taught=lessons.taught_by(ticket) if ticket and ticket.status == "resolved" else None,
                answered_by=row.answered_by,
                notes=notes.of_issues(session, [ticket.issue_id if ticket else issue_id]),
                feedback=Feedback(satisfaction=row.satisfaction, comment=row.comment) if row.satisfaction else None,
            )

    def other_viewers(self, issue_id: str, member: Member) -> list[str]:
        """Notes that this member has the issue open, and gives the names of the others who have."""
        with self._db.read() as session:
            seen = viewers.of_issue(session, issue_id)
        if member.name not in seen or self._db.clock() - seen[member.name] > viewers.FRESH:
            with self._db.write() as session:
                issues.locked(session, issue_id)
                viewers.note(session, issue_id, member.id)
        return sorted(seen.keys() - {member.name})

    def explanations(self, issue_id: str) -> list[Explanation]:
        with self._db.read() as session:
            issues.get(session, issue_id)
            return _explanations(session, _latest(session, MessageRow.issue_id == issue_id))

    def dissatisfied(self, issue_ids: Sequence[str]) -> set[str]:
        with self._db.read() as session:
            return set(
                session.scalars(
                    select(IssueRow.id).filter_by(satisfaction="dissatisfied").where(IssueRow.id.in_(issue_ids))
                )
            )

    def threads_of(self, issue_ids: Sequence[str]) -> dict[str, ThreadLink | None]:
        with self._db.read() as session:
            return {key: threads.link_of(session, key) for key in issue_ids}

    def has_served(self) -> bool:
        """Whether more has been asked than a team asks while it tries the agent out."""
        with self._db.read() as session:
            return session.scalar(select(TurnRow.message_id).offset(_TRIAL_TURNS).limit(1)) is not None

    def trend(self, days: int) -> list[Period]:
        with self._db.read() as session:
            return trends.periods(session, days, self._rules.bound_level)


def _found(
    session: Transaction,
    wanted: Search,
    owner: Mapped[str],
    issue_id: Mapped[str],
    text: Mapped[str],
    among: Select[str] | None,
) -> list[ColumnElement[bool]]:
    """All the words are in the `text`, in one message or note of the issue, or in the owner's name and address.

    Only the messages of the issues `among` are read, where those are few.
    """

    def has_all(*columns: Any) -> ColumnElement[bool]:
        return each_word(wanted.q, lambda word: holds(session, word, *columns))

    written = select(MessageRow.issue_id).where(has_all(MessageRow.text, MessageRow.subject))
    written = written.where(MessageRow.issue_id.in_(among)) if among is not None else written
    about = (
        select(written.order_by(MessageRow.seq.desc()).limit(_MATCHES).subquery())
        .union(select(NoteRow.issue_id).where(has_all(NoteRow.text)))
        .cte()
    )
    leads = select(TicketRow.joined_to).where(TicketRow.joined_to.is_not(None), TicketRow.issue_id.in_(select(about)))
    said = issue_id.in_(select(about)) | has_all(text)
    said = said | TicketRow.id.in_(leads.correlate(None)) if issue_id is TicketRow.issue_id else said
    called = owner.in_(select(CustomerRow.id).where(_is_called(session, wanted.q)))
    namesake = owner.in_(select(CustomerRow.id).where(CustomerRow.email == _address_of(wanted.customer)))
    return [condition for given, condition in [(wanted.q, said | called), (wanted.customer, namesake)] if given]


def _is_called(session: Transaction, words: str) -> ColumnElement[bool]:
    def has(word: str) -> ColumnElement[bool]:
        in_name = holds(session, word, CustomerRow.profile["name"].as_string())
        # Parsing each profile is the slow part. JSON spells a plain word as it is, so most can be passed over.
        if word.isascii() and word.isalnum():
            in_name = holds(session, word, cast(CustomerRow.profile, Text)) & in_name
        return holds(session, word, CustomerRow.email, CustomerRow.mail_name) | in_name

    return each_word(words, has)


def _address_of(customer_id: str) -> ColumnElement[str]:
    return select(CustomerRow.email).where(CustomerRow.id == customer_id).correlate(None).scalar_subquery()


def _writer(row: CustomerRow) -> Writer:
    profile = (row.profile if row.verified else None) or {}
    return Writer(
        id=row.id,
        email=row.email,
        verified=row.verified,
        name=profile.get("name") or row.mail_name,
        vip=profile.get("vip", False),
        plan=profile.get("plan"),
        first_seen_at=row.first_seen_at,
    )


def _queued(row: TicketRow) -> QueuedTicket:
    return QueuedTicket(**dict(tickets.ticket_of(row)), customer=_writer(row.customer))


def _listed(session: Transaction, row: IssueRow) -> ListedIssue:
    customer = _writer(session.get_one(CustomerRow, row.customer_id))
    return ListedIssue(**dict(issues.issue_of(row)), customer=customer, satisfaction=row.satisfaction)


def _customer_view(session: Transaction, row: CustomerRow, issue_id: str | None = None) -> CustomerView:
    """With their latest messages, and those of this issue however old it is."""
    said = {*_latest(session, MessageRow.customer_id == row.id)}
    said |= {*_latest(session, MessageRow.issue_id == issue_id)} if issue_id else set()
    timeline = sorted(said, key=lambda message: (message.sent_at, message.seq))
    others = select(CustomerRow).where(
        CustomerRow.email == (row.email or None), CustomerRow.id != row.id, CustomerRow.linked_to.is_(None)
    )
    return CustomerView(
        customer=_writer(row),
        conversation_id=row.conversation_id,
        profile=customers.profile_of(row),
        issues=[_listed(session, one) for one in reversed(issues.of_customer(session, row.id, LISTED))],
        messages=[Message.model_validate(one, from_attributes=True) for one in timeline],
        explanations={one.reply_message_id or one.message_id: one for one in _explanations(session, timeline)},
        namesakes=[_writer(one) for one in session.scalars(others.order_by(CustomerRow.verified.desc()).limit(10))],
    )


def _latest(session: Transaction, which: ColumnElement[bool]) -> Sequence[MessageRow]:
    return session.scalars(select(MessageRow).where(which).order_by(MessageRow.seq.desc()).limit(_MESSAGES)).all()


def _explanations(session: Transaction, said: Sequence[MessageRow]) -> list[Explanation]:
    turns = session.scalars(select(TurnRow).where(TurnRow.message_id.in_([one.id for one in said])))
    finished = sorted((row for row in turns if row.reply and row.trace), key=lambda row: row.message.seq)
    return [Explanation.model_validate(row, from_attributes=True) for row in finished]
