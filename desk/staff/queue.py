"""What staff do with tickets."""

from tierone.desk.runtime.engine import Engine
from tierone.desk.runtime.learning import Learning
from tierone.domain.conversation.drafts import Draft
from tierone.domain.conversation.questions import calls_for_answer
from tierone.domain.conversation.turn import HandOff
from tierone.domain.errors import Conflict, Refused
from tierone.domain.learning.sources import Naming
from tierone.domain.pagination import PAGE_SIZE, Page
from tierone.domain.records.mail import LOST
from tierone.domain.records.tickets import (
    Note,
    Resolution,
    Ticket,
    TicketChange,
    TicketStatus,
    TicketVerdict,
    verdict_on,
)
from tierone.stores.actions import actions
from tierone.stores.conversations import issues, messages
from tierone.stores.delivery import outbox
from tierone.stores.escalation import decisions, notes, tickets
from tierone.stores.help_desks import threads
from tierone.stores.knowledge import sources
from tierone.stores.mail import mail_states
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import TicketRow


class Queue:
    def __init__(self, engine: Engine, learning: Learning) -> None:
        self._engine, self._db, self._learning = engine, engine.db, learning

    def page(
        self, status: TicketStatus | None = None, cursor: str | None = None, limit: int = PAGE_SIZE
    ) -> Page[Ticket]:
        """The most pressing first."""
        with self._db.read() as session:
            return tickets.queue(session, status, cursor, limit)

    def get(self, ticket_id: str) -> Ticket:
        with self._db.read() as session:
            return tickets.ticket_of(tickets.get(session, ticket_id))

    def claim(self, ticket_id: str, by: str) -> Ticket:
        with self._db.write() as session:
            row = _open_ticket(session, ticket_id)
            if row.assignee not in (None, by):
                raise Conflict(f"{row.assignee} has claimed this ticket. Reassign it to take it from them.")
            tickets.assign(row, by)
            return tickets.ticket_of(row)

    def change(self, ticket_id: str, change: TicketChange) -> Ticket:
        with self._db.write() as session:
            row = _open_ticket(session, ticket_id)
            self._recategorise(session, row, change.category)
            row.priority = change.priority or row.priority
            tickets.assign(row, change.assignee if "assignee" in change.model_fields_set else row.assignee)
            return tickets.ticket_of(row)

    def add_note(self, ticket_id: str, text: str, by: str) -> Note:
        with self._db.write() as session:
            return notes.add(session, tickets.locked(session, ticket_id).issue_id, text, by)

    def notes(self, ticket_id: str) -> list[Note]:
        with self._db.read() as session:
            return notes.of_issues(session, [tickets.get(session, ticket_id).issue_id])

    def reply(self, ticket_id: str, response: str, by: str, last_seen: str | None = None) -> Ticket:
        with self._db.write() as session:
            messages.require_seen(session, tickets.locked(session, ticket_id).customer_id, last_seen, response, by)
            row = _open_ticket(session, ticket_id)
            send_reply(session, row, response, by)
            return tickets.ticket_of(row)

    def resolve(self, ticket_id: str, resolution: Resolution, by: str) -> Ticket:
        self._engine.require_sections(resolution, *resolution.issues.values())
        with self._db.write() as session:
            row = tickets.locked(session, ticket_id)
            messages.require_seen(session, row.customer_id, resolution.last_seen, resolution.response, by)
            if row.status != "resolved":
                self.close(session, row, resolution, by)
            elif not _repeats(row, resolution):
                raise Conflict("This ticket is resolved already, in another way.")
            ticket = tickets.ticket_of(row)
        self._learning.learn_from([one.issue_id for one in ticket.issues])
        return ticket

    def hand_back(self, ticket_id: str, last_seen: str | None = None) -> Ticket:
        """Closes the ticket and leaves its issues open, so that the agent answers again. It teaches nothing."""
        with self._db.write() as session:
            row = _open_ticket(session, ticket_id)
            messages.require_seen(session, row.customer_id, last_seen, None, "")
            hand_back(session, row)
            return tickets.ticket_of(row)

    def file_resolved(self, issue_id: str, resolution: Resolution, by: str) -> None:
        """Resolve an issue that has no open ticket. It gets one that was never in the queue, to teach from."""
        self._engine.require_sections(resolution)
        with self._db.write() as session:
            row = issues.locked(session, issue_id)
            issue = issues.issue_of(row)
            messages.require_seen(session, row.customer_id, resolution.last_seen, resolution.response, by)
            if issue.status == "with_staff":
                raise Conflict("This issue has just been handed over. Resolve its ticket.")
            if issue.status == "open" or issue.resolved_by != "staff":
                ticket = tickets.new(row.customer_id, issue, HandOff(reasons={}, priority="low", team=""), session.now)
                ticket.after_seq = messages.last_seq(session, issue_id)
                session.add(ticket)
                self.close(session, ticket, resolution, by)
                ticket.answered_at, row.lessons_due = None, row.lessons_due + 1
        self._learning.learn_from([issue_id])

    def close(self, session: Transaction, row: TicketRow, resolution: Resolution, by: str) -> None:
        parts = [row, *row.joined]
        self._recategorise(session, row, resolution.category)
        if resolution.response:
            send_reply(session, row, resolution.response, by)
        row.notes, row.assignee = resolution.notes, row.assignee or by
        judge_ticket(session, row, resolution)
        for part in parts:
            part.resolved_at = session.now
            tickets.move(part, "resolved")
            issue = issues.issue_of(issues.locked(session, part.issue_id))
            issues.save(session, row.customer_id, issue.resolved("staff", session.now))
            decisions.resolved(session, issue.id, session.now, confirmed=resolution.successful)
        actions.lapse_with_ticket(session, row.id)
        outbox.publish(session, "ticket.resolved", row.id)

    def _recategorise(self, session: Transaction, row: TicketRow, category: str | None) -> None:
        if category and category != row.category:
            self._engine.require_category(category)
            row.miscategorised = category != (row.intent["category"] if row.intent else row.category)
            row.category, row.team = category, self._engine.settings.all_categories[category].team
            issue = issues.issue_of(issues.locked(session, row.issue_id))
            issues.save(session, row.customer_id, issue.model_copy(update={"category": category})).lessons_due += 1
            decisions.recategorise(session, issue.id, category)


def hand_back(session: Transaction, row: TicketRow) -> None:
    for part in [row, *row.joined]:
        part.resolved_at = session.now
        tickets.move(part, "resolved")
        issue = issues.issue_of(issues.locked(session, part.issue_id))
        issues.save(session, row.customer_id, issue.handed_back())
    actions.lapse_with_ticket(session, row.id)
    outbox.publish(session, "ticket.resolved", row.id)


def judge_ticket(session: Transaction, row: TicketRow, resolution: TicketVerdict) -> None:
    """Records what staff say answers each of its issues, and so whether the agent's drafts were right."""
    parts = [row, *row.joined]
    if unknown := resolution.issues.keys() - {part.issue_id for part in parts}:
        raise Refused(f"The issue {min(unknown)} is not on this ticket.")
    for named in (resolution, *resolution.issues.values()):
        sources.require(session, named.source_ids)
    written = tickets.replies(session, row)
    for part in parts:
        named = _named_for(part, resolution, several=len(parts) > 1)
        part.draft_correct = verdict_on(Draft.model_validate(part.draft) if part.draft else None, written, named)
        part.source_ids, part.section_ids, part.successful = named.source_ids, named.section_ids, resolution.successful


def send_reply(session: Transaction, row: TicketRow, response: str, by: str) -> None:
    """On the channel that the customer last wrote on. The same words twice in a row arrive once."""
    last = messages.last_by_a_person(session, row.issue_id)
    is_repeat = last and last.role == "staff" and last.text == response and last.seq > row.after_seq
    if last and is_repeat and mail_states.of_messages(session, [last.id]).get(last.id) not in LOST:
        return
    written = messages.last_by_a_person(session, row.issue_id, written=True)
    channel = written.channel if written else row.channel
    about = {"issue_id": row.issue_id, "author": by, "thread_id": threads.of_issue(session, row.issue_id)}
    messages.send(session, messages.add(session, row.customer_id, "staff", response, channel, sent_at=None, **about))
    row.response, row.answered_at, row.assignee = response, row.answered_at or session.now, row.assignee or by
    tickets.move(row, "waiting")
    issue = issues.issue_of(issues.locked(session, row.issue_id))
    issue.awaits_answer = issue.awaits_answer or calls_for_answer(response)
    issue.staff_at = session.now if channel == "chat" else None
    issues.save(session, row.customer_id, issue)


def _named_for(part: TicketRow, resolution: TicketVerdict, *, several: bool) -> Naming:
    """Where a ticket has several issues, what is named for the whole does not say which of them it answers."""
    return resolution.issues.get(part.issue_id) or (Naming() if several else resolution)


def _open_ticket(session: Transaction, ticket_id: str) -> TicketRow:
    row = tickets.locked(session, ticket_id)
    if row.status == "resolved":
        raise Conflict("This ticket is resolved already.")
    return row


def _repeats(row: TicketRow, resolution: Resolution) -> bool:
    named = _named_for(row, resolution, several=bool(row.joined))
    same_verdict = (row.source_ids, row.section_ids, row.successful) == (
        named.source_ids,
        named.section_ids,
        resolution.successful,
    )
    return same_verdict and resolution.response in (None, row.response) and resolution.category in (None, row.category)
