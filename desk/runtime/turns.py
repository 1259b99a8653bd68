"""Running turns: each message is kept first, and then takes effect once, in its customer's order."""

import logging
from collections.abc import Sequence
from contextvars import Context
from dataclasses import dataclass
from datetime import timedelta

from langchain_core.runnables import RunnableConfig

from tierone.desk.runtime.engine import Engine
from tierone.desk.staff.hand_over import hand_over
from tierone.domain.conversation.inquiry import Inquiry, Reply
from tierone.domain.conversation.intent import Intent
from tierone.domain.conversation.issues import Issue, is_return, with_message
from tierone.domain.conversation.notices import acknowledgement
from tierone.domain.conversation.placement import ongoing_issue
from tierone.domain.conversation.trace import Trace
from tierone.domain.conversation.turn import Incoming, Meter
from tierone.domain.errors import NotFound, Overtaken, Unavailable
from tierone.domain.policy.escalation import priority_of
from tierone.nodes.recall import Accepted
from tierone.stores.conversations import customers, issues, turns
from tierone.stores.escalation import decisions, tickets
from tierone.stores.sql.database import unavailable
from tierone.stores.sql.tables import CustomerRow, TurnRow

# A message that has failed this often may be what brings the process down.
_MOST_ATTEMPTS = 3
_FAILED = {"model_error": "The agent failed on this message."}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Receipt:
    """Stands for a message that is safely kept."""

    message_id: str
    customer_id: str
    conversation_id: str | None = None
    """What an unverified writer calls their conversation, which stays so after staff link it."""

    @classmethod
    def of(cls, row: TurnRow, inquiry: Inquiry) -> "Receipt":
        return cls(row.message_id, row.customer_id, None if inquiry.verified else inquiry.conversation_id)


class Turns:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._db = engine, engine.db

    def accept(self, inquiries: Sequence[Inquiry], *, wants_person: bool = False) -> list[Receipt]:
        """All or none."""
        with self._db.write() as session:
            return [Receipt.of(turns.accept(session, one, wants_person=wants_person), one) for one in inquiries]

    def finish(self, receipt: Receipt) -> Reply:
        """Run the message, after any earlier one of its customer. One that has been run gives its reply again."""
        owner, reply = receipt.customer_id, None
        while reply is None:
            with self._engine.storage.locks.hold(owner):
                owner, reply = self._finish_up_to(receipt.message_id, owner)
        reply.conversation_id = receipt.conversation_id or reply.conversation_id
        return reply

    def finish_abandoned(self, older_than: timedelta) -> None:
        """The messages that a crash or an outage left without a reply."""
        with self._db.read() as session:
            waiting = turns.customers_waiting(session, session.now - older_than)
        for owner in waiting:
            with self._engine.storage.locks.hold(owner):
                while self._run_next(owner, None):
                    pass

    def _finish_up_to(self, message_id: str, owner: str) -> tuple[str, Reply | None]:
        """Gives no reply, and the new owner, if staff have linked the conversation meanwhile."""
        while self._run_next(owner, message_id):
            pass
        with self._db.read() as session:
            if not (row := session.get(TurnRow, message_id)):
                raise NotFound("This customer has been erased.")
            return row.customer_id, Reply.model_validate(row.reply) if row.reply else None

    def _run_next(self, owner: str, last_id: str | None) -> bool:
        """Run the customer's earliest unfinished message. Says whether there may be more, up to `last_id`."""
        with self._db.read() as session:
            rows = turns.unfinished(session, owner)
            if not rows or (last_id and last_id not in (row.message_id for row in rows)):
                return False
            row, message = rows[0], turns.incoming(rows[0], session.get_one(CustomerRow, owner))
        self._engine.services.embedder.start(message.words)
        if message.id != last_id:
            with self._db.write() as session:
                turns.count_attempt(session, message.id)
        meter = Meter.start(self._engine.settings.turn_deadline_seconds)
        try:
            self._run(message, meter, _FAILED if row.attempts >= _MOST_ATTEMPTS else row.for_staff)
        except Overtaken:
            return True
        return message.id != last_id

    def _run(self, message: Incoming, meter: Meter, for_staff: dict[str, str] | None) -> None:
        engine, checkpoints = self._engine, self._engine.storage.checkpoints
        engine.catch_up()
        if for_staff:
            return self._hand_over_unread(message, meter, for_staff)
        config: RunnableConfig = {"configurable": {"thread_id": message.customer_id}}
        state = {"accepted": Accepted(message=message, meter=meter).model_dump(mode="json")}
        try:
            # In a context of its own, the run is no child of a caller's chain, so no caller can stream its drafts.
            Context().run(engine.graph.invoke, state, config, durability="exit")
            checkpoints.prune([message.customer_id])
        except (Overtaken, Unavailable):
            raise
        except checkpoints.faults as error:
            # A checkpoint that could not be saved is caught up from SQL.
            with self._db.read() as session:
                if session.get_one(TurnRow, message.id).type is None:
                    raise unavailable(error) from error
        except Exception:
            log.exception("turn failed", extra={"message_id": message.id})
            checkpoints.delete_thread(message.customer_id)
            self._hand_over_unread(message, meter, _FAILED)
        return None

    def _hand_over_unread(self, message: Incoming, meter: Meter, reasons: dict[str, str]) -> None:
        """Works whatever is wrong with the message. One that is only over the cap is read, for its priority."""
        engine, rules, at = self._engine, self._engine.settings, message.sent_at
        unread = Intent(category="other", confidence=0, signals=["vague"])
        intent = engine.classifier.read(message.words).intent if list(reasons) == ["reply_cap"] else unread
        with self._db.write() as session:
            row = turns.claim(session, message)
            known = ongoing_issue(message, issues.candidates(session, message, rules), rules)
            opened = known or Issue(category="other", opened_at=at, last_at=at)
            issue = with_message(opened, message.words, unread, message.channel, at, rules)
            if is_return(known, issue):
                decisions.came_back(session, issue.id, at, angry=False)
            customer = customers.lock(session, message.customer_id)
            ticket = hand_over(session, engine, customer, issue, reasons, inquiry=message.words)
            priority = priority_of(intent, customers.context(session, customer, at), [], rules)
            tickets.customer_wrote(ticket, priority, [*reasons, *intent.alarms])
            decision = decisions.of_contact(session, issue)
            reply = Reply(
                type="acknowledgement",
                conversation_id=message.conversation_id,
                issue_id=issue.id,
                contact_count=issue.contact_count,
                decision_id=decision and decision.id,
                threshold_used=decision and decision.threshold_used,
                ticket_id=ticket.id,
                priority=ticket.priority,
            )
            if issue.status != "with_staff":
                wait = tickets.wait_for(session, ticket, at, rules)
                reply.type, reply.message = "escalation", acknowledgement(ticket.priority, wait, "en")
                if "reply_cap" in reasons:  # The writer may be a robot, which would answer this too.
                    reply.message = ""
                reply.reasons, reply.estimated_wait_seconds = ticket.reasons.split(), wait.seconds
            turns.finish(session, row, reply, Trace(path=["escalate", "record"], rules=reasons), meter, rules)
