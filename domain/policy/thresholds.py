"""At which contact a category's issues are handed over, learned from how held ones ended."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from tierone.domain.policy.bounds import WeightedShare
from tierone.domain.settings.rule_settings import Rules

Outcome = Literal["recontacted", "churn_risk", "resolved"]
CAME_BACK: tuple[Outcome, ...] = ("recontacted", "churn_risk")


@dataclass(frozen=True)
class Holds:
    """A number of held decisions that are alike."""

    contact: int
    age_days: int
    outcome: Outcome | None
    confirmed: bool = False
    count: int = 1


class Threshold(BaseModel):
    category: str
    threshold: int
    reason: str
    pinned: bool = False


def learned_threshold(category: str, holds: Sequence[Holds], rules: Rules) -> Threshold:
    rule = return_rate if rules.threshold_rule == "return_rate" else earliest_return
    threshold, reason = rule(holds, rules)
    return Threshold(category=category, threshold=threshold, reason=f"{category}: {reason}")


def earliest_return(holds: Sequence[Holds], rules: Rules) -> tuple[int, str]:
    returns = [hold for hold in holds if hold.outcome == "recontacted"]
    if (count := _count(returns)) < rules.min_returns:
        return rules.default_threshold, f"{count} held came back, and it takes {rules.min_returns} to move the default"
    earliest = min(hold.contact for hold in returns)
    threshold = min(max(earliest, rules.min_threshold), rules.max_threshold)
    return threshold, f"{count} held came back, the earliest after contact {earliest}"


def return_rate(holds: Sequence[Holds], rules: Rules) -> tuple[int, str]:
    recent = [hold for hold in holds if hold.age_days <= rules.decision_window_days]
    for contact in range(rules.min_threshold, rules.max_threshold):
        held = [hold for hold in recent if hold.contact == contact]
        if _holding_fails(held, rules):
            return contact, f"{_came_back(held)} of {_count(held)} held at contact {contact} came back"
    contact = rules.min_threshold
    held = [hold for hold in recent if hold.contact == contact]
    settled = [hold for hold in held if hold.outcome]
    if _holding_works(settled, rules):
        return (
            rules.max_threshold,
            f"only {_came_back(settled)} of {_count(settled)} held at contact {contact} came back",
        )
    if not held:
        return rules.default_threshold, f"none held at contact {contact} lately, so the default stands"
    return rules.default_threshold, (
        f"{_came_back(held)} of {_count(held)} held at contact {contact} came back, which does not move the default"
    )


def _holding_fails(held: Sequence[Holds], rules: Rules) -> bool:
    """Undecided records count as not back, since bad news arrives first."""
    return _came_back(held) >= rules.min_returns and _bounds(held, rules)[0] >= rules.holding_fails_from


def _holding_works(settled: Sequence[Holds], rules: Rules) -> bool:
    confirmed = [hold for hold in settled if hold.outcome == "resolved" and hold.confirmed]
    enough = _count(settled) >= rules.min_settled and _count(confirmed) >= rules.min_confirmed
    return enough and _bounds(settled, rules)[1] <= rules.holding_works_to


def _bounds(held: Sequence[Holds], rules: Rules) -> tuple[float, float]:
    back = WeightedShare()
    for hold in held:
        back.add(hold.outcome in CAME_BACK, 0.5 ** (hold.age_days / rules.decision_half_life_days), hold.count)
    return back.bounds(rules.bound_level)


def _came_back(held: Sequence[Holds]) -> int:
    return _count([hold for hold in held if hold.outcome in CAME_BACK])


def _count(held: Sequence[Holds]) -> int:
    return sum(hold.count for hold in held)
