"""Turning a customer's own record into sentences."""

import re
from datetime import UTC, date, datetime
from functools import lru_cache
from itertools import pairwise

from babel.numbers import get_currency_precision
from dateutil.parser import parse

from tierone.domain.conversation.drafts import Facts
from tierone.domain.conversation.entities import same_order
from tierone.domain.conversation.intent import Entity, Intent
from tierone.domain.records.customers import Order, Profile
from tierone.domain.settings.rule_settings import Rules

_RECENT_ORDERS, _CHECKED_ORDERS = 3, 10
_SURELY_AN_ORDER = 0.9
# A leap year, so that any day fits it.
_NO_YEAR = datetime(4, 1, 1, tzinfo=UTC)
# The statuses under which no money was kept.
NOT_CHARGED = {"refunded", "cancelled", "canceled", "failed", "declined", "void"}


def standing(profile: Profile, asked: str, confidence: float) -> Facts:
    """The plan and the lock. `asked` is the fact that the message asks for, if any."""
    plan = [f"You are on the {profile.plan} plan."] if profile.plan else []
    lock = [] if profile.locked is None else [f"Your account is {'locked' if profile.locked else 'not locked'}."]
    lines = {"plan": plan, "locked": lock}.get(asked, [])
    for_staff = [f"Plan: {profile.plan}."] * len(plan) + ["The account is locked."] * bool(profile.locked)
    return Facts(lines=lines or lock * bool(profile.locked), confidence=confidence * bool(lines), for_staff=for_staff)


def purchases(
    profile: Profile, pointers: list[Entity], text: str, asked: str, confidence: float, rules: Rules
) -> Facts:
    """The orders that the message points to by their id, amount or date, or else the latest."""
    orders = latest_first(profile.orders)
    meant, missing = pointed_to(orders, pointers, text)
    shown = (meant or orders)[:_RECENT_ORDERS]
    lines = [describe(order) for order in shown]
    facts = Facts(for_staff=standing(profile, "", 0).for_staff + lines, double_charge=asked == "double_charge")
    if missing and asked != "none":
        facts.needs_staff = f"No order on their record fits {missing}."
    elif asked == "order" and lines:
        facts.lines, facts.confidence = lines, confidence
    if twins := double_charge(orders, meant or orders[:_CHECKED_ORDERS], rules):
        twice = f"Orders {twins[0].id} and {twins[1].id} look like a double charge of {amount_of(twins[0])}."
        facts.for_staff.append(twice)
        facts.needs_staff = twice if asked == "double_charge" else facts.needs_staff
    elif asked == "double_charge":
        facts.needs_staff = "They ask about a double charge, and their record shows none."
    return facts


def needs_record(intent: Intent, asked: str, confidence: float, rules: Rules) -> bool:
    """Whether no article could answer. One can for "Where is my invoice?", which names no order."""
    is_particular = asked in ("plan", "locked") or (asked == "order" and bool(intent.order_ids))
    return is_particular and intent.says("own_record") and confidence >= rules.confidence_line


def double_charge(orders: list[Order], of_interest: list[Order], rules: Rules) -> tuple[Order, Order] | None:
    charged = [o for o in orders if (o.amount or 0) > 0 and o.date and o.status.lower() not in NOT_CHARGED]
    for one, other in pairwise(sorted(charged, key=lambda order: (order.currency, order.amount, order.date))):
        alike = (one.amount, one.currency) == (other.amount, other.currency)
        close = (_day(other) - _day(one)).days <= rules.double_charge_days
        if alike and close and (one in of_interest or other in of_interest):
            return one, other
    return None


def describe(order: Order) -> str:
    what = f" ({order.description})" if order.description else ""
    when = f" of {order.date.day} {order.date:%B %Y}" if order.date else ""
    details = ", ".join(filter(None, [amount_of(order), order.status]))
    return f"Order {order.id}{what}{when}: {details or 'on record'}."


def pointed_to(orders: list[Order], pointers: list[Entity], text: str) -> tuple[list[Order], str | None]:
    """The orders that fit the most telling kind of pointer, and a pointer that should fit one but does not."""
    named = [one.value for one in pointers if one.type == "order_id" and one.confidence >= _SURELY_AN_ORDER]
    unknown = next((value for value in named if not any(_has_id(order, value) for order in orders)), None)
    words = {word.casefold() for word in re.findall(r"\w[\w-]{3,}\w", text) if not word.isalpha()}
    if spelled_out := [order for order in orders if order.id.casefold() in words]:
        return spelled_out, unknown
    for kind, fits in (("order_id", _has_id), ("amount", _has_amount), ("date", _has_date)):
        if values := [pointer.value for pointer in pointers if pointer.type == kind]:
            found = [order for order in orders if any(fits(order, value) for value in values)]
            return found, unknown if found else values[0]
    return [], None


def _has_id(order: Order, written: str) -> bool:
    return same_order(order.id, written)


def _has_amount(order: Order, written: str) -> bool:
    """Whatever the separators, so that 1.234,50 and 1,234.50 are the same. The cents may be left out."""
    if order.amount is None:
        return False
    decimals = re.search(r"[.,](\d\d?)(?![\d.,])", written)
    return int(re.sub(r"\D", "", written)) == int(order.amount * 10 ** (len(decimals[1]) if decimals else 0))


def _has_date(order: Order, written: str) -> bool:
    return any(
        order.date
        and (day.month, day.day) == (order.date.month, order.date.day)
        and day.year in (order.date.year, _NO_YEAR.year)
        for day in _days(written)
    )


@lru_cache(maxsize=64)
def _days(written: str) -> list[datetime]:
    """1/12/2026 may be either day."""
    try:
        return [parse(written, default=_NO_YEAR, ignoretz=True, dayfirst=first) for first in (False, True)]
    except (ValueError, OverflowError):
        return []


def latest_first(orders: list[Order]) -> list[Order]:
    return sorted(orders, key=_day, reverse=True)


def _day(order: Order) -> date:
    return order.date or date.min


def amount_of(order: Order) -> str:
    """With its currency's usual decimals, but never rounded."""
    if order.amount is None:
        return ""
    places = get_currency_precision(order.currency.upper())
    written = (
        f"{order.amount:.{places}f}" if round(order.amount, places) == order.amount else f"{order.amount.normalize():f}"
    )
    return f"{written} {order.currency}".strip()
