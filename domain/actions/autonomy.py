"""When an action may run with nobody's approval."""

from tierone.domain.actions.calls import Call
from tierone.domain.policy.bounds import WeightedShare
from tierone.domain.records.actions import Limits

# Far surer than for a threshold, since money is at stake.
_LEVEL = 0.95


def agreement_bound(unchanged: int, decided: int) -> float:
    """The least share of proposals that staff approve unchanged."""
    share = WeightedShare()
    share.add(True, 1, unchanged)
    share.add(False, 1, decided - unchanged)
    return share.bounds(_LEVEL)[0]


def is_within(limits: Limits, call: Call, for_customer: int, today: int) -> bool:
    """`for_customer` and `today` count the calls that have been made."""
    if for_customer >= limits.per_customer or today >= limits.per_day:
        return False
    if not (order := call.order):
        return True
    is_comparable = order.currency.casefold() == limits.currency.casefold()
    return is_comparable and order.amount is not None and 0 <= order.amount <= (limits.max_amount or 0)
