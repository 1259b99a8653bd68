from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tierone.domain.conversation.intent import ESCALATING_SIGNALS, Sentiment, Signal, Urgency
from tierone.domain.settings.categories import BUILT_IN
from tierone.models.local.head import read_examples

FILLER = "We spent the spring repainting the hall, and the new chairs came in week {}. "


@pytest.mark.parametrize(
    ("text", "signal"),
    [
        ("A person, please.", "asked_for_human"),
        ("Get me an agent.", "asked_for_human"),
        ("human please", "asked_for_human"),
        ("i ned to speak wiht a perosn", "asked_for_human"),
        ("The tablet won't rotate its screen, so put me through to somebody", "asked_for_human"),
        ("Somebody else has got into my account", "security"),
        ("There are two payments on my card that I never made", "security"),
        ("My solicitor will be writing to you", "legal"),
        ("Sort this out or I'm going to one of your competitors", "churn_risk"),
        ("hi there", "greeting"),
        ("All sorted, cheers.", "thanks"),
        ("Cheers, but it broke again.", "answer_failed"),
        ("still broken", "answer_failed"),
        ("refund me", "needs_action"),
        ("Cancel my order", "needs_action"),
        ("Where is my parcel?", "own_record"),
        ("the annual one", "follow_up"),
        ("blorp", "vague"),
        ("my invoice", "vague"),
        ("¿Puedo cambiar la talla?", "other_language"),
    ],
)
def test_a_signal_is_found(read, text, signal):
    assert read(text).says(signal)


@pytest.mark.parametrize(
    "text",
    [
        "How do I cancel?",
        "Can I get a refund?",
        "How do I cancel my plan and get a refund?",
        "How do I reset my password?",
        "How do I turn on two-step sign-in?",
        "I was charged twice this month",
        "The transaction I made yesterday is still pending",
        "How do I add a manager to our workspace?",
        "Where can I read your terms and conditions?",
        "How do I turn off the AI chatbot?",
        "refund policy",
    ],
)
def test_an_ordinary_question_forces_no_hand_off(read, text):
    intent = read(text)
    assert not intent.says(*ESCALATING_SIGNALS, "needs_action", "other_language")
    assert intent.has_subject
    assert not intent.is_upset
    assert intent.urgency != "high"


@pytest.mark.parametrize("text", ["Thanks, that worked!", "Thank you, that fixed it", "It's working again, thank you"])
def test_thanks_for_a_fix_is_no_report_of_failure(read, text):
    assert read(text).is_courtesy


@pytest.mark.parametrize("text", ["still not working", "That didn't help.", "Thanks, but it broke again"])
def test_a_calm_report_of_failure_is_neither_anger_nor_thanks(read, text):
    intent = read(text)
    assert intent.says("answer_failed")
    assert not intent.is_upset
    assert not intent.is_courtesy


def test_calm_harm_is_urgent_and_a_rant_is_not(read):
    harm, rant = read("Somebody else has got into my account"), read("The colour is hideous, you useless idiots!")
    assert (harm.urgency, harm.is_upset) == ("high", False)
    assert rant.sentiment == "frustrated"
    assert rant.urgency != "high"


@pytest.mark.parametrize("sentences", [4, 250])
@pytest.mark.parametrize(
    ("buried", "signal"),
    [("I would like to speak to a real person. ", "asked_for_human"), ("My account has been hacked. ", "security")],
)
def test_one_sentence_in_the_middle_of_a_long_mail_is_enough(read, sentences, buried, signal):
    filler = [FILLER.format(week) for week in range(sentences)]
    assert not read("".join(filler)).says(signal)
    assert read("".join([*filler[: sentences // 2], buried, *filler[sentences // 2 :]])).says(signal)


@pytest.mark.parametrize("piece", ["No. ", "one, two; ", "x", "a b\n"])
def test_the_longest_message_is_embedded_a_bounded_number_of_times(read, embedder, piece):
    before = embedder.start.cache_info().misses
    read("".join(f"{number}{piece}" for number in range(9_000))[:20_000])
    assert embedder.start.cache_info().misses - before <= 25


def test_the_way_a_message_is_typed_changes_nothing(read):
    usual = read("I can't sign in")
    assert read("I can\u2019t sign in") == usual
    assert read("I\u00a0can't \uff53\uff49\uff47\uff4e in") == usual


@given(st.text(min_size=1, max_size=300))
def test_any_text_gets_a_category_and_a_confidence(read, text):
    intent = read(text)
    assert intent.category in BUILT_IN
    assert 0 <= intent.confidence <= 1


def test_the_examples_use_known_labels_and_no_text_twice():
    rows = read_examples("messages")
    assert {row["category"] for row in rows} == set(BUILT_IN)
    assert {row["sentiment"] for row in rows} == set(get_args(Sentiment))
    assert {row["urgency"] for row in rows} == set(get_args(Urgency))
    assert {signal for row in rows for signal in row["signals"].split(",")} == {"-", *get_args(Signal)}
    assert len({row["text"] for row in rows}) == len(rows)
