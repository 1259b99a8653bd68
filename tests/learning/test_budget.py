"""The error budget at work."""

from itertools import count

import pytest

from tests.helpers import ask_through, eventually
from tierone.domain.learning.teaching import Feedback, Judgement
from tierone.domain.policy.controls import Automation
from tierone.domain.records.tickets import Resolution
from tierone.knowledge.search.relevance import FEATURES, by_name, from_names

QUESTION = "Do you sell gift cards?"


@pytest.fixture
def desk(open_desk):
    return open_desk(early_review_rate=1, max_wrong_rate=0.2, offers=False)


@pytest.fixture
def newcomer(desk):
    numbers = count()
    return lambda: ask_through(desk)(QUESTION, f"c{next(numbers)}@example.com")


def review(desk, newcomer, times, correct):
    for _ in range(times):
        desk.teaching.judge(newcomer().review_id, Judgement(correct=correct))
    desk.learn()
    return desk.controls.budget()


def test_it_promises_nothing_until_it_has_evidence_and_then_reviews_less(desk, newcomer):
    early = review(desk, newcomer, 3, correct=True)
    assert (early.state, early.line, early.review_rate) == ("learning", 0.7, 1)
    assert early.summary.startswith("Too little evidence")

    later = review(desk, newcomer, 12, correct=True)
    assert (later.state, later.line, later.review_rate) == ("in_force", 0.7, 0.3)
    assert later.wrong_high <= 0.2
    assert later.review_chance(0.7) > later.review_chance(1)


def test_one_slip_stops_nothing_but_a_run_of_them_stops_all_until_a_line_fits(desk, newcomer):
    first, *more = [newcomer() for _ in range(15)]
    desk.teaching.judge(first.review_id, Judgement(correct=False))
    desk.learn()
    assert desk.controls.budget().state == "learning"
    for reply in more:
        desk.teaching.judge(reply.review_id, Judgement(correct=False))
    desk.learn()
    assert ask_through(desk)("How long is the warranty?", channel="email").reasons == ["low_confidence"]

    for _ in range(10):
        for reply in [newcomer() for _ in range(10)]:
            if reply.ticket_id:
                desk.queue.resolve(reply.ticket_id, Resolution(source_ids=["gift-cards"]), "sam")
        desk.learn()
    assert newcomer().type == "automated"


def test_the_same_verdict_twice_counts_once(desk, newcomer):
    review_id = newcomer().review_id
    assert [one.id for one in desk.teaching.reviews().items] == [review_id]

    for _ in range(2):
        desk.teaching.judge(review_id, Judgement(correct=True))
    desk.learn()

    assert (desk.controls.budget().verdicts, desk.teaching.reviews().items) == (1, [])


def test_sending_the_draft_is_a_verdict_but_rewording_it_and_feedback_are_none(desk, newcomer):
    desk.issues.feedback(newcomer().issue_id, Feedback(satisfaction="satisfied"))
    desk.controls.set_automation(Automation(draft_only=True))
    reworded, sent = (desk.queue.get(newcomer().ticket_id) for _ in range(2))

    desk.queue.resolve(reworded.id, Resolution(response="Yes we do, in four amounts."), "sam")
    desk.learn()
    assert desk.controls.budget().verdicts == 0

    desk.queue.resolve(sent.id, Resolution(response=sent.draft.text), "sam")
    desk.learn()
    assert desk.controls.budget().verdicts == 1


def test_an_admins_budget_wins_over_the_settings_and_outlasts_a_restart(open_desk):
    open_desk().controls.set_automation(Automation(max_wrong_rate=0.02))

    assert open_desk(max_wrong_rate=0.1).controls.budget().max_wrong_rate == 0.02


def test_the_background_work_puts_verdicts_into_effect(desk, newcomer):
    desk.teaching.judge(newcomer().review_id, Judgement(correct=False, source_ids=["returns"]))

    with desk.working():
        eventually(lambda: desk.controls.budget().verdicts == 1)
        eventually(
            lambda: (
                {(one.kind, one.source_id) for one in desk.engine.library.matcher.lessons}
                == {("answers", "returns"), ("wrong", "gift-cards")}
            )
        )


def test_after_an_upgrade_verdicts_count_only_once_they_are_scored_again(open_desk, desk, newcomer, monkeypatch):
    assert review(desk, newcomer, 3, correct=True).verdicts == 3
    monkeypatch.setattr("tierone.knowledge.learning.scorers.VERSION", -1)
    desk = open_desk()
    budget = desk.controls.budget()
    assert (budget.verdicts, "do not count (3)" in budget.summary) == (0, True)
    desk.learn()
    assert desk.controls.budget().verdicts == 3


def test_stored_weights_outlast_a_new_feature():
    first, *_, new = FEATURES
    stored = by_name(from_names({first: [1, 2], "one that is gone": [3, 4]}))
    assert (stored[first], stored[new]) == ([1, 2], list(FEATURES[new]))
