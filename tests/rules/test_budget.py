from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from benchmarks import budget as simulation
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
    assert 0.05 <= budget.review_rate <= 0.3 if budget.state == "in_force" else budget.review_rate == 0.5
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
    mended = fit_budget([Verdict(0.95, True)] * 200 + [one._replace(age_days=720) for one in bad], RULES)
    assert mended.state == "in_force"
    assert mended.calibration.apply(0.95) >= mended.line


def test_a_review_stands_for_the_answers_that_were_not_drawn():
    right = [Verdict(0.9999, True)] * 500
    as_ticket, as_review = (fit_budget([Verdict(0.9999, False, chance), *right], RULES) for chance in (1, 0.05))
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


LONG_RECORD = drafts(5_000, skill=0.1)


def test_a_tight_budget_and_a_short_record_cost_more_reviews():
    rates = [fit_budget(LONG_RECORD, Rules(max_wrong_rate=rate)).review_rate for rate in (0.1, 0.05, 0.02)]
    assert rates == [0.05, 0.05, 0.111]
    assert fit_budget(LONG_RECORD[:300], RULES).review_rate > 0.1
    assert "about 11 reviews in 100 answers" in fit_budget([], Rules(max_wrong_rate=0.02)).summary


def test_the_doubtful_are_drawn_more_than_the_sure_and_none_is_never_drawn():
    budget = fit_budget(LONG_RECORD, RULES)
    sent = [sure for one in LONG_RECORD if (sure := budget.calibration.apply(one.score)) >= budget.line]
    assert budget.review_chance(0.75) > 3 * budget.review_chance(1) >= 3 * 0.02
    assert np.mean([*map(budget.review_chance, sent)]) == pytest.approx(budget.review_rate, rel=0.05)


@pytest.mark.parametrize("rate", [0, 0.05, 1])
def test_a_review_rate_that_the_team_set_holds_for_every_answer(rate):
    budget = fit_budget(LONG_RECORD, Rules(max_wrong_rate=0.02, review_rate=rate))
    assert {budget.review_chance(0.75), budget.review_chance(1)} == {rate}


def test_the_line_rises_at_the_first_sign_that_it_is_too_low():
    early = [Verdict(0.8, False), *[Verdict(0.9, True)] * 4]
    assert fit_budget(early[1:], RULES).line == 0.7
    budgets = [fit_budget(early, Rules(max_wrong_rate=rate)) for rate in (0.02, 0.05, 0.3)]
    assert [(one.state, one.line) for one in budgets] == [("learning", 0.96), ("learning", 0.9), ("learning", 0.7)]


def test_one_unlucky_review_does_not_stop_a_desk_with_a_good_record():
    budget = fit_budget(good := drafts(400, skill=0.5), RULES)
    after = fit_budget([Verdict(0.9999, False, budget.review_chance(1)), *good], RULES)
    assert after.state == "in_force"


def test_a_simulated_desk_keeps_a_tight_budget_and_still_answers():
    figures = simulation.measure("new topics", 0.02, runs=4)
    assert figures["wrong"] <= 0.02 and figures["late_automated"] > 0.3
