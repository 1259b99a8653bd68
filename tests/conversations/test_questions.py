"""Near misses, several questions, follow-ups and offers."""

import pytest

from tests.helpers import ANN, ask_through
from tierone.domain.conversation.inquiry import Suggestion
from tierone.domain.conversation.replies import preview_of
from tierone.domain.learning.sources import Source

PAIR, UNSURE = "How do I pair a lamp?", "How long is the guarantee?"


@pytest.fixture
def desk(lamp_shop):
    return lamp_shop


@pytest.mark.parametrize(
    ("question", "near_miss"),
    [
        ("How do I turn off away mode?", "turn-on-away-mode"),
        ("How do I unlock the dimmer?", "lock-the-dimmer"),
        ("How long does postage outside the EU take?", "postage"),
        ("What does fault F41 mean?", "fault-f14"),
        ("What does fault F300 mean?", "fault-f30"),
        ("How do I replace the bulb of the Sirius?", "replace-the-bulb-of-the-luna"),
    ],
)
def test_a_near_miss_is_neither_sent_nor_offered(ask, question, near_miss):
    reply = ask(question)
    assert reply.type != "automated"
    assert near_miss not in [one.source_id for one in reply.suggestions]


@pytest.mark.parametrize(
    ("question", "words"),
    [("What does fault F30 mean?", "too hot"), ("how do i replase the bulb of the luna", "straight up")],
)
def test_the_right_code_or_model_is_answered_also_with_a_typo(ask, question, words):
    reply = ask(question)
    assert (reply.type, words in reply.message, reply.message.count("https://")) == ("automated", True, 1)


def test_two_questions_get_two_answers_and_are_two_issues(desk, ask):
    reply = ask(f"{PAIR} Also, what does fault F14 mean?")
    assert (reply.type, [one.id for one in sorted(reply.sources, key=lambda one: one.id)]) == (
        "automated",
        ["fault-f14", "pair-a-lamp"],
    )
    assert "until it blinks" in reply.message
    assert "bulb is loose" in reply.message
    assert desk.report().issues == 2


@pytest.mark.parametrize("channel", ["chat", "email"])
def test_the_question_that_nothing_answers_is_named_and_handed_over(desk, ask, channel):
    reply = ask(f"{PAIR} And do you sponsor football clubs?", channel=channel)
    assert (reply.type, "until it blinks" in reply.message) == ("escalation", True)
    assert "I can't answer “do you sponsor football clubs?”" in reply.message
    assert desk.queue.get(reply.ticket_id).inquiry == "do you sponsor football clubs?"


@pytest.mark.parametrize(
    ("follow_up", "source"),
    [
        ("How do I clean it?", "clean-the-sirius"),
        ("How do I clean the Luna?", "clean-the-luna"),
        ("and on the Luna?", "guarantee-for-the-luna"),
    ],
)
def test_a_follow_up_gets_its_own_answer(ask, follow_up, source):
    assert ask("How long is the guarantee on the Sirius?").sources[0].id == "guarantee-for-the-sirius"
    reply = ask(follow_up)
    assert (reply.type, reply.sources[0].id) == ("automated", source)


@pytest.mark.parametrize("follow_up", ["Can I return it?", "Can I buy it?"])
def test_a_follow_ups_borrowed_subject_does_not_bring_back_the_last_answer(desk, ask, follow_up):
    desk.knowledge.put(Source(id="diffuser", title="Wash the glass diffuser", text="Soak it in soapy water."))
    assert "soapy" in ask("How do I wash the glass diffuser?").message
    assert "soapy" not in ask(follow_up).message


def test_an_offer_asserts_nothing_and_a_pick_is_counted_apart(desk, ask):
    offer = ask(UNSURE)
    assert (offer.type, offer.ticket_id) == ("clarification", None)
    assert {one.source_id for one in offer.suggestions[:2]} == {"guarantee-for-the-luna", "guarantee-for-the-sirius"}
    assert f"2. {offer.suggestions[1].title}" in offer.message

    picked = ask("the Sirius one")
    assert (picked.type, picked.issue_id, picked.contact_count, picked.review_id) == (
        "automated",
        offer.issue_id,
        1,
        None,
    )
    assert "seven years" in picked.message
    report = desk.report()
    assert (report.endings.answered_at_once, report.endings.answered_after_pick, report.automation_rate) == (0, 1, 0)


@pytest.mark.parametrize("answer", ["None of these", "no", UNSURE])
def test_a_question_has_one_offer_and_then_goes_to_staff(desk, ask, answer):
    ask(UNSURE)
    ticket = desk.queue.get(ask(answer).ticket_id)
    assert (ticket.inquiry, bool(ticket.issues[0].sections)) == (UNSURE, True)


def test_none_of_these_is_a_gap_and_a_break_in_is_not(desk, ask):
    ask(UNSURE)
    ask("None of these")
    break_in = ask("Someone broke into my account and changed my password", "bob@example.com")
    assert {"security", "cannot_handle"} <= set(break_in.reasons)
    assert [gap.questions for gap in desk.teaching.gaps()] == [[UNSURE]]


@pytest.mark.parametrize("days", [8, 40])
def test_a_pick_belongs_to_its_offer_however_late(desk, ask, clock, days):
    offered = ask(UNSURE)
    clock.advance(days=days)
    desk.learn()
    picked = ask("2")
    assert (picked.issue_id, picked.contact_count) == (offered.issue_id, 1)
    assert offered.suggestions[1].text in picked.message
    assert [one.outcome for one in desk.customers.export(ANN).decisions] == ["resolved"]


def test_an_old_offer_does_not_keep_its_issue_open_to_other_messages(desk, ask, clock):
    offered = ask(UNSURE)
    clock.advance(days=40)
    desk.learn()
    again = ask(UNSURE)
    assert (again.type, again.issue_id == offered.issue_id) == ("clarification", False)


def test_the_picks_that_are_needed_are_a_setting(desk, ask, open_desk):
    def chance(desk):
        return next(one.chance for one in desk.knowledge.passages(UNSURE) if "seven years" in one.text)

    ask(UNSURE)
    ask("Guarantee for the Sirius")
    desk.learn()
    assert 2 * chance(desk) < chance(open_desk(picks_needed=1))


@pytest.mark.parametrize("limit", [{"max_docs": 0}, {"relevance_floor": 1}])
def test_the_limits_on_sources_stop_no_answer(ask, open_desk, limit):
    usual = ask(PAIR)
    reply = ask_through(open_desk(**limit))(PAIR, "bob@example.com")
    assert (len(usual.sources), reply.sources) == (1, [])
    assert (reply.type, reply.message, reply.confidence) == ("automated", usual.message, usual.confidence)


def test_a_second_offer_waits_for_the_first(ask):
    first = ask(f"{UNSURE} Also, how do I clean my lamp?")
    assert "I'll come to “how do I clean my lamp?” next" in first.message
    second = ask("1")
    assert (second.type, first.suggestions[0].text in second.message) == ("clarification", True)
    third = ask("1")
    assert (third.type, second.suggestions[0].text in third.message) == ("automated", True)


def test_a_mail_is_handed_over_with_links_and_offers_can_be_turned_off(open_desk, ask):
    mailed = ask(UNSURE, channel="email")
    assert (mailed.type, "https://lamps.example/guarantee-for-the-luna" in mailed.message) == ("escalation", True)
    for number, settings in enumerate([{"offers": False}, {"draft_only": True}]):
        reply = ask_through(open_desk(**settings))(UNSURE, f"c{number}@example.com")
        assert (reply.type, reply.suggestions) == ("escalation", [])


def test_a_section_that_was_deleted_since_the_offer_is_not_sent(desk, ask):
    desk.knowledge.delete(ask(UNSURE).suggestions[0].source_id)
    assert ask("1").type == "escalation"


def test_picks_alone_need_three_verified_customers(desk, ask):
    def pick(email, **fields):
        offer = ask(UNSURE, email, **fields)
        assert offer.type == "clarification"
        ask("Guarantee for the Sirius", email, **fields)
        desk.learn()

    for number in range(3):
        pick(f"guest{number}@example.com", verified=False, conversation_id=f"guest{number}")
    for number in range(3):
        pick(f"c{number}@example.com")
    assert ((reply := ask(UNSURE)).type, "seven years" in reply.message) == ("automated", True)
    desk.erasure.erase("c0@example.com")
    desk.learn()
    assert ask(UNSURE, "bob@example.com").type == "clarification"


def test_no_reply_is_over_4000_characters(desk, ask):
    titles = ["Assemble the stand", "Calibrate the sensor", "Recycle the battery"]
    for title in titles:
        steps = "\n".join(f"{number}. {title}, part {number}: do it slowly and with care." for number in range(1, 200))
        desk.knowledge.put(Source(id=title, title=title, text=steps, questions=[f"How do I {title.lower()}?"]))
    reply = ask(" Also, ".join(f"How do I {title.lower()}?" for title in titles), channel="email")
    assert len(reply.message) <= 4_000
    assert all(title.lower() in reply.message.lower() for title in titles)


def test_a_double_charge_is_pressing_even_with_no_record(ask):
    assert ask("I have been charged twice for the same order", channel="email").priority != "low"


def test_a_preview_skips_the_note_that_opens_a_section():
    text = "Note: this needs the app.\n\nHold the switch."
    assert (
        preview_of(Suggestion(source_id="a", title="Pair", url=None, heading="Pair", text=text)) == "Hold the switch."
    )
