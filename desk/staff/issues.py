"""What happens to an issue outside a turn: a take-over, a resolution, feedback, an outcome, or silence."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from tierone.desk.runtime.engine import Engine
from tierone.desk.runtime.learning import Learning
from tierone.desk.runtime.turns import Receipt, Turns
from tierone.desk.staff.queue import Queue, send_reply
from tierone.domain.conversation.inquiry import Inquiry
from tierone.domain.conversation.intent import UNREAD
from tierone.domain.conversation.issues import Issue
from tierone.domain.conversation.waiting import waiting_for
from tierone.domain.errors import Conflict, NotFound
from tierone.domain.learning.teaching import Feedback
from tierone.domain.policy.decisions import Decision
from tierone.domain.policy.hand_off_note import Case
from tierone.domain.policy.thresholds import Outcome
from tierone.domain.records.tickets import Resolution, Ticket
from tierone.stores.conversations import customers, issues, messages, turns
from tierone.stores.escalation import decisions, tickets
from tierone.stores.escalation.hand_offs import hand_over, outside_turn
from tierone.stores.help_desks import threads
from tierone.stores.learning import lessons
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import CustomerRow, IssueRow

_TAKEN_OVER = {"taken_over": "Staff took the conversation over."}
_SETTLED_AT_ONCE, _LATEST = 200, 8


class Issues:
    def __init__(self, engine: Engine, queue: Queue, learning: Learning, turns: Turns) -> None:
        self._turns = turns
        self._engine, self._db, self._queue, self._learning = engine, engine.db, queue, learning

    def take_over(
        self,
        issue_id: str,
        by: str,
        response: str | None = None,
        *,
        last_seen: str | None = None,
        politely: bool = False,
    ) -> Ticket:
        """A turn in progress on the issue is dropped. With `politely`, a colleague's ticket is not taken."""
        with self._db.write() as session:
            row, held = issues.locked(session, issue_id), tickets.handling(session, issue_id)
            if politely and held and held.status != "resolved" and held.assignee not in (None, by):
                raise Conflict(f"{held.assignee} has this ticket now. Reload the page to see it, or to reassign it.")
            messages.require_seen(session, row.customer_id, last_seen, response, by)
            return self._take(session, customers.lock(session, row.customer_id), issues.issue_of(row), by, response)

    def take_over_conversation(self, conversation_id: str, by: str, response: str | None = None) -> Ticket:
        """Its latest unresolved issue, or else a new one, with every message that is still being answered."""
        with self._db.write() as session:
            found = customers.by_conversation(session, conversation_id)
            return self.take_over_in(session, found.linked_to or found.id, by, response=response)

    def take_over_in(
        self, session: Transaction, owner: str, by: str, issue_id: str | None = None, response: str | None = None
    ) -> Ticket:
        """`issue_id` stands in for the customer's latest unresolved issue."""
        customer = customers.lock(session, owner)
        waiting = [row.message for row in turns.unfinished(session, owner)]
        named = issues.get(session, issue_id) if issue_id else None
        latest = named if named and named.customer_id == owner else issues.latest_unresolved(session, owner)
        gap = timedelta(minutes=self._engine.settings.contact_gap_minutes)
        if latest and (not waiting or waiting[0].sent_at - latest.last_at < gap):
            issue = issues.issue_of(latest)
        else:
            at = waiting[0].sent_at if waiting else session.now
            issue = issues.issue_of(issues.save(session, owner, Issue(category="other", opened_at=at, last_at=at)))
        for message in waiting:
            message.issue_id = issue.id
        return self._take(session, customer, issue, by, response, "\n".join(one.text for one in waiting))

    def resolve(self, issue_id: str, resolution: Resolution, by: str) -> Issue:
        """One that staff settled elsewhere, such as by phone."""
        with self._db.read() as session:
            ticket = tickets.handling(session, issue_id)
        if ticket and ticket.status != "resolved":
            self._queue.resolve(ticket.id, resolution, by)
        else:
            self._queue.file_resolved(issue_id, resolution, by)
        with self._db.read() as session:
            return issues.issue_of(issues.get(session, issue_id))

    def feedback(self, issue_id: str, feedback: Feedback, message_id: str | None = None) -> None:
        """Rates one answer: the issue's latest, unless another is named. A comment can ask for a person."""
        intent = self._engine.classifier.read(feedback.comment).intent if feedback.comment else UNREAD
        receipt = None
        with self._db.write() as session:
            row = issues.locked(session, issue_id)
            answers = messages.answers_on(session, issue_id)
            answer = messages.find(session, message_id) if message_id else next(reversed(answers), None)
            given = (feedback.satisfaction, feedback.comment)
            if given == ((answer.rating, answer.comment) if answer else (row.satisfaction, row.comment)):
                return
            if answer:
                answer.rating, answer.comment = given
            if not (answer and answers and answer.seq < answers[-1].seq):
                self._take_feedback(session, row, feedback, angry=intent.is_angry)
                row.rated_seq = answer.seq if answer else None
            if intent.alarms and feedback.comment:
                receipt = self._as_message(session, row, feedback.comment, answer.channel if answer else "chat")
        if receipt:
            self._turns.finish(receipt)
        self._learning.learn_from([issue_id])

    def _take_feedback(self, session: Transaction, row: IssueRow, feedback: Feedback, *, angry: bool) -> None:
        issue = issues.issue_of(row)
        if feedback.satisfaction == "satisfied" and issue.status != "with_staff":
            if issue.status == "open" or issue.resolved_by == "quiet":
                issue = issue.resolved("customer", session.now)
            decisions.resolved(session, issue.id, session.now, confirmed=True)
        elif angry and feedback.satisfaction != "satisfied":
            decisions.came_back(session, issue.id, session.now, angry=True)
        if issue.attempts and issue.resolved_by != "staff" and feedback.satisfaction != "neutral":
            issue.attempts[-1].failed = feedback.satisfaction == "dissatisfied"
        issues.save(session, row.customer_id, issue)
        is_disputed = feedback.satisfaction == "dissatisfied" and lessons.were_given_by_staff(session, issue.id)
        row.disputed_at = session.now if is_disputed else None
        row.satisfaction, row.comment, row.lessons_due = feedback.satisfaction, feedback.comment, row.lessons_due + 1

    def _as_message(self, session: Transaction, row: IssueRow, comment: str, channel: Any) -> Receipt:
        """A comment that calls for staff is run as the customer's next message on that issue."""
        customer = session.get_one(CustomerRow, row.customer_id)
        inquiry = Inquiry.model_construct(
            email=customer.email,
            text=comment,
            verified=customer.verified,
            channel=channel,
            conversation_id=None if customer.verified else customer.conversation_id,
        )
        turn = turns.accept(session, inquiry)
        turn.message.thread_id, turn.message.issue_id = threads.of_issue(session, row.id), row.id
        return Receipt.of(turn, inquiry)

    def set_outcome(self, decision_id: str, outcome: Outcome) -> Decision:
        with self._db.write() as session:
            row = decisions.get(session, decision_id)
            decisions.set_outcome(session, row, outcome, session.now, confirmed=outcome == "resolved")
            return decisions.decision_of(row)

    def settle_quiet(self) -> None:
        """An open issue that has been silent for long enough is resolved, as of the end of that silence."""
        quiet = timedelta(days=self._engine.settings.quiet_days)
        while self._settle_some(quiet) == _SETTLED_AT_ONCE:
            pass

    def _settle_some(self, quiet: timedelta) -> int:
        with self._db.read() as session:
            found = issues.quiet_since(session, session.now - quiet, _SETTLED_AT_ONCE)
        for issue_id in found:
            with suppress(NotFound), self._db.write() as session:
                row = issues.locked(session, issue_id)
                if row.status == "open" and (at := row.last_at + quiet) <= session.now:
                    issues.save(session, row.customer_id, issues.issue_of(row).resolved("quiet", at))
                    decisions.resolved(session, issue_id, at, confirmed=False)
        return len(found)

    def _take(
        self,
        session: Transaction,
        customer: CustomerRow,
        issue: Issue,
        by: str,
        response: str | None,
        inquiry: str = "",
    ) -> Ticket:
        case = Case(issue=issue, latest=inquiry, verified=customer.verified, reasons=_TAKEN_OVER)
        hand_off = outside_turn(session, customer, case, self._engine.settings)
        threshold = self._engine.policy.threshold(issue.category).threshold
        asked = messages.of_issue(session, issue.id, "customer")
        if in_chat := not asked or asked[-1].channel == "chat":
            issue = issue.model_copy(update={"staff_at": session.now})
        others = issues.of_customer(session, customer.id, _LATEST)
        since = waiting_for(
            [issues.issue_of(one) for one in others], "chat", issue.last_at, self._engine.settings
        ).sitting_since
        joins = tickets.of_sitting(session, customer.id, since) if in_chat and issue.contacts else None
        own, _ = hand_over(session, customer.id, issue, hand_off, threshold, session.now, joins=joins)
        ticket = tickets.lead_of(session, own)
        ticket.channel = asked[-1].channel if asked else ticket.channel
        tickets.assign(ticket, by)
        if response:
            send_reply(session, ticket, response, by)
        session.flush()
        return tickets.ticket_of(ticket)
