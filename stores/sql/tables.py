"""The SQL schema. A change here needs a migration.

Everything that holds a customer's words hangs from their row by a cascading key, so that erasing is one delete.
A table that cannot, marks its columns as `OfAddress` and `Expiring`.
"""

from datetime import UTC, datetime
from typing import Annotated, Any

from sqlalchemy import (
    JSON,
    BigInteger,
    ColumnElement,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Text,
)
from sqlalchemy import text as sql
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship
from sqlalchemy.types import TypeDecorator

from tierone.domain.conversation.inquiry import Priority
from tierone.domain.learning.teaching import Satisfaction
from tierone.domain.policy.thresholds import Outcome
from tierone.domain.records.customers import new_id


class UtcTime(TypeDecorator[datetime]):
    """Stored without a zone, which SQLite would drop anyway."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


Json = dict[str, Any]
Key = Annotated[str, mapped_column(primary_key=True, default=new_id)]
Seq = Annotated[int, mapped_column(BigInteger().with_variant(Integer, "sqlite"), primary_key=True)]
PublicId = Annotated[str, mapped_column(unique=True, default=new_id)]
OfCustomer = Annotated[str, mapped_column(ForeignKey("customers.id", ondelete="CASCADE"))]
OfIssue = Annotated[str, mapped_column(ForeignKey("issues.id", ondelete="CASCADE"), index=True)]
OfAddress = Annotated[str, mapped_column(index=True, info={"role": "address"})]
"""The row goes when this address is erased."""
Expiring = Annotated[datetime, mapped_column(index=True, info={"role": "expiring"})]
"""The row goes when this time is past the retention period."""
Flag = Annotated[bool, mapped_column(default=False)]


def partial(name: str, *columns: str, where: str, unique: bool = False) -> Index:
    return Index(name, *columns, unique=unique, sqlite_where=sql(where), postgresql_where=sql(where))


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map = {  # noqa: RUF012
        str: Text,
        float: Double,
        datetime: UtcTime,
        Json: JSON(none_as_null=True),
        list[str]: JSON(none_as_null=True),
    }


class CustomerRow(Base):
    """A verified customer, or one unverified conversation with the address that it claims."""

    __tablename__ = "customers"

    id: Mapped[Key]
    email: Mapped[OfAddress]
    verified: Mapped[bool]
    conversation_id: Mapped[str] = mapped_column(index=True)
    profile: Mapped[Json | None]
    mail_name: Mapped[str | None]
    """The name on their latest mail, which nobody has checked."""
    first_seen_at: Mapped[datetime]
    linked_to: Mapped[str | None] = mapped_column(ForeignKey("customers.id", ondelete="CASCADE"), index=True)
    """The customer that staff say an unverified conversation is with."""


class IssueRow(Base):
    __tablename__ = "issues"
    __table_args__ = (
        Index(None, "customer_id", "last_at"),
        Index(None, "status", "last_at"),
        Index("ix_issues_report", "imported", "opened_at", "status", "resolved_by", "satisfaction"),
        partial("ix_issues_disputed", "disputed_at", where="disputed_at IS NOT NULL"),
        partial("ix_issues_lessons_due", "last_at", where="lessons_due > 0"),
    )

    id: Mapped[Key]
    customer_id: Mapped[OfCustomer]
    category: Mapped[str]
    status: Mapped[str]
    opened_at: Mapped[datetime]
    last_at: Mapped[datetime]
    resolved_at: Mapped[datetime | None]
    resolved_by: Mapped[str | None]
    version: Mapped[int]
    contact_count: Mapped[int]
    question: Mapped[str]
    progress: Mapped[Json]
    """The fields of an `Issue` that have no column."""
    imported: Mapped[Flag]
    satisfaction: Mapped[Satisfaction | None] = mapped_column(Text)
    comment: Mapped[str | None]
    lessons_due: Mapped[int] = mapped_column(default=0)
    """Counts the changes that the learner has not seen."""
    lesson_runs: Mapped[int] = mapped_column(default=0, server_default="0")
    """Counts the learner's writes, since `lessons_due` can come back to a number that a slow learner has read."""
    pattern_id: Mapped[str | None] = mapped_column(index=True)
    rated_seq: Mapped[int | None] = mapped_column(BigInteger)
    """The answer that `satisfaction` is about. It says nothing of later ones."""
    disputed_at: Mapped[datetime | None]
    """When the customer was dissatisfied with what staff had taught from it, until staff look again."""
    answered_by: Mapped[str | None]
    """The source with which staff filled the gap that its question was in."""


class MessageRow(Base):
    __tablename__ = "messages"
    __table_args__ = (
        Index(None, "customer_id", "seq"),
        partial("ix_messages_thread", "thread_id", "seq", where="thread_id IS NOT NULL"),
        {"sqlite_autoincrement": True},
    )

    seq: Mapped[Seq]
    id: Mapped[PublicId]
    customer_id: Mapped[OfCustomer]
    issue_id: Mapped[OfIssue | None]
    role: Mapped[str]
    author: Mapped[str | None]
    channel: Mapped[str]
    subject: Mapped[str | None]
    text: Mapped[str]
    sent_at: Mapped[datetime]
    rating: Mapped[Satisfaction | None] = mapped_column(Text)
    comment: Mapped[str | None]
    thread_id: Mapped[str | None]
    """The thread in another help desk that it came from or goes to."""


class TurnRow(Base):
    """The handling of one inquiry. It has no reply while it is unfinished."""

    __tablename__ = "turns"
    __table_args__ = (
        Index(None, "customer_id", "external_id", unique=True),
        Index("ix_turns_report", "accepted_at", "type", "seconds", "cost", "tokens"),
        partial("ix_turns_unfinished", "customer_id", where="type IS NULL"),
    )

    message_id: Mapped[str] = mapped_column(ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True)
    customer_id: Mapped[OfCustomer]
    external_id: Mapped[str | None]
    thread_issue_id: Mapped[str | None]
    accepted_at: Mapped[datetime]
    attempts: Mapped[int] = mapped_column(default=0)
    """Runs after the first."""
    for_staff: Mapped[Json | None]
    """Reasons, known on arrival, for which it goes straight to staff."""
    wants_person: Mapped[bool] = mapped_column(default=False)
    has_unread: Mapped[bool] = mapped_column(default=False)
    type: Mapped[str | None]
    """That of the reply, or `picked` where the answer is one that the customer chose."""
    reply: Mapped[Json | None]
    reply_message_id: Mapped[str | None]
    trace: Mapped[Json | None]
    seconds: Mapped[float | None]
    tokens: Mapped[int | None]
    cost: Mapped[float | None]

    message: Mapped[MessageRow] = relationship(lazy="joined", innerjoin=True)


class DecisionRow(Base):
    """One restored from Hindsight may have no issue."""

    __tablename__ = "decisions"
    __table_args__ = (
        Index("ix_decisions_holds", "category", "decision", "contact_count", "day", "outcome", "confirmed"),
        Index(None, "day", "decision", "outcome"),
    )

    id: Mapped[Key]
    issue_id: Mapped[OfIssue | None]
    pseudonym: Mapped[str | None] = mapped_column(index=True)
    category: Mapped[str]
    contact_count: Mapped[int]
    channels: Mapped[list[str]]
    decision: Mapped[str]
    threshold_used: Mapped[int]
    waived: Mapped[list[str]]
    decided_at: Mapped[datetime]
    day: Mapped[int]
    """The ordinal of its date, by which decisions are counted."""
    outcome: Mapped[Outcome | None] = mapped_column(Text)
    confirmed: Mapped[Flag]
    outcome_at: Mapped[datetime | None]


class TicketRow(Base):
    __tablename__ = "tickets"
    __table_args__ = (
        partial("ix_tickets_one_open", "issue_id", where="status <> 'resolved'", unique=True),
        Index(None, "customer_id", "status"),
        Index(None, "status", "position"),
        Index(None, "imported", "position"),
        Index(None, "imported", "answered_at"),
        Index("ix_tickets_report", "imported", "created_at", "reasons", "status", "miscategorised"),
        partial("ix_tickets_judged", "writer", "created_at", where="draft_correct IS NOT NULL"),
        partial("ix_tickets_thread", "thread_id", where="thread_id IS NOT NULL"),
    )

    seq: Mapped[Seq]
    id: Mapped[PublicId]
    issue_id: Mapped[OfIssue]
    customer_id: Mapped[OfCustomer]
    status: Mapped[str]
    priority: Mapped[Priority] = mapped_column(Text)
    position: Mapped[int] = mapped_column(BigInteger)
    """The order of the queue."""
    team: Mapped[str]
    category: Mapped[str]
    channel: Mapped[str]
    assignee: Mapped[str | None]
    reasons: Mapped[str]
    """Codes with spaces between, so that SQL can group by them."""
    inquiry: Mapped[str]
    intent: Mapped[Json | None]
    draft: Mapped[Json | None]
    facts: Mapped[list[str]]
    note: Mapped[str]
    imported: Mapped[Flag]
    created_at: Mapped[datetime]
    after_seq: Mapped[int] = mapped_column(BigInteger, default=0)
    """Staff's messages up to this one belong to an earlier ticket of the issue."""
    answered_at: Mapped[datetime | None]
    resolved_at: Mapped[datetime | None]
    response: Mapped[str | None]
    source_ids: Mapped[list[str] | None]
    notes: Mapped[str | None]
    successful: Mapped[bool | None]
    miscategorised: Mapped[Flag]
    writer: Mapped[str | None]
    score: Mapped[float | None]
    scorer: Mapped[str | None]
    """Names what gave the score. It is null in rows of format 0001."""
    rescored: Mapped[Json | None]
    """What a later scorer made of the same case."""
    draft_correct: Mapped[bool | None]

    section_ids: Mapped[list[str] | None]
    nearest: Mapped[list[Json] | None] = mapped_column(JSON(none_as_null=True))
    joined_to: Mapped[str | None] = mapped_column(index=True)
    """The ticket that this hand-off joined. Staff see one ticket, and the row keeps its own draft and verdict."""
    thread_id: Mapped[str | None]
    """The thread in another help desk where staff work it. It is then in no queue of ours."""
    customer: Mapped[CustomerRow] = relationship()
    joined: Mapped[list["TicketRow"]] = relationship(
        primaryjoin="remote(foreign(TicketRow.joined_to)) == TicketRow.id", viewonly=True, order_by="TicketRow.seq"
    )

    @classmethod
    def is_open(cls) -> ColumnElement[bool]:
        return cls.status.in_(["pending", "assigned", "waiting", "in_help_desk"])


class NoteRow(Base):
    """What staff write to each other about an issue."""

    __tablename__ = "notes"

    seq: Mapped[Seq]
    issue_id: Mapped[OfIssue]
    author: Mapped[str]
    text: Mapped[str]
    created_at: Mapped[datetime]


class ReviewRow(Base):
    __tablename__ = "reviews"
    __table_args__ = (
        Index(None, "correct", "seq"),
        Index(None, "created_at", "correct", "chance"),
        Index(None, "judged_at"),
    )

    seq: Mapped[Seq]
    id: Mapped[PublicId]
    issue_id: Mapped[OfIssue]
    question: Mapped[str]
    draft: Mapped[Json]
    writer: Mapped[str]
    score: Mapped[float]
    scorer: Mapped[str | None]
    rescored: Mapped[Json | None]
    chance: Mapped[float]
    created_at: Mapped[datetime]
    correct: Mapped[bool | None]
    source_ids: Mapped[list[str] | None]
    section_ids: Mapped[list[str] | None]
    nearest: Mapped[list[str] | None]
    """The ids of the sections that came next."""
    judged_at: Mapped[datetime | None]


class SourceRow(Base):
    __tablename__ = "sources"

    id: Mapped[Key]
    type: Mapped[str]
    title: Mapped[str]
    url: Mapped[str | None] = mapped_column(index=True)
    digest: Mapped[str]
    origin: Mapped[str | None]
    """The file or the site that it was ingested from."""
    updated_at: Mapped[datetime] = mapped_column(index=True)
    questions: Mapped[list[str]]
    analysis: Mapped[Json]
    """Its chunks' keys and its words. Derived, and kept so that a start need not read every article."""
    text: Mapped[str]


class ExampleRow(Base):
    """A customer's question, as an example of a `source`, of a `category`, or of a `gap` in the knowledge.

    One of the kind `wrong` is not answered by its section, and one of the kind `picked` is only by a customer's word.
    """

    __tablename__ = "examples"

    seq: Mapped[Seq]
    issue_id: Mapped[OfIssue]
    kind: Mapped[str] = mapped_column(index=True)
    label: Mapped[str | None]
    section_id: Mapped[str | None]
    text: Mapped[str]
    imported: Mapped[Flag]
    created_at: Mapped[datetime]


class ProposalRow(Base):
    __tablename__ = "proposals"

    seq: Mapped[Seq]
    id: Mapped[PublicId]
    issue_id: Mapped[OfIssue]
    status: Mapped[str] = mapped_column(index=True)
    question: Mapped[str]
    title: Mapped[str]
    text: Mapped[str]
    source_id: Mapped[str | None]
    created_at: Mapped[datetime]
    removed: Mapped[list[Json] | None] = mapped_column(JSON(none_as_null=True))
    decided_at: Mapped[datetime | None] = mapped_column(index=True)
    grouped_with: Mapped[str | None] = mapped_column(index=True)
    """The first proposal that said the same."""
    vectors: Mapped[bytes | None] = mapped_column(LargeBinary)
    """Of its question and its text."""


class PatternRow(Base):
    __tablename__ = "patterns"
    __table_args__ = (Index(None, "category", "successes", "updated_at"),)

    id: Mapped[Key]
    category: Mapped[str]
    description: Mapped[str]
    applies_to: Mapped[str]
    approach: Mapped[str]
    successes: Mapped[int]
    updated_at: Mapped[datetime]


class OutboxRow(Base):
    """Something to tell another system. It names a record, and so holds no words of its own."""

    __tablename__ = "outbox"
    __table_args__ = (Index(None, "state", "destination", "seq"), {"sqlite_autoincrement": True})

    seq: Mapped[Seq]
    id: Mapped[PublicId]
    destination: Mapped[str]
    event: Mapped[str]
    subject_id: Mapped[str] = mapped_column(index=True)
    state: Mapped[str] = mapped_column(default="due")
    attempts: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[datetime]
    due_at: Mapped[datetime]
    error: Mapped[str | None]
    in_outage: Mapped[bool | None]
    """Whether it failed for a cause that holds up every entry of its lane."""


class ApiKeyRow(Base):
    __tablename__ = "api_keys"

    id: Mapped[Key]
    name: Mapped[str] = mapped_column(unique=True)
    digest: Mapped[str] = mapped_column(unique=True)
    scope: Mapped[str]
    created_at: Mapped[datetime]


class ValueRow(Base):
    """A small named value that every process shares: what admins have set, and what a refit has found."""

    __tablename__ = "shared_values"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[Json]


class RevisionRow(Base):
    """Counts the changes to something that processes keep in memory."""

    __tablename__ = "revisions"

    name: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(BigInteger)
