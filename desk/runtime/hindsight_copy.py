"""Copying messages and decisions to Hindsight, and the decision log back from it."""

from collections.abc import Collection

from tierone.desk.runtime.deliveries import Delivery
from tierone.desk.runtime.engine import Engine
from tierone.domain.records.customers import Message
from tierone.stores.conversations import issues, messages
from tierone.stores.conversations.hindsight import Memory, category_bank
from tierone.stores.escalation import decisions
from tierone.stores.sql.tables import CustomerRow


class HindsightCopy:
    name = "hindsight"
    events: Collection[str] = ("message", "decision", "decision.erased", "memory.erased")
    # An erasure must not overtake the copy that it erases.
    in_order = True

    def __init__(self, engine: Engine, memory: Memory) -> None:
        self._engine, self._db, self._memory = engine, engine.db, memory

    def send(self, delivery: Delivery) -> None:
        holder, _, document_id = delivery.subject_id.partition("/")
        match delivery.event:
            case "message":
                self._copy_message(holder)
            case "decision":
                self._copy_decision(holder)
            case "decision.erased":
                self._memory.forget(category_bank(holder), document_id)
            case "memory.erased":
                self._memory.forget(holder, document_id)

    def restore_decisions(self) -> int:
        """Add those that SQL lacks. Gives their number."""
        categories = self._engine.settings.all_categories
        found = [record for category in categories for record in self._memory.decisions(category)]
        with self._db.write() as session:
            return sum(decisions.restore(session, decision, pseudonym) for decision, pseudonym in found)

    def _copy_message(self, message_id: str) -> None:
        """An unverified conversation has no bank."""
        with self._db.read() as session:
            row = messages.find(session, message_id)
            verified = row and session.get_one(CustomerRow, row.customer_id).verified
        if row and verified:
            self._memory.retain_message(row.customer_id, Message.model_validate(row, from_attributes=True))

    def _copy_decision(self, decision_id: str) -> None:
        with self._db.read() as session:
            row = decisions.get(session, decision_id)
            owner = issues.get(session, row.issue_id).customer_id if row.issue_id else None
        pseudonym = self._memory.bank_of(owner) if owner else row.pseudonym or ""
        self._memory.retain_decision(decisions.decision_of(row), pseudonym)
