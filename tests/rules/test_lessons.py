from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tierone.domain.learning.lessons import Handling, Lessons, lessons_of
from tierone.domain.learning.personal_details import (
    Known,
    impersonal,
    sentences_of,
    title_for,
    without_frame,
    without_placeholders,
)

QUESTION = "Can I send it back?"
sources = st.lists(st.sampled_from(["returns", "refunds", "warranty"]), unique=True, max_size=2)
cases = st.builds(
    Handling,
    question=st.just(QUESTION),
    suspended=st.just(False),
    satisfaction=st.sampled_from([None, "neutral", "satisfied"]),
    sent=st.sampled_from([[], ["the-agents-choice"]]),
    reviews=st.lists(st.tuples(st.just(QUESTION), sources), max_size=1),
    resolved_by_staff=st.booleans(),
    successful=st.booleans(),
    response=st.sampled_from(["", "Within 30 days."]),
    named=st.none() | sources,
    used=sources,
)
successes = cases.map(lambda case: replace(case, resolved_by_staff=True, successful=True))


@given(cases)
def test_a_reopening_withdraws_every_lesson(case):
    assert lessons_of(replace(case, suspended=True)) == Lessons()


@given(successes)
def test_a_dissatisfied_customer_leaves_only_what_staff_said_on_purpose(case):
    on_purpose = lessons_of(replace(case, used=[], satisfaction=None)).examples
    assert lessons_of(replace(case, satisfaction="dissatisfied")) == Lessons(on_purpose)


@given(cases, st.sampled_from([None, "neutral"]))
def test_without_success_or_a_review_nothing_is_learned(case, satisfaction):
    assert lessons_of(replace(case, successful=False, satisfaction=satisfaction, reviews=[])) == Lessons()


@given(successes, sources)
def test_the_sources_that_staff_name_overrule_all_else(case, named):
    examples = lessons_of(replace(case, named=named)).examples
    assert examples == [(QUESTION, source) for source in named or [None]]


@given(successes, st.sampled_from([["returns"], ["refunds", "warranty"]]))
def test_a_reply_that_links_or_repeats_a_source_names_it(case, used):
    taught = lessons_of(replace(case, named=None, used=used))
    assert (taught.examples, taught.proposal) == ([(QUESTION, source) for source in used], False)


@given(successes)
def test_only_new_words_with_no_source_are_proposed(case):
    assert lessons_of(case).proposal == (bool(case.response) and not case.named and not case.used)


@given(cases)
def test_the_agents_own_choice_teaches_only_when_the_customer_is_satisfied_and_staff_said_nothing(case):
    learned = (QUESTION, "the-agents-choice") in lessons_of(case).examples
    endorsed = case.satisfaction == "satisfied" and not case.resolved_by_staff and not case.reviews
    assert learned == (bool(case.sent) and endorsed)


KNOWLEDGE = {"i", "we", "the", "your", "settings", "sync", "quill", "mark", "rose", "then"}


def cleaned(text, personal=()):
    known = Known(personal, lambda word: word.lower() in KNOWLEDGE, lambda word: False)
    lines = without_frame(text)[0].split("\n")
    return "\n".join("".join(impersonal(one, known) or "" for one in sentences_of(line)) for line in lines).strip()


names = st.sampled_from(["Zorblat", "Ébrina", "Quux-Vandar", "O'Fictional", "McSample", "Żofka", "Mark"])
sentences = st.sampled_from(
    [
        "Hi {}, the parcel has left.",
        "The parcel for {} has left.",
        "{}, the parcel has left.",
        "The parcel has left, {}.",
        "The parcel has left. {} will get it soon.",
        "The parcel has left for {}'s home.",
    ]
)


@given(names, sentences)
def test_the_customers_name_goes_wherever_it_stands(name, sentence):
    text = cleaned(f"{sentence.format(name)} It takes a week.", {name})
    assert (name.lower() in text.lower(), "[" in text, text.endswith("It takes a week.")) == (False, False, True)


@given(names, st.sampled_from(["Hi {},\nIt takes a week.", "{}, it takes a week.", "It takes a week, {}."]))
def test_a_sentence_that_only_addresses_them_stays(name, sentence):
    assert cleaned(sentence.format(name), {name}) == "It takes a week."


@given(names.filter(lambda name: name.lower() not in KNOWLEDGE))
def test_a_name_that_is_not_on_record_goes_too(name):
    assert cleaned(f"We told {name} about the parcel.") == ""


details = st.one_of(
    st.from_regex(r"[a-z]{3,8}\.[a-z]{3,8}@example\.com", fullmatch=True),
    st.from_regex(r"order (QF-|#)?[1-9][0-9]{4,7}", fullmatch=True),
    st.from_regex(r"\+44 20 7946 0[0-9]{3}|\(202\) 555-01[0-9]{2}", fullmatch=True),
    st.from_regex(r"[1-9][0-9]{1,3} (Sample|Old Example) (Street|Road|Ave|Close)", fullmatch=True),
    st.from_regex(r"https://shop\.example/track\?id=[0-9a-f]{8}", fullmatch=True),
    st.from_regex(r"DE[0-9]{2}( [0-9]{4}){4} [0-9]{2}", fullmatch=True),
    st.from_regex(r"the card ending in [0-9]{4}", fullmatch=True),
)


@given(details, st.sampled_from(["We used {} for this.", "We used this: {}.", "We used it ({})."]))
def test_addresses_and_numbers_go(detail, sentence):
    text = cleaned(sentence.format(detail))
    assert "[" not in text
    assert not any(character.isdigit() or character == "@" for character in text)


@pytest.mark.parametrize(
    "answer",
    [
        "Open Settings, then Sync. Wait 15 minutes.",
        "Returns cost $12.50 and take 5 to 10 days.",
        "The Quill ships from 2026-12-01, see https://help.example/shipping",
        "The Piccolo Mini works with Zapier, and with our Nimbus app.",
        "1. Charge it.\n2. Restart it.",
    ],
)
def test_the_answer_itself_stays(answer):
    assert cleaned(f"Dear Zorblat,\n{answer}\n\nKind regards,\nQuux", {"zorblat"}) == answer


@given(st.text(max_size=200), st.sets(st.text(min_size=3, max_size=8), max_size=3))
def test_any_text_can_be_cleaned(text, personal):
    assert "ann@example.com" not in cleaned(f"{text} ann@example.com ", personal)


@given(st.text(max_size=200).map(lambda text: " ".join(text.split())))
def test_a_lines_sentences_make_up_the_line(line):
    assert "".join(sentences_of(line)) == line


def test_a_sentence_with_a_placeholder_is_left_out():
    assert without_placeholders("The [name] fits. Rinse it daily.\n\nCall [phone number].") == "Rinse it daily."


def test_a_gaps_title_is_a_question_with_nothing_personal():
    asked = ["Can you ring +44 20 7946 0123 about engraving?", "I am Ann. do you engrave pens? Thanks"]
    assert title_for(asked) == "Do you engrave pens?"
