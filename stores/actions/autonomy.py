"""What each action has earned, and what admins have granted it."""

from datetime import timedelta

from sqlalchemy import select

from tierone.domain.actions.autonomy import agreement_bound, is_within
from tierone.domain.actions.calls import Call
from tierone.domain.records.actions import Autonomy, Earned
from tierone.stores.actions.action_tables import ActionRow
from tierone.stores.sql import shared
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import ValueRow

_NAME = "autonomy"


def get(session: Transaction) -> Autonomy:
    return Autonomy.model_validate(shared.get(session, _NAME))


def locked(session: Transaction) -> Autonomy:
    """Requests that arrive together are counted against the limits one at a time."""
    shared.get_or_make(session, _NAME, {})
    query = select(ValueRow.value).where(ValueRow.name == _NAME)
    return Autonomy.model_validate(session.scalar(query if session.is_sqlite else query.with_for_update()))


def save(session: Transaction, autonomy: Autonomy) -> None:
    shared.put(session, _NAME, autonomy.model_dump(mode="json"))


def allows(session: Transaction, autonomy: Autonomy, customer_id: str, call: Call) -> bool:
    if autonomy.stopped or not (limits := autonomy.limits.get(call.name)):
        return False
    same = select(ActionRow.seq).filter_by(
        customer_id=customer_id, name=call.name, order_id=call.order and call.order.id
    )
    if session.scalar(same.where(ActionRow.status.in_(["rejected", "failed"])).limit(1)):
        return False
    made = (ActionRow.name == call.name) & ActionRow.status.in_(["approved", "done", "unknown"])
    own = made & (ActionRow.customer_id == customer_id) & (ActionRow.decided_at > session.now - timedelta(days=30))
    today = made & ActionRow.alone & (ActionRow.decided_at > session.now - timedelta(days=1))
    return is_within(limits, call, session.count(own), session.count(today))


def earned(session: Transaction, autonomy: Autonomy, name: str, bar: float) -> Earned:
    own = ActionRow.name == name
    counted = own & (ActionRow.decided_at > since) if (since := autonomy.counted_since.get(name)) else own
    decided = session.count(counted & ActionRow.unchanged.is_not(None))
    unchanged = session.count(counted & ActionRow.unchanged)
    bound = agreement_bound(unchanged, decided)
    return Earned(
        name=name,
        decided=decided,
        unchanged=unchanged,
        lower_bound=bound,
        has_earned=bound >= bar,
        limits=autonomy.limits.get(name),
        ran_alone=session.count(own & ActionRow.alone & (ActionRow.status == "done")),
    )


def reviews_waiting(session: Transaction) -> int:
    return session.count(ActionRow.review == "waiting")
