"""Past tickets as evidence: their labels, the sample to review, and grouped proposals."""

from datetime import UTC, datetime

import pytest

from tierone.desk.admin import past_tickets
from tierone.domain.learning.loading import PastTicket
from tierone.domain.learning.teaching import Approval, Judgement

GIFTS = "Do you sell gift cards?"


def history(*pairs, email="kim@example.com"):
    return [
        PastTicket(id=number, email=email, text=text, response=response, created_at=datetime(2026, 12, 1, tzinfo=UTC))
        for number, (text, response) in enumerate(pairs)
    ]


@pytest.mark.parametrize("studied", [0, 10])
def test_what_staff_linked_or_quoted_is_the_label_and_teaches(desk, monkeypatch, studied):
    monkeypatch.setattr(past_tickets, "_STUDIED", studied)
    linked = ("It broke in month two", "Please see https://help.quillfeather.example/warranty?ref=mail.")
    done = desk.past.load(history((GIFTS, f"Hi! {desk.knowledge.get('gift-cards').text} Bye."), linked))
    assert (done.verdicts, done.reviews) == (1, 0)
    assert {(one.text, one.source_id) for one in desk.engine.library.matcher.lessons} == {
        (GIFTS, "gift-cards"),
        (linked[0], "warranty"),
    }


def test_a_sample_of_unsettled_drafts_puts_the_budget_in_force_before_any_customer_is_answered(desk, monkeypatch):
    monkeypatch.setattr(past_tickets, "_MOST_REVIEWS", 70)
    past = history(*[(GIFTS, None)] * 140, ("I want to talk to a person about gift cards.", None))
    assert (desk.past.load(past).reviews, desk.past.load(past).added) == (70, 0)
    reviews = desk.teaching.reviews(limit=200).items
    assert {(one.past, one.chance, one.question, "never expire" in one.answer) for one in reviews} == {
        (True, 0.5, GIFTS, True)
    }
    assert desk.controls.budget().state == "learning"
    for one in reviews:
        desk.teaching.judge(one.id, Judgement(correct=True))
    desk.learn()
    assert (desk.controls.budget().state, desk.report().turns) == ("in_force", {})


def test_new_answers_are_grouped_with_the_most_asked_first(desk):
    parking = [
        ("Can I park at your office?", "Visitors can park behind the building for 2 hours."),
        ("Is there parking for visitors?", "Visitors can park for 2 hours behind the building."),
        ("Where do I park?", "Visitors can park behind our building for 2 hours."),
    ]
    desk.past.load(
        history(("Can I park at your office?", "Visitors can park behind the building for 5 hours."), *parking)
    )
    first, other = desk.teaching.proposals().items
    assert (first.asked, other.asked, "5 hours" in other.text, desk.views.pulse().proposals) == (3, 1, True, 2)
    source_id = desk.teaching.approve(first.id, Approval()).source_id
    desk.learn()
    assert {one.text for one in desk.engine.library.matcher.lessons if one.source_id == source_id} == {
        text for text, _ in parking
    }
    desk.verdicts.undo_proposal(first.id)
    assert [one.asked for one in desk.teaching.proposals().items] == [3, 1]


def test_tickets_with_no_address_are_nobodys_and_are_loaded_once(desk, client):
    past = history((GIFTS, "Yes."), ("Hello?", None), email=None)
    assert (desk.past.load(past).added, desk.past.load(past).known) == (2, 2)
    issues = client.get("/v1/issues?status=resolved").json()["items"]
    assert [desk.views.customer(one["customer"]["id"]).namesakes for one in issues] == [[], []]
    assert "" not in [one["email"] for one in client.get("/v1/customers").json()["items"]]


def test_an_import_that_was_cut_short_goes_on_where_it_stopped(desk, monkeypatch):
    past = history(*[(f"Question {number}", None) for number in range(5)])
    with monkeypatch.context() as patch:
        patch.setattr(past_tickets, "_BATCH", 2)
        patch.setattr(past_tickets, "report_progress", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            desk.past.load(past)
    done = desk.past.load(past)
    assert (done.added, done.known, len(desk.customers.export("kim@example.com").issues)) == (3, 2, 5)
