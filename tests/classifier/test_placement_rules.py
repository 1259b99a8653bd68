from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from tests.rules.builders import NOW, RULES, intent, intents, issue, turn
from tierone.domain.conversation.intent import Entity
from tierone.domain.conversation.placement import Clues, Continuity, as_part_of, issue_of_message
from tierone.domain.conversation.questions import Asked, search_for

YESTERDAY = NOW - timedelta(days=1)
chances = st.floats(0, 1)


def placed(reading, alike, *, troubles=(), continuity=None, **message):
    """`alike` pairs each issue, the latest first, with its likeness."""
    clues = Clues({one.id: value for one, value in alike}, continuity or Continuity(), [one.id for one in troubles])
    return issue_of_message(turn().message.model_copy(update=message), reading, [one for one, _ in alike], clues, RULES)


def about_order(number):
    return intent(entities=[Entity(type="order_id", value=number, confidence=0.9)])


def test_a_retold_problem_needs_less_likeness_than_a_question():
    known = issue(category="billing", last_at=YESTERDAY)
    problem, question = intent(category="billing", urgency="medium"), intent(category="billing")
    assert placed(problem, [(known, 0.4)], troubles=[known]) is known
    assert placed(problem, [(known, 0.4)]) is None
    assert placed(question, [(known, 0.6)]) is None
    assert placed(question, [(known, 0.7)]) is known


def test_a_resolved_issue_needs_more_likeness_than_an_open_one():
    solved = issue(last_at=YESTERDAY).resolved("customer", YESTERDAY)
    assert placed(intent(urgency="medium"), [(solved, 0.5)], troubles=[solved]) is None
    assert placed(intent(urgency="medium"), [(solved, 0.6)]) is solved


def test_an_order_id_joins_and_parts():
    first, second = issue(order_ids=["ORD-100"]), issue(order_ids=["ORD-200"])
    assert placed(about_order("100"), [(second, 0.8), (first, 0.2)]) is first
    assert placed(about_order("300"), [(second, 0.8), (first, 0.8)], continuity=Continuity(leans=0.9)) is None


def test_a_fragment_joins_the_latest_more_readily_within_the_sitting():
    now, earlier = issue(), issue(last_at=YESTERDAY)
    assert placed(intent(), [(now, 0.1), (earlier, 0.2)], continuity=Continuity(leans=0.4)) is now
    assert placed(intent(), [(earlier, 0.1)], continuity=Continuity(leans=0.4)) is None
    assert placed(intent(), [(earlier, 0.1)], continuity=Continuity(leans=0.9)) is earlier


def test_going_back_to_a_matter_passes_over_the_latest():
    latest, older = issue(), issue()
    assert placed(intent(), [(latest, 0.1), (older, 0.35)], continuity=Continuity(returns=0.8)) is older


def test_a_vague_message_stays_in_its_sitting_unless_it_points_elsewhere():
    known = issue(category="account")
    assert placed(intent("vague", category="other"), [(known, 0)]) is known
    assert placed(intent("vague", category="billing"), [(known, 0)]) is None
    assert placed(intent("vague", category="other"), [(known, 0)], continuity=Continuity(changes=0.9)) is None


def test_a_greeting_joins_only_a_sitting_with_staff():
    hello, waiting = intent("greeting", category="other"), issue(status="with_staff")
    assert placed(hello, [(waiting, 0)]) is waiting
    assert placed(hello, [(issue(), 0)]) is None


@given(intents, chances, st.builds(Continuity, chances, chances, chances))
def test_the_choice_of_staff_and_a_thread_with_staff_always_hold(reading, alike, continuity):
    other, theirs = issue(), issue(status="with_staff", last_at=YESTERDAY)
    for pointer in ("issue_id", "thread_issue_id"):
        assert placed(reading, [(other, alike), (theirs, 0)], continuity=continuity, **{pointer: theirs.id}) is theirs


@given(st.lists(st.floats(-1, 0.6), max_size=9), st.booleans())
def test_no_number_of_similar_issues_adds_up_to_a_match(alike, solved):
    known = [issue().resolved("customer", NOW) if solved else issue() for _ in alike]
    assert placed(intent(), list(zip(known, alike, strict=True))) is None


@given(intents, chances, chances)
def test_more_likeness_never_parts_a_message_from_an_issue(reading, one, other):
    known = issue(last_at=YESTERDAY)
    less, more = (placed(reading, [(known, alike)]) for alike in sorted([one, other]))
    assert more is known or less is None


def test_a_follow_up_takes_the_category_and_the_question_of_its_issue():
    known, failed = issue(category="technical", question="No sound"), intent("answer_failed", category="other")
    assert as_part_of(known, failed, RULES).category == "technical"
    assert as_part_of(known, intent(category="complaint"), RULES).category == "complaint"
    assert search_for(Asked(text="still broken", focus="still broken"), failed, known).query == "No sound"
    assert (
        search_for(Asked(text="on the left", focus="on the left"), intent("follow_up"), known).query
        == "No sound on the left"
    )
