from datetime import timedelta
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from tests.rules.builders import NOW, RULES, intent, intents, issue
from tierone.domain.conversation.issues import Attempt, is_return, with_contact, with_message

channels = st.sampled_from(["chat", "email", "phone"])
# On a grid that hits the gap of 30 minutes exactly.
messages = st.lists(st.tuples(channels, st.integers(0, 30).map(lambda step: 10 * step)), min_size=1, max_size=15)


def after(sent, start=None):
    counted = start or issue(contact_count=0)
    for channel, minutes in sent:
        counted = with_contact(counted, channel, NOW + timedelta(minutes=minutes), RULES)
    return counted


@given(messages)
def test_contacts_are_the_sittings_in_whatever_order_messages_arrive(sent):
    breaks = [one[0] != other[0] or other[1] - one[1] >= 30 for one, other in pairwise(sorted(sent))]
    counted = after(sent)
    assert counted.contact_count == 1 + sum(breaks)
    assert sorted(counted.channels) == sorted({channel for channel, _ in sent})
    assert counted.last_at == NOW + timedelta(minutes=max(minutes for _, minutes in sent))


@given(messages)
def test_the_same_messages_again_add_no_contact(sent):
    assert after(sent + sent).contact_count == after(sent).contact_count


@given(channels, channels, st.integers(0, 100_000))
def test_the_answer_to_a_question_is_no_new_contact_however_late(asked_on, answered_on, minutes):
    asked = after([(asked_on, 0)]).model_copy(update={"awaits_answer": True})
    answered = after([(answered_on, minutes)], asked)
    assert (answered.contact_count, answered.awaits_answer, is_return(asked, answered)) == (1, False, False)
    assert after([(answered_on, minutes + 30)], answered).contact_count == 2


@given(messages)
def test_a_late_message_between_a_question_and_its_answer_takes_no_contact_away(late):
    answered = after([("chat", 40)], after([("chat", 0)]).model_copy(update={"awaits_answer": True}))
    assert after([("chat", 20)], answered).contact_count == 1
    assert after(late, answered).contact_count >= 1


def test_a_long_issue_counts_on_without_growing():
    counted = after([("email", 60 * hour) for hour in range(100)])
    assert counted.contact_count == 100
    assert len(counted.contacts) <= 20


@given(intents, st.sampled_from(["customer", "staff", "quiet"]), st.integers(1, 7 * 24))
def test_writing_again_reopens_and_the_count_goes_on(read, resolver, hours):
    resolved = after([("chat", 0)]).resolved(resolver, NOW)
    before = resolved.model_copy(deep=True)
    again = with_message(resolved, "It is back.", read, "chat", NOW + timedelta(hours=hours), RULES)
    assert (again.status, again.contact_count, again.resolved_by, again.reopened) == ("open", 2, resolver, True)
    assert is_return(resolved, again)
    assert resolved == before


@given(intents)
def test_a_follow_up_changes_neither_the_question_the_category_nor_the_owner(read):
    known = issue(question="Where is my invoice?", category="billing", status="with_staff")
    later = with_message(known, "And another thing.", read, "email", NOW, RULES)
    assert (later.question, later.category, later.status) == (known.question, "billing", "with_staff")


@given(st.integers(1, 4))
def test_one_answer_fails_once_however_often_that_is_said(times):
    answered = issue().answered(Attempt(source_id="hours", title="Hours", channel="chat"))
    for _ in range(times):
        answered = with_message(answered, "No luck.", intent("answer_failed"), "chat", NOW, RULES)
    assert answered.failures == 1


def test_fragments_make_one_question():
    opened = with_message(issue(has_subject=False, contact_count=0), "my invoice", intent("vague"), "chat", NOW, RULES)
    whole = with_message(opened, "has the wrong VAT number", intent(category="billing"), "chat", NOW, RULES)
    assert (whole.question, whole.category, whole.contact_count) == (
        "my invoice has the wrong VAT number",
        "billing",
        1,
    )
