"""What is held on a customer: their profile, their history, and the conversations that are theirs."""

from base64 import b64encode
from pathlib import Path

from tierone.desk.runtime.commands import command
from tierone.desk.runtime.engine import Engine
from tierone.domain.conversation.turn import Meter
from tierone.domain.errors import Conflict, NotFound
from tierone.domain.learning.loading import DateOrder
from tierone.domain.learning.teaching import Feedback
from tierone.domain.records.customers import Message, Profile, customer_id, visitor_id
from tierone.domain.records.history import CustomerRecord, History, Summary, channels_of
from tierone.knowledge.ingest.rows.profiles import read_profiles
from tierone.stores.actions import actions
from tierone.stores.conversations import customers, issues, links, messages
from tierone.stores.escalation import decisions, notes, tickets
from tierone.stores.learning import lessons
from tierone.stores.mail import mails
from tierone.stores.mail.mail_tables import OriginalRow
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import CustomerRow

_ISSUES_SUMMARISED, _MESSAGES_SUMMARISED = 200, 200


class Customers:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._db = engine, engine.db

    def put(self, email: str, profile: Profile) -> None:
        with self._db.write() as session:
            customers.save_profile(session, customers.ensure(session, email, session.now).id, profile)

    @command
    def load(self, path: Path, columns: dict[str, str], date_order: DateOrder | None) -> int:
        """All rows or none. What the file leaves out is kept, so that profiles and orders can come in two files."""
        changes = read_profiles(path, columns, date_order)
        with self._db.write() as session:
            for email, change in changes.items():
                row = customers.ensure(session, email, session.now)
                customers.save_profile(session, row.id, (customers.profile_of(row) or Profile()).updated(change))
        return len(changes)

    @command
    def export(self, email: str) -> CustomerRecord:
        with self._db.read() as session:
            return self._record(session, customers.by_email(session, email))

    @command
    def original_mail(self, mail_id: str) -> str:
        """In base64, so that it can travel as JSON."""
        with self._db.read() as session:
            return b64encode(session.get_one(OriginalRow, mails.get(session, mail_id).id).raw).decode()

    def conversation(self, conversation_id: str) -> CustomerRecord:
        """An unverified conversation's own record, or that of the customer whose conversation it is."""
        with self._db.read() as session:
            row = customers.by_conversation(session, conversation_id)
            return self._record(session, session.get_one(CustomerRow, row.linked_to or row.id))

    def summarise(self, email: str) -> Summary:
        services = self._engine.services
        meter = Meter.start(services.settings.turn_deadline_seconds)
        with self._db.read() as session:
            owner = customers.by_email(session, email).id
            own = [issues.issue_of(row) for row in issues.of_customer(session, owner, _ISSUES_SUMMARISED)]
            history = History(issues=own, messages=messages.of_customer(session, owner, _MESSAGES_SUMMARISED))
        if services.memory:
            history.memories = services.memory.recall(owner, " ".join(issue.question[:150] for issue in own[-3:]))
        return Summary(
            summary=services.models.notes.summarise(history, meter),
            issue_count=len(own),
            open_issues=sum(issue.status != "resolved" for issue in own),
            contact_count=sum(issue.contact_count for issue in own),
            channels=channels_of(history),
            memories=history.memories,
        )

    def link(self, conversation_id: str, email: str, *, may_create: bool = True) -> None:
        """Staff vouch that an unverified conversation is this customer's. It becomes part of their record."""
        key, owner, storage = visitor_id(conversation_id), customer_id(email), self._engine.storage
        first, second = sorted([key, owner])
        with storage.locks.hold(first), storage.locks.hold(second):
            with self._db.write() as session:
                if not (visitor := session.get(CustomerRow, key)):
                    raise NotFound(f"There is no unverified conversation {conversation_id}.")
                if visitor.linked_to not in (None, owner):
                    raise Conflict("This conversation is linked to another customer already.")
                if not may_create and session.get(CustomerRow, owner) is None:
                    raise Conflict(f"There is no customer {email}. Check the spelling, or tick that they are new.")
                links.link(
                    session, customers.lock(session, key), customers.ensure(session, email, visitor.first_seen_at)
                )
            # Both windows are out of date, and are caught up from SQL.
            for thread in (key, owner):
                storage.checkpoints.delete_thread(thread)

    def _record(self, session: Transaction, row: CustomerRow) -> CustomerRecord:
        own, memory = issues.of_customer(session, row.id), self._engine.services.memory
        timeline: list[Message] = messages.of_customer(session, row.id)
        return CustomerRecord(
            **dict(customers.profile_of(row) or Profile()),
            email=row.email,
            conversation_id=row.conversation_id,
            verified=row.verified,
            hindsight_bank=memory.bank_of(row.id) if memory and row.verified else None,
            issues=[issues.issue_of(one) for one in own],
            messages=timeline,
            mails=[mails.kept_of(one) for one in mails.of_customer(session, row)],
            tickets=tickets.of_customer(session, row.id),
            actions=[*map(actions.action_of, actions.of_customer(session, row.id))],
            notes=notes.of_issues(session, [one.id for one in own]),
            decisions=[decisions.decision_of(one) for one in decisions.of_customer(session, row.id)],
            feedback={
                one.id: Feedback(satisfaction=one.satisfaction, comment=one.comment) for one in own if one.satisfaction
            },
            learned_from=lessons.questions_of(session, row.id),
        )
