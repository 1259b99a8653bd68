"""The last checks before a call, and telling the customer or staff how it went."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Literal

from tierone.desk.runtime.deliveries import NotYet
from tierone.desk.runtime.engine import Engine
from tierone.desk.staff.queue import Queue
from tierone.domain.conversation.notices import filled
from tierone.domain.conversation.replies import as_letter
from tierone.domain.fields import storable
from tierone.domain.policy.hand_off_note import Case
from tierone.domain.records.actions import Action
from tierone.domain.records.customers import Profile
from tierone.domain.records.tickets import Resolution
from tierone.domain.text import clip
from tierone.stores.access import accounts
from tierone.stores.actions import actions, autonomy
from tierone.stores.actions.action_tables import ActionRow
from tierone.stores.conversations import customers, issues, messages, turns
from tierone.stores.delivery import outbox
from tierone.stores.escalation import decisions, notes, tickets
from tierone.stores.escalation.hand_offs import hand_over, outside_turn
from tierone.stores.help_desks import threads
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import CustomerRow, TicketRow

Outcome = Literal["done", "failed", "unknown"]

_US = "Tierone"
# A ticket that has any other reason still needs a person once its action is done.
_SETTLED_BY_THE_ACTION = {"cannot_handle", "low_confidence", "unsupported_claim", "draft_only", "model_error"}
_ADVICE = {
    "failed": "failed, and the customer has been promised nothing.",
    "unknown": "may or may not have been done. It is not called again: look in your own system, and say which.",
    "lapsed": "was not called.",
}


class Outcomes:
    def __init__(self, engine: Engine, queue: Queue) -> None:
        self._engine, self._db, self._settings, self._queue = engine, engine.db, engine.settings, queue

    @staticmethod
    def locked(session: Transaction, action_id: str) -> ActionRow:
        customers.lock(session, actions.get(session, action_id).customer_id)
        return actions.get(session, action_id, lock=True)

    def look_up(self, action_id: str) -> None:
        """Brings the customer's record up to date from the team's system, which may lapse the action."""
        if lookup := self._engine.services.lookup:
            with self._db.read() as session:
                customer = session.get_one(CustomerRow, actions.get(session, action_id).customer_id)
            if profile := lookup.profile(customer.email):
                with self._db.write() as session:
                    customers.save_profile(session, customers.lock(session, customer.id).id, profile)

    def is_due(self, action_id: str) -> bool:
        """One that an earlier try began to call is not, and its outcome is unknown."""
        with self._db.write() as session:
            row = self.locked(session, action_id)
            if row.status == "approved" and row.called_at:
                self._end_badly(session, row, "unknown", "Tierone stopped in the middle of the call.")
            elif row.status == "approved" and (why := self._obstacle(session, row)):
                self._end_badly(session, row, "lapsed", why)
            return row.status == "approved"

    @contextmanager
    def calling(self, action_id: str) -> Iterator[Action | None]:
        """Gives the action if it may be called now. Its customer's turns, and their erasure, wait meanwhile."""
        with self._db.read() as session:
            owner = actions.get(session, action_id).customer_id
        with self._engine.storage.locks.hold(owner):
            with self._db.write() as session:
                row = self.locked(session, action_id)
                thread_id = threads.of_issue(session, row.issue_id)
                if turns.unfinished(session, owner) or (thread_id and threads.has_news(session, thread_id)):
                    # A message that has not been read yet may withdraw the request.
                    raise NotYet(session.now + timedelta(seconds=1))
                is_free = row.status == "approved" and not row.called_at
                if is_free and (why := self._obstacle(session, row)):
                    self._end_badly(session, row, "lapsed", why)
                elif is_free:
                    row.called_at = session.now
            yield actions.action_of(row) if is_free and row.called_at else None

    def finish(self, action_id: str, outcome: Outcome, detail: str) -> None:
        """`detail` may be a tool's own words. They are shown to staff, and decide nothing."""
        with self._db.write() as session:
            row, detail = self.locked(session, action_id), clip(str(storable(detail)), 500)
            if row.status == "approved" and outcome != "done":
                self._end_badly(session, row, outcome, detail)
            elif row.status in ("approved", "unknown") and outcome == "done":
                self.succeed(session, row, detail)

    def succeed(self, session: Transaction, row: ActionRow, detail: str) -> None:
        actions.move(session, row, "done", detail or None)
        call, rule = actions.call_of(row), self._settings.actions.get(row.name)
        if not rule or rule.arguments.keys() != call.arguments.keys():
            return
        self._tell_customer(session, row, filled(rule.done, call.arguments))
        ticket, issue = tickets.handling(session, row.issue_id), issues.issue_of(issues.get(session, row.issue_id))
        if row.alone:
            accounts.record(session, _US, "run_action", row.id, f"name: {row.name}")
            row.review = (
                "waiting" if self._engine.services.random.random() < self._settings.action_review_rate else None
            )
        if ticket and ticket.id == row.ticket_id and _is_settled(session, ticket, row):
            self._queue.close(session, ticket, Resolution(), row.decided_by or _US)
        elif row.alone and issue.status == "open":
            issues.save(session, row.customer_id, issue.resolved("staff", session.now))
            decisions.resolved(session, issue.id, session.now, confirmed=False)

    def _obstacle(self, session: Transaction, row: ActionRow) -> str | None:
        if withdrawal := row.detail:
            return withdrawal
        if row.name not in self._settings.actions:
            return "It is no longer one of the actions in the settings."
        if not actions.call_of(row).still_holds(customers.profile_of(session.get_one(CustomerRow, row.customer_id))):
            return actions.CHANGED
        granted = autonomy.get(session)
        is_stopped = row.alone and (granted.stopped or row.name not in granted.limits)
        return "It may no longer run alone." if is_stopped else None

    def _end_badly(
        self, session: Transaction, row: ActionRow, status: Literal["failed", "unknown", "lapsed"], detail: str
    ) -> None:
        actions.move(session, row, status, detail)
        news = f"The action {row.name} {_ADVICE[status]} {detail}"
        ticket, thread_id = tickets.handling(session, row.issue_id), threads.of_issue(session, row.issue_id)
        if ticket and ticket.status != "resolved":
            tickets.customer_wrote(ticket, "high", [])
            note = notes.add_row(session, ticket.issue_id, news, _US)
            if ticket.thread_id:
                outbox.send(session, ticket.thread_id, "thread.note", str(note.seq))
        else:
            ticket = self._hand_over(session, row, news)
            if row.alone:
                self._tell_customer(session, row, self._engine.policy.voice.say("low"))
            if thread_id:
                tickets.keep_in(ticket, thread_id)
                threads.call_staff(session, thread_id, ticket.id)
        row.ticket_id = ticket.id

    def _hand_over(self, session: Transaction, row: ActionRow, news: str) -> TicketRow:
        issue, customer = issues.issue_of(issues.get(session, row.issue_id)), customers.lock(session, row.customer_id)
        case = Case(issue=issue, verified=True, reasons={"cannot_handle": news}, facts=actions.call_of(row).facts)
        hand_off = outside_turn(session, customer, case, self._settings).model_copy(update={"priority": "high"})
        threshold = self._engine.policy.threshold(issue.category).threshold
        return hand_over(session, customer.id, issue, hand_off, threshold, session.now)[0]

    def _tell_customer(self, session: Transaction, row: ActionRow, words: str) -> None:
        """In a help desk, draft-only mode leaves it to staff, in a private note."""
        policy, thread_id = self._engine.policy, threads.of_issue(session, row.issue_id)
        if thread_id and policy.is_draft_only(issues.get(session, row.issue_id).category):
            news = f"The action {row.name}: {row.status}. Draft-only mode is on, so this was not sent:\n{words}"
            outbox.send(session, thread_id, "thread.note", str(notes.add_row(session, row.issue_id, news, _US).seq))
            return
        written = messages.last_by_a_person(session, row.issue_id, written=True)
        channel, customer = written.channel if written else "chat", session.get_one(CustomerRow, row.customer_id)
        name = (customers.profile_of(customer) or Profile()).name or customer.mail_name or ""
        language = turns.language_at(session, row.customer_id, row.created_at)
        text = as_letter(words, name, policy.voice, language) if channel == "email" else words
        said = messages.add(
            session, row.customer_id, "agent", text, channel, issue_id=row.issue_id, thread_id=thread_id
        )
        messages.send(session, said)


def _is_settled(session: Transaction, ticket: TicketRow, row: ActionRow) -> bool:
    """Whether the request was all that the ticket was about. One in another help desk is closed there."""
    if ticket.status == "resolved" or ticket.thread_id or ticket.joined:
        return False
    wrote_since = any(one.sent_at > row.created_at for one in messages.of_issue(session, row.issue_id, "customer"))
    has_more = len(actions.of_ticket(session, ticket.id)) > 1 or ticket.created_at < row.created_at - timedelta(
        minutes=1
    )
    return not (wrote_since or has_more) and _SETTLED_BY_THE_ACTION.issuperset(ticket.reasons.split())
