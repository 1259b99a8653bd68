"""Turning a customer's own record into sentences."""

from datetime import date
from itertools import pairwise

from tierone.domain.customers import Order, Profile
from tierone.domain.drafts import Facts
from tierone.domain.entities import same_order
from tierone.domain.intent import Intent
from tierone.domain.rules import Rules

_RECENT_ORDERS = 3
# The statuses under which no money was kept.
_NOT_CHARGED = {"refunded", "cancelled", "canceled", "failed", "declined", "void"}


def standing(profile: Profile, asked: str, confidence: float) -> Facts:
    """The plan and the lock. `asked` is the fact that the message asks for, if any."""
    plan = [f"You are on the {profile.plan} plan."] if profile.plan else []
    lock = [] if profile.locked is None else [f"Your account is {'locked' if profile.locked else 'not locked'}."]
    lines = {"plan": plan, "locked": lock}.get(asked, [])
    for_staff = [f"Plan: {profile.plan}."] * len(plan) + ["The account is locked."] * bool(profile.locked)
    return Facts(lines=lines or lock * bool(profile.locked), confidence=confidence * bool(lines), for_staff=for_staff)


def purchases(
    profile: Profile, intent: Intent, order_ids: list[str], asked: str, confidence: float, rules: Rules
) -> Facts:
    """The orders that the message points to, or else the latest."""
    named = [order for order in profile.orders if any(same_order(order.id, wanted) for wanted in order_ids)]
    orders = named or _by_amount(profile.orders, intent) or _latest_first(profile.orders)
    lines = [describe(order) for order in orders[:_RECENT_ORDERS]]
    facts = Facts(for_staff=standing(profile, "", 0).for_staff + lines)
    if twins := double_charge(profile.orders, orders[:_RECENT_ORDERS], rules):
        twice = f"Orders {twins[0].id} and {twins[1].id} look like a double charge of {_amount(twins[0])}."
        facts.for_staff.append(twice)
        facts.needs_staff = twice if asked == "double_charge" else None
    if order_ids and not named and asked != "none":
        facts.needs_staff = f"Order {order_ids[0]} is not on their record."
    elif asked == "order" and lines:
        facts.lines, facts.confidence = lines, confidence
    return facts


def double_charge(orders: list[Order], of_interest: list[Order], rules: Rules) -> tuple[Order, Order] | None:
    charged = [order for order in orders if order.amount and order.date and order.status.lower() not in _NOT_CHARGED]
    for one, other in pairwise(sorted(charged, key=lambda order: (order.currency, order.amount, order.date))):
        alike = (one.amount, one.currency) == (other.amount, other.currency)
        close = (_day(other) - _day(one)).days <= rules.double_charge_days
        if alike and close and (one in of_interest or other in of_interest):
            return one, other
    return None


def describe(order: Order) -> str:
    what = f" ({order.description})" if order.description else ""
    when = f" of {order.date.day} {order.date:%B %Y}" if order.date else ""
    details = ", ".join(filter(None, [_amount(order), order.status]))
    return f"Order {order.id}{what}{when}: {details or 'on record'}."


def _by_amount(orders: list[Order], intent: Intent) -> list[Order]:
    said = {"".join(filter(str.isdigit, entity.value)) for entity in intent.entities if entity.type == "amount"}
    return _latest_first([o for o in orders if o.amount and said & {f"{o.amount:.0f}", f"{o.amount * 100:.0f}"}])


def _latest_first(orders: list[Order]) -> list[Order]:
    return sorted(orders, key=_day, reverse=True)


def _day(order: Order) -> date:
    return order.date or date.min


def _amount(order: Order) -> str:
    return "" if order.amount is None else f"{order.amount:.2f} {order.currency}".strip()
