from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from tests.rules.builders import RULES
from tierone.domain.policy.bounds import WeightedShare
from tierone.domain.policy.budget import Verdict, fit_budget
from tierone.domain.settings.rule_settings import Rules

records = st.lists(st.tuples(st.booleans(), st.floats(0.01, 20), st.integers(1, 50)), min_size=1, max_size=10)


def share_of(weighted):
    share = WeightedShare()
    for record in weighted:
        share.add(*record)
    return share


@given(st.integers(0, 300), st.integers(1, 300), st.floats(0.01, 20))
def test_with_equal_weights_the_bounds_are_wilsons(hits, misses, weight):
    wilson = binomtest(hits, hits + misses).proportion_ci(0.8, method="wilson")
    assert share_of([(True, weight, hits), (False, weight, misses)]).bounds(0.9) == pytest.approx(wilson, abs=1e-9)


@given(records)
def test_bounds_hold_the_share_and_unequal_weights_say_less(weighted):
    share = share_of(weighted)
    low, high = share.bounds(0.9)
    assert 0 <= low <= share.share + 1e-9 <= high + 2e-9 <= 1 + 2e-9
    assert 1 - 1e-9 <= share.effective_size <= sum(count for *_, count in weighted) + 1e-9


@given(records)
def test_more_of_the_same_evidence_narrows_the_bounds(weighted):
    (low, high), (surer_low, surer_high) = share_of(weighted).bounds(0.9), share_of(weighted * 2).bounds(0.9)
    assert surer_high - surer_low < high - low


def test_no_evidence_bounds_nothing():
    assert WeightedShare().bounds(0.9) == (0, 1)


def drafts(count, seed=0, skill=1.0):
    """Each is right with the chance of its score to this power: at 1 the scores are true, and above it too sure."""
    random = Random(seed)
    scores = [1 - 0.7 * random.random() ** 3 for _ in range(count)]
    return [Verdict(score, random.random() < score**skill) for score in scores]


odd_verdicts = st.builds(Verdict, st.floats(0, 1), st.booleans(), st.sampled_from([0.05, 0.5, 1]), st.floats(0, 900))
evidence = st.builds(
    list.__add__,
    st.builds(drafts, st.integers(0, 400), st.integers(0, 99), st.sampled_from([0.1, 1, 4])),
    st.lists(odd_verdicts, max_size=8),
)
budgets = st.sampled_from([0.02, 0.05, 0.1, 0.3]).map(lambda rate: Rules(max_wrong_rate=rate))


@given(evidence, budgets)
def test_the_line_is_never_under_the_floor_and_is_promised_only_within_the_bound(verdicts, rules):
    budget = fit_budget(verdicts, rules)
    assert budget.line >= 0.7
    assert budget.review_rate == (0.05 if budget.state == "in_force" else 0.5)
    assert (budget.line > 1) == (budget.state == "closed")
    if budget.state == "in_force":
        assert budget.wrong_high <= rules.max_wrong_rate


@given(evidence)
def test_a_wider_budget_in_force_never_has_a_higher_line(verdicts):
    narrow, wide = (fit_budget(verdicts, Rules(max_wrong_rate=rate)) for rate in (0.05, 0.1))
    assert narrow.state != "in_force" or wide.line <= narrow.line


@given(evidence, st.floats(0, 1), st.floats(0, 1))
def test_recalibration_keeps_the_order_of_drafts_and_zero_stays_zero(verdicts, one, other):
    calibration = fit_budget(verdicts, RULES).calibration
    assert 0 == calibration.apply(0) <= calibration.apply(min(one, other)) <= calibration.apply(max(one, other)) <= 1


def test_with_no_evidence_it_promises_nothing():
    budget = fit_budget([], RULES)
    assert (budget.state, budget.line, budget.calibration.apply(0.8)) == ("learning", 0.7, pytest.approx(0.8))
    assert "Too little evidence" in budget.summary


def test_when_no_line_fits_nothing_is_sent_until_one_does():
    bad = [Verdict(0.95, number % 2 == 0) for number in range(200)]
    assert fit_budget(bad, RULES).calibration.apply(0.95) < fit_budget(bad, RULES).line
    mended = fit_budget([Verdict(0.95, True)] * 200 + [replace(one, age_days=720) for one in bad], RULES)
    assert mended.state == "in_force"
    assert mended.calibration.apply(0.95) >= mended.line


def test_a_review_stands_for_the_answers_that_were_not_drawn():
    right = [Verdict(0.99, True)] * 500
    as_ticket, as_review = (fit_budget([Verdict(0.99, False, chance), *right], RULES) for chance in (1, 0.05))
    assert as_review.wrong_share > 10 * as_ticket.wrong_share
    assert as_review.effective_size < as_ticket.effective_size


@pytest.mark.parametrize("skill", [1, 2, 4])
def test_the_line_keeps_new_drafts_within_the_budget_even_when_scores_are_too_sure(skill):
    later, sent = drafts(2_000, 99, skill), []
    for seed in range(8):
        budget = fit_budget(drafts(1_000, seed, skill), RULES)
        sent += [one for one in later if budget.calibration.apply(one.score) >= budget.line]
    assert len(sent) > 8 * len(later) / 3
    assert sum(not one.correct for one in sent) / len(sent) <= 0.05
