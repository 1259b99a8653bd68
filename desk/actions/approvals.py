"""What staff do with proposed actions."""

from tierone.desk.actions.outcomes import Outcomes
from tierone.desk.runtime.engine import Engine
from tierone.desk.staff.queue import send_reply
from tierone.domain.actions.calls import call_for, eligible
from tierone.domain.errors import Conflict, Refused
from tierone.domain.pagination import PAGE_SIZE, Page
from tierone.domain.records.actions import Action, ActionStatus
from tierone.domain.records.customers import Order, Profile
from tierone.stores.actions import actions
from tierone.stores.actions.action_tables import ActionRow
from tierone.stores.conversations import customers, messages
from tierone.stores.escalation import tickets
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import CustomerRow

_OFFERED = 20


class Approvals:
    def __init__(self, engine: Engine, outcomes: Outcomes) -> None:
        self._db, self._settings, self._outcomes = engine.db, engine.settings, outcomes

    def page(
        self, status: ActionStatus | None = None, cursor: str | None = None, limit: int = PAGE_SIZE
    ) -> Page[Action]:
        """The oldest first."""
        with self._db.read() as session:
            return actions.listed(session, status, cursor, limit)

    def get(self, action_id: str) -> Action:
        with self._db.read() as session:
            return actions.action_of(actions.get(session, action_id))

    def of_case(self, customer_id: str, issue_id: str, ticket_id: str | None) -> list[tuple[Action, list[Order]]]:
        """Each with the other orders that staff could approve it for."""
        with self._db.read() as session:
            rows = actions.of_customer(session, customer_id)
            return [
                (
                    actions.action_of(row),
                    self._other_orders(session, row)[:_OFFERED] if row.status == "proposed" else [],
                )
                for row in rows
                if row.issue_id == issue_id or (ticket_id and row.ticket_id == ticket_id)
            ]

    def approve(self, action_id: str, by: str, order_id: str | None = None, last_seen: str | None = None) -> Action:
        """With `order_id`, for another of that customer's orders."""
        if not self._settings.tools_url:
            raise Conflict("No tool can be called, because TIERONE_TOOLS_URL is not set.")
        self._outcomes.look_up(action_id)
        with self._db.write() as session:
            row = _proposed(session, action_id)
            messages.require_seen(session, row.customer_id, last_seen, None, by)
            if row.name not in self._settings.actions:
                raise Conflict(f"{row.name} is no longer one of the actions in the settings.")
            row.unchanged = order_id in (None, row.order_id)
            if not row.unchanged:
                self._change_order(session, row, order_id)
            actions.approve(session, row, by)
            return actions.action_of(row)

    def reject(self, action_id: str, by: str, response: str | None = None, last_seen: str | None = None) -> Action:
        """The ticket stays open."""
        with self._db.write() as session:
            row = _proposed(session, action_id)
            messages.require_seen(session, row.customer_id, last_seen, response, by)
            row.decided_by, row.decided_at, row.unchanged = by, session.now, False
            actions.move(session, row, "rejected")
            if response and row.ticket_id:
                send_reply(session, tickets.get(session, row.ticket_id), response, by)
            return actions.action_of(row)

    def settle(self, action_id: str, by: str, *, was_done: bool) -> Action:
        """Staff have looked in their own system for an outcome that was unknown."""
        with self._db.write() as session:
            if (row := self._outcomes.locked(session, action_id)).status != "unknown":
                raise Conflict(f"This action's outcome is not unknown. It is {row.status}.")
            if was_done:
                self._outcomes.succeed(session, row, f"{by} found that it was done.")
            else:
                actions.move(session, row, "failed", f"{by} found that it was not done.")
            return actions.action_of(row)

    def _other_orders(self, session: Transaction, row: ActionRow) -> list[Order]:
        rule, profile = self._settings.actions.get(row.name), _profile(session, row)
        taken = actions.acted_on(session, row.customer_id, row.name)
        return [one for one in eligible(rule, profile) if one.id not in taken] if rule and rule.needs_order else []

    def _change_order(self, session: Transaction, row: ActionRow, order_id: str | None) -> None:
        order = next((one for one in self._other_orders(session, row) if one.id == order_id), None)
        email = session.get_one(CustomerRow, row.customer_id).email
        call = order and call_for(row.name, self._settings.actions[row.name], email, _profile(session, row), order)
        if not call:
            raise Refused(f"This customer has no order {order_id} that {row.name} can be called for.")
        actions.set_call(row, call)


def _profile(session: Transaction, row: ActionRow) -> Profile:
    return customers.profile_of(session.get_one(CustomerRow, row.customer_id)) or Profile()


def _proposed(session: Transaction, action_id: str) -> ActionRow:
    if (row := Outcomes.locked(session, action_id)).status == "lapsed":
        raise Conflict(f"This proposal has lapsed. {row.detail}")
    if row.status != "proposed":
        decision = "rejected" if row.status == "rejected" else "approved"
        raise Conflict(f"{row.decided_by} has {decision} this already.")
    return row
