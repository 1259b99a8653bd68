"""From a request to a call. The arguments come from the customer's record. Their words only choose an order."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from pydantic import BaseModel

from tierone.domain.conversation.account_facts import NOT_CHARGED, describe, latest_first, pointed_to
from tierone.domain.conversation.entities import find_entities, same_order, words_in
from tierone.domain.conversation.offers import Offer, OfferedSection, choice_in
from tierone.domain.records.customers import Order, Profile
from tierone.domain.settings.action_settings import ActionRule

MOST_LISTED = 5

_LATEST = {"latest", "last", "newest", "recent"}
_COMMON = {"the", "and", "for", "with", "order", "one", "new"}


class Call(BaseModel):
    name: str
    arguments: dict[str, str]
    order: Order | None
    plan: str | None = None
    """Only where an argument is made from it, as the name is."""
    customer_name: str | None = None
    may_run_alone: bool = False

    @property
    def facts(self) -> list[str]:
        return [*([describe(self.order)] if self.order else []), *([f"Plan: {self.plan}."] if self.plan else [])]

    def still_holds(self, profile: Profile | None) -> bool:
        """Whether the record is still as it was when the call was made from it."""
        now = profile or Profile()
        is_same = self.plan in (None, now.plan) and self.customer_name in (None, now.name)
        return is_same and (self.order is None or self.order in now.orders)


class Choice(NamedTuple):
    orders: list[Order]
    """One is the order that is meant. Several are to be asked about."""
    why_none: str = ""


def call_for(name: str, rule: ActionRule, email: str, profile: Profile, order: Order | None) -> Call | None:
    """Nothing, if the record lacks one of the arguments."""
    known: dict[str, Any] = {"customer.email": email, "customer.name": profile.name, "customer.plan": profile.plan}
    known |= {f"order.{field}": value for field, value in order or ()}
    values = {argument: known.get(source) for argument, source in rule.arguments.items()}
    if any(value in (None, "") for value in values.values()):
        return None
    used = rule.arguments.values()
    return Call(
        name=name,
        arguments={argument: str(value) for argument, value in values.items()},
        order=order,
        plan=profile.plan if "customer.plan" in used else None,
        customer_name=profile.name if "customer.name" in used else None,
    )


def eligible(rule: ActionRule, profile: Profile) -> list[Order]:
    """The latest first."""
    allowed = {status.casefold() for status in rule.order_statuses}
    return [
        order
        for order in latest_first(profile.orders)
        if (order.status.casefold() in allowed if allowed else order.status.casefold() not in NOT_CHARGED)
    ]


def choose_order(
    rule: ActionRule, profile: Profile, text: str, earlier: Sequence[str], acted_on: Collection[str]
) -> Choice:
    """`earlier` has the order numbers that the issue has named. `acted_on` has the orders that this action has had."""
    orders, free = latest_first(profile.orders), [one for one in eligible(rule, profile) if one.id not in acted_on]
    meant, missing = pointed_to(orders, find_entities(text), text)
    if missing:
        return Choice([], f"No order on their record fits {missing}.")
    meant = meant or [one for one in orders if any(same_order(one.id, named) for named in earlier)]
    meant = meant or _described(orders, text) or (orders[:1] if _says_latest(text) else [])
    if meant and not any(one in free for one in meant):
        cause = "has been asked for already" if meant[0].id in acted_on else f"is not for one that is {meant[0].status}"
        return Choice([], f"They mean order {meant[0].id}, and this action {cause}.")
    if not free:
        return Choice([], "Their record has no order that this action is for.")
    # A request that is repeated after one order has been dealt with is no request for the next.
    if not meant and acted_on and len(free) == 1:
        return Choice([], "This action has been asked for already, and they name no other order.")
    if len(meant) > 1 and sum(one in free for one in meant) == 1:
        return Choice([], "They name several orders, and the action is for only one of them.")
    return Choice([one for one in meant if one in free] or free)


def order_picked(text: str, listed: Sequence[str], orders: Sequence[Order]) -> Order | None:
    """Reads the answer to "which order?". `listed` has the ids that the question showed."""
    by_id = [one for one in orders if same_order(one.id, text.strip(" .#"))]
    meant, missing = pointed_to(list(orders), find_entities(text), text)
    if not {"not", "t", "no", "dont", "both", "all"}.isdisjoint(words_in(text)) or (missing and not by_id):
        return None
    shown = [one for key in listed for one in orders if one.id == key]
    if not (found := by_id or meant or _described(shown, text)) and not _LATEST.isdisjoint(words_in(text)):
        # "The last one" may be the last in the list, which is the oldest.
        return None if "last" in words_in(text) else next(iter(shown), None)
    if not found:
        offer = Offer(question="", sections=[OfferedSection(section_id=key, label=key, chance=0) for key in listed])
        number = choice_in(text, offer, "none", just_made=False)
        found = [one for one in shown if number and one.id == listed[number - 1]]
    return found[0] if len(found) == 1 else None


def _says_latest(text: str) -> bool:
    words = words_in(text)
    return any(word in _LATEST and after in ("order", "purchase") for word, after in pairwise(words))


def _described(orders: Sequence[Order], text: str) -> list[Order]:
    """Those whose description shares the most words with the text."""
    said = {word.removesuffix("s") for word in words_in(text) if len(word) > 2 and word.isalpha()} - _COMMON
    shared = [len(said & {word.removesuffix("s") for word in words_in(one.description)}) for one in orders]
    return [one for one, count in zip(orders, shared, strict=True) if count and count == max(shared)]
