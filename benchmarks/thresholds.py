"""A simulated year of repeat contacts, under fixed thresholds and both rules. No real customer is in it.

    python -m benchmarks.thresholds [PLOT.svg]

Only issues that reach a second contact are drawn, and costs count from there, since no threshold acts sooner.
"""

import json
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import fmean

from tierone.domain.policy.thresholds import Holds, learned_threshold
from tierone.domain.settings.rule_settings import Rules

DAYS, ISSUES_A_DAY = 365, 4
# The chance that a held customer comes back, in the first and the second half of the year.
CATEGORIES = {
    "10%": (0.1, 0.1),
    "20%": (0.2, 0.2),
    "40%": (0.4, 0.4),
    "60%": (0.6, 0.6),
    "80%": (0.8, 0.8),
    "15% then 75%": (0.15, 0.75),
}
CHANGING = "15% then 75%"
CONFIRMS, LATEST_RETURN_DAYS = 0.3, 5
FIXED = {f"fixed {threshold}": threshold for threshold in (2, 3, 4)}
LEARNED = {
    "earliest_return": Rules(threshold_rule="earliest_return"),
    "return_rate": Rules(),
    "return_rate, return_cost 2": Rules(return_cost=2),
}
POLICIES = [*FIXED, *LEARNED]
RETURN_COSTS = {1: "return_rate", 2: "return_rate, return_cost 2"}
TARGET = 1.1


@dataclass(frozen=True)
class Customer:
    """Drawn before any policy acts, so that every policy meets the same people."""

    contact_days: list[int]
    """When they write, from the first contact on, for as long as they are held."""
    confirms: bool


@dataclass
class Year:
    hand_offs: int
    returns: int
    thresholds: list[int]

    def cost(self, of_return: int) -> int:
        return self.hand_offs + of_return * self.returns


def draw_customers(chances: tuple[float, float], random: Random) -> list[Customer]:
    customers = []
    for _ in range(DAYS * ISSUES_A_DAY):
        second = random.randrange(DAYS)
        days = [second - random.randint(1, LATEST_RETURN_DAYS), second]
        while len(days) < max(FIXED.values()) and random.random() < chances[days[-1] > DAYS // 2]:
            days.append(days[-1] + random.randint(1, LATEST_RETURN_DAYS))
        customers.append(Customer(days, random.random() < CONFIRMS))
    return customers


class Log:
    """The held decisions, each with only what is known of it so far."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._held, self._outcomes = rules, Counter(), defaultdict(list)

    def hold(self, customer: Customer, contact: int) -> None:
        day = customer.contact_days[contact - 1]
        if contact < len(customer.contact_days):
            known_on, outcome, confirmed = customer.contact_days[contact], "recontacted", False
        else:
            known_on = day + (1 if customer.confirms else self._rules.quiet_days)
            outcome, confirmed = "resolved", customer.confirms
        self._held[contact, day, None, False] += 1
        self._outcomes[known_on].append((contact, day, outcome, confirmed))

    def threshold(self, today: int) -> int:
        for contact, day, outcome, confirmed in self._outcomes.pop(today, []):
            self._held[contact, day, None, False] -= 1
            self._held[contact, day, outcome, confirmed] += 1
        self._held = +self._held
        holds = [Holds(contact, today - day, *end, count) for (contact, day, *end), count in self._held.items()]
        return learned_threshold("simulated", holds, self._rules).threshold


def simulate(customers: list[Customer], policy: str) -> Year:
    """A rule sets the threshold each morning. A hand-off ends its issue."""
    log = Log(LEARNED.get(policy, Rules()))
    year, due = Year(0, 0, []), defaultdict(list)
    for customer in customers:
        due[customer.contact_days[0]].append((customer, 1))
    for today in range(-LATEST_RETURN_DAYS, DAYS + 2 * LATEST_RETURN_DAYS):
        threshold = FIXED.get(policy) or log.threshold(today)
        year.thresholds += [threshold] * (0 <= today < DAYS)
        for customer, contact in due.pop(today, []):
            year.returns += contact > 2
            if contact >= threshold:
                year.hand_offs += 1
                continue
            log.hold(customer, contact)
            if contact < len(customer.contact_days):
                due[customer.contact_days[contact]].append((customer, contact + 1))
    return year


def relative_cost(years: list[dict[str, Year]], policy: str, of_return: int) -> float:
    """Against the best fixed threshold of each of these years of a category, chosen with hindsight."""
    best = sum(min(year[fixed].cost(of_return) for fixed in FIXED) for year in years)
    return round(sum(year[policy].cost(of_return) for year in years) / best, 3)


def measure(runs: int = 10) -> dict:
    years = {
        name: [
            {policy: simulate(customers, policy) for policy in POLICIES}
            for customers in (draw_customers(chances, Random(f"{name} {run}")) for run in range(runs))
        ]
        for name, chances in CATEGORIES.items()
    }
    groups = {
        "all": [year for runs_of_one in years.values() for year in runs_of_one],
        "steady": [year for name in years if name != CHANGING for year in years[name]],
        **years,
    }
    costs = {
        f"return costs {cost}": {
            name: {policy: relative_cost(group, policy, cost) for policy in POLICIES} for name, group in groups.items()
        }
        for cost in RETURN_COSTS
    }
    daily = {name: zip(*(year["return_rate"].thresholds for year in years[name]), strict=True) for name in years}
    return {
        "simulated": True,
        "runs": runs,
        "meets_target": {
            cost: costs[f"return costs {cost}"]["all"][rule] <= TARGET for cost, rule in RETURN_COSTS.items()
        },
        "relative_cost": costs,
        "daily_threshold": {name: [round(fmean(day), 2) for day in days] for name, days in daily.items()},
    }


def plot(figures: dict, file: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    style = {"svg.fonttype": "none", "svg.hashsalt": "", "axes.spines.top": False, "axes.spines.right": False}
    with matplotlib.rc_context(style | {"font.size": 9, "axes.titlesize": 10, "axes.titlelocation": "left"}):
        figure = Figure(figsize=(8.6, 3.7), layout="constrained")
        figure.suptitle(f"Simulated: a year of repeat contacts, over {figures['runs']} runs", weight="bold")
        costs, thresholds = figure.subplots(1, 2)
        _plot_costs(costs, figures["relative_cost"])
        _plot_thresholds(thresholds, figures["daily_threshold"])
        figure.savefig(file, facecolor="white", metadata={"Date": None, "Creator": None})


def _plot_costs(axes, costs: dict) -> None:
    for offset, colour, (name, cost) in zip((-0.2, 0.2), ("#0b62c4", "#a8c8ee"), costs.items(), strict=True):
        places = [place + offset for place in range(len(POLICIES))]
        bars = axes.barh(places, [cost["all"][policy] for policy in POLICIES], 0.38, color=colour, label=f"a {name}")
        axes.bar_label(bars, fmt="%.2f", padding=3)
    axes.set(title="Cost, where a hand-off costs 1", yticks=range(len(POLICIES)), yticklabels=POLICIES)
    axes.set_xlabel("Times that of each category's best fixed threshold")
    axes.margins(x=0.3)
    axes.invert_yaxis()
    axes.legend(frameon=False, loc="lower right")


def _plot_thresholds(axes, daily: dict) -> None:
    for name, colour in (("10%", "#1a7f37"), ("40%", "#8c959f"), ("80%", "#0b62c4"), (CHANGING, "#c2410c")):
        axes.plot(daily[name], color=colour, label=name, linewidth=2 if name == CHANGING else 1.2)
    axes.set(title="The mean threshold under return_rate", xlabel="Day", yticks=[2, 3, 4], ylim=(1.3, 4.1))
    axes.legend(
        title="Held customers who come back",
        ncols=4,
        frameon=False,
        loc="lower center",
        columnspacing=1,
        handlelength=1.2,
    )


def main() -> None:
    figures = measure()
    if len(sys.argv) > 1:
        plot(figures, Path(sys.argv[1]))
    del figures["daily_threshold"]
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
