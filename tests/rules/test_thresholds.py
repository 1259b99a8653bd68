from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import thresholds as simulation
from tierone.domain.policy.thresholds import Holds, earliest_return, learned_threshold, return_rate
from tierone.domain.settings.rule_settings import Rules

RULES = Rules()
rule_names = st.sampled_from(["return_rate", "earliest_return"])
outcomes = st.sampled_from([None, "recontacted", "churn_risk", "resolved"])


def holds(contact=st.integers(1, 6), age=st.integers(0, 90), outcome=outcomes):  # noqa: B008
    return st.lists(st.builds(Holds, contact, age, outcome, st.booleans(), st.integers(1, 40)), max_size=10)


# Most of them where the default rule looks.
logs = st.builds(list.__add__, holds(), holds(st.integers(2, 3), st.integers(0, 60)))


def back(count, contact=2, age=0, outcome="recontacted"):
    return Holds(contact, age, outcome, count=count)


def solved(count, contact=2, age=0, confirmed=True):
    return Holds(contact, age, "resolved", confirmed, count)


def by_rate(log):
    return return_rate(log, RULES)[0]


@pytest.mark.parametrize(
    ("log", "threshold", "reason"),
    [
        ([], 3, "none held at contact 2 lately"),
        ([back(2)], 3, "2 of 2"),
        ([back(3)], 2, "3 of 3 held at contact 2 came back"),
        ([back(3, outcome="churn_risk")], 2, "3 of 3"),
        ([back(31), solved(13)], 2, "31 of 44 held at contact 2 came back"),
        ([back(3), solved(97, confirmed=False)], 3, "3 of 100"),
        ([back(3), solved(97)], 4, "only 3 of 100"),
        ([back(3), Holds(2, 0, None, count=3)], 3, "3 of 6"),
        ([back(3, age=60)], 2, "3 of 3"),
        ([back(300, age=61)], 3, "none held"),
        ([back(300, contact=1)], 3, "none held"),
        ([solved(19)], 3, "0 of 19"),
        ([solved(20)], 4, "only 0 of 20"),
        ([solved(19), Holds(2, 0, None, count=50)], 3, "0 of 69"),
        ([solved(2), solved(50, confirmed=False)], 3, "0 of 52"),
        ([solved(3), solved(17, confirmed=False)], 4, "0 of 20"),
        ([solved(18), back(2)], 3, "2 of 20"),
        ([solved(100), back(3, contact=3)], 3, "3 of 3 held at contact 3 came back"),
        ([back(30), solved(30, age=60)], 2, "30 of 60"),
        ([back(30, age=60), solved(30)], 3, "30 of 60"),
    ],
)
def test_return_rate(log, threshold, reason):
    found, why = return_rate(log, RULES)
    assert found == threshold
    assert reason in why


@pytest.mark.parametrize(
    ("log", "threshold"),
    [
        ([back(2)], 3),
        ([back(3, outcome="churn_risk")], 3),
        ([back(3), solved(997)], 2),
        ([back(3, contact=1, age=900)], 2),
        ([back(2, contact=4), back(1, contact=3)], 3),
        ([back(3, contact=6)], 4),
    ],
)
def test_earliest_return(log, threshold):
    assert earliest_return(log, RULES)[0] == threshold


@given(logs, rule_names, st.lists(st.integers(2, 6), min_size=3, max_size=3).map(sorted))
def test_a_threshold_keeps_within_its_limits_and_has_a_reason(log, rule, limits):
    low, default, high = limits
    rules = Rules(threshold_rule=rule, min_threshold=low, default_threshold=default, max_threshold=high)
    learned = learned_threshold("billing", log, rules)
    assert low <= learned.threshold <= high
    assert learned.reason.startswith("billing: ")
    assert " held " in learned.reason


@given(logs, rule_names)
def test_two_records_never_move_it(log, rule):
    few = [replace(hold, count=1) for hold in log[-2:]]
    assert learned_threshold("faq", few, Rules(threshold_rule=rule)).threshold == 3


@given(logs, rule_names, st.randoms(use_true_random=False))
def test_order_and_grouping_make_no_difference(log, rule, random):
    singles = [replace(hold, count=1) for hold in log for _ in range(hold.count)]
    Random(random.random()).shuffle(singles)
    rules = Rules(threshold_rule=rule)
    assert learned_threshold("faq", singles, rules) == learned_threshold("faq", log, rules)


@given(logs, holds(age=st.integers(61, 900)), holds(contact=st.sampled_from([1, 4, 5])))
def test_return_rate_ignores_old_holds_and_other_contacts(log, old, elsewhere):
    assert return_rate(log + old + elsewhere, RULES) == return_rate(log, RULES)


@given(logs.filter(bool), st.data())
def test_worse_news_never_raises_the_threshold(log, data):
    place = data.draw(st.sampled_from(range(len(log))))
    settled = [replace(hold, outcome=hold.outcome or "resolved") for hold in log]
    worse = [*settled[:place], replace(settled[place], outcome="recontacted"), *settled[place + 1 :]]
    assert by_rate(worse) <= by_rate(settled)


@given(logs)
def test_anger_is_a_return_like_any_other(log):
    calm = [replace(hold, outcome="recontacted") if hold.outcome == "churn_risk" else hold for hold in log]
    assert return_rate(calm, RULES) == return_rate(log, RULES)


@given(logs)
def test_silence_alone_never_raises_the_threshold(log):
    assert by_rate([replace(hold, confirmed=False) for hold in log]) <= 3


@given(logs)
def test_an_undecided_hold_lowers_it_no_more_than_a_resolved_one(log):
    settled = [replace(hold, outcome=hold.outcome or "resolved") for hold in log]
    assert (by_rate(log) == 2) == (by_rate(settled) == 2)


@given(logs)
def test_earliest_return_reads_only_who_was_recontacted(log):
    returns = [replace(hold, age_days=0) for hold in log if hold.outcome == "recontacted"]
    assert earliest_return(log, RULES) == earliest_return(returns, RULES)


@given(logs, logs)
def test_earliest_return_never_rises_again(log, later):
    log = [*log, back(3, contact=5)]
    assert earliest_return(log + later, RULES)[0] <= earliest_return(log, RULES)[0]


def test_the_simulation_costs_what_arithmetic_says_under_fixed_thresholds():
    customers = simulation.draw_customers((0.5, 0.5), Random(0))
    years = [simulation.simulate(customers, policy) for policy in simulation.FIXED]
    assert [year.hand_offs / len(customers) for year in years] == pytest.approx([1, 0.5, 0.25], abs=0.04)
    assert [year.returns / len(customers) for year in years] == pytest.approx([0, 0.5, 0.75], abs=0.05)


def test_in_the_simulation_return_rate_beats_the_others_and_follows_a_change():
    figures = simulation.measure(runs=1)
    for cost in figures["relative_cost"].values():
        assert cost["all"]["return_rate"] < min(cost["all"][other] for other in [*simulation.FIXED, "earliest_return"])
    assert figures["meets_target"] == {1: True, 2: True}
    changing = figures["daily_threshold"][simulation.CHANGING]
    assert (max(changing[:180]), min(changing[:180]), min(changing[180:])) == (4, 3, 2)


def test_a_dearer_return_hands_over_sooner_unless_the_bar_itself_is_set():
    log = [back(45), solved(55)]
    assert (Rules().holding_fails_from, Rules().holding_works_to) == (0.5, 0.2)
    assert return_rate(log, Rules())[0] == 3
    assert return_rate(log, Rules(return_cost=2))[0] == 2
    assert return_rate(log, Rules(return_cost=2, holding_fails_from=0.5))[0] == 3


def test_holding_never_works_at_a_share_that_does_not_pay():
    log = [back(12), solved(88)]
    assert (return_rate(log, Rules())[0], return_rate(log, Rules(return_cost=9))[0]) == (4, 3)
