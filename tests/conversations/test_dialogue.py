"""Conversations of several turns, with staff in them."""

import pytest

from tests.helpers import ANN, ask_through
from tierone.channels.mail import inbox
from tierone.channels.mail.received import Mail
from tierone.domain.records.customers import Profile
from tierone.domain.records.tickets import Resolution
from tierone.domain.settings.voice import Voice

GIFTS, LINUX, PERSON = "Do you sell gift cards?", "Is there a Linux app?", "I want to talk to a person"
FOOTBALL, LISBON = "Do you sponsor football clubs?", "Can you recommend a restaurant in Lisbon?"
CHARGING = "My tablet won't charge"


@pytest.mark.parametrize("start", ["reply", "take_over"])
@pytest.mark.parametrize("end", ["resolve", "hand-back"])
def test_the_agent_is_silent_until_staff_resolve_or_hand_back(desk, ask, client, start, end):
    if start == "reply":
        ticket = desk.queue.reply(ask(PERSON).ticket_id, "Sam here.", "Sam")
    else:
        ticket = desk.issues.take_over(ask(CHARGING).issue_id, "Sam")
    for text in (LINUX, "hello?", GIFTS):
        reply = ask(text)
        assert (reply.message, reply.ticket_id) == ("", ticket.id)
    client.post(f"/v1/tickets/{ticket.id}/{end}", json={}).raise_for_status()
    assert ask("How do I reset my password?").type == "automated"
    assert desk.report().open_tickets == 0


def test_a_later_sitting_is_the_agents_again(desk, ask, clock):
    desk.queue.reply(ask(FOOTBALL).ticket_id, "I will find out.", "Sam")
    clock.advance(hours=3)
    assert ask(GIFTS).type == "automated"


def test_staff_who_write_during_a_turn_on_another_topic_are_not_talked_over(desk, ask, monkeypatch):
    ticket, retrieve = ask(FOOTBALL).ticket_id, desk.engine.sections.retrieve

    def staff_write_meanwhile(*arguments):
        desk.queue.reply(ticket, "Sam here.", "Sam")
        return retrieve(*arguments)

    monkeypatch.setattr(desk.engine.sections, "retrieve", staff_write_meanwhile)
    reply = ask(GIFTS)
    assert (reply.message, reply.ticket_id) == ("", ticket)


@pytest.mark.parametrize("channel", ["chat", "email"])
def test_an_answer_to_staffs_question_goes_to_the_ticket_that_asked(desk, ask, clock, channel):
    ticket = ask(FOOTBALL, channel="email").ticket_id
    desk.queue.reply(ticket, "Which club do you mean?", "Sam")
    clock.advance(hours=2)
    assert ask(GIFTS, channel=channel).type == "automated"
    assert ask("The blue one", channel=channel).ticket_id == ticket


@pytest.mark.parametrize(
    "answer", ["12 Mill Lane, Leeds", "Please send the parcel to my office at 12 Mill Lane in Leeds"]
)
def test_a_request_by_staff_awaits_its_answer_through_later_replies_and_other_topics(desk, ask, clock, answer):
    ticket = ask(FOOTBALL, channel="email").ticket_id
    desk.queue.reply(ticket, "Please send your address.", "Sam")
    desk.queue.reply(ticket, "There is no hurry.", "Sam")
    clock.advance(days=1)
    for other in (GIFTS, "My pen is not writing", "I forgot my password and cannot sign in to my account any more"):
        assert ask(other, channel="email").ticket_id != ticket
    reply = ask(answer, channel="email")
    assert (reply.ticket_id, reply.contact_count) == (ticket, 1)


def test_a_link_in_staffs_reply_is_no_question(desk, ask, clock):
    ticket = ask(FOOTBALL, channel="email").ticket_id
    desk.queue.reply(ticket, "The form is at https://shop.example/form?id=7", "Sam")
    clock.advance(days=1)
    reply = ask(FOOTBALL, channel="email")
    assert (reply.ticket_id, reply.contact_count) == (ticket, 2)


def test_the_pause_between_status_notices_is_a_setting(open_desk, clock):
    ask, told = ask_through(open_desk(status_notice_minutes=10)), []
    ask(FOOTBALL)
    for minutes in (0, 6, 5):
        clock.advance(minutes=minutes)
        told.append(bool(ask(FOOTBALL).message))
    assert told == [True, False, True]


def test_asides_change_nothing_and_a_confirmation_resolves(desk, ask):
    issue_id = ask(CHARGING).issue_id
    for aside in ("ok", "one sec", "👍"):
        reply = ask(aside)
        assert (reply.type, reply.message, reply.ticket_id) == ("acknowledgement", "", None)
    assert desk.views.case(issue_id).issue.status == "open"
    assert ask("that fixed it").issue_id == issue_id
    assert desk.report().resolutions.confirmed == 1


def test_fragments_are_one_issue(desk, ask):
    assert [ask(text).type for text in ("hi", "got a problem")] == ["acknowledgement", "clarification"]
    reply = ask("it won't sync")
    assert "sync" in (reply.suggestions[0].source_id if reply.suggestions else reply.sources[0].id)
    assert (reply.ticket_id, desk.report().issues) == (None, 1)


@pytest.mark.parametrize("then", ["Can I put a photo on one?", "it is for my aunt"])
def test_an_answer_is_not_sent_twice(ask, then):
    first, second = ask(GIFTS), ask(then)
    assert second.message
    assert first.message.splitlines()[0] not in second.message


def test_a_waiting_customer_is_told_where_things_stand_and_keeps_one_ticket(desk, ask, clock):
    ticket = ask(FOOTBALL).ticket_id
    assert "still with our team" in ask("anyone there?").message
    assert ask("It is a youth football club that I want you to sponsor").message == ""
    clock.advance(minutes=6)
    assert "added that" in ask("So would you sponsor our football club?").message
    assert ask(GIFTS).type == "automated"
    second = ask(LISBON)
    assert (second.type, second.ticket_id) == ("escalation", ticket)
    [joined] = desk.queue.page().items
    assert [one.inquiry for one in joined.issues] == [FOOTBALL, LISBON]


def test_staff_say_for_each_issue_of_a_ticket_what_answers_it(desk, ask):
    first, second = ask(FOOTBALL), ask(LISBON)
    named = {first.issue_id: {"source_ids": ["bulk-orders"]}, second.issue_id: {"source_ids": []}}
    desk.queue.resolve(first.ticket_id, Resolution(response="We give clubs our team discount.", issues=named), "Sam")
    desk.learn()
    lessons = {(one.text, one.source_id) for one in desk.engine.library.matcher.lessons}
    assert lessons == {(FOOTBALL, "bulk-orders"), (LISBON, None)}
    assert (desk.report().resolutions.by_staff, desk.teaching.proposals().items) == (2, [])


def test_sources_named_for_a_whole_ticket_of_several_issues_teach_nothing(desk, ask):
    ask(FOOTBALL)
    desk.queue.resolve(ask(LISBON).ticket_id, Resolution(source_ids=["bulk-orders"]), "Sam")
    desk.learn()
    assert list(desk.engine.library.matcher.lessons) == []


def test_asking_for_a_person_hands_over_the_question_that_failed(desk, ask):
    ask(LINUX)
    ask(GIFTS)
    assert desk.queue.get(ask("Let me talk to a human").ticket_id).inquiry == GIFTS


@pytest.mark.parametrize("draft_only", [False, True])
@pytest.mark.parametrize(
    ("text", "said"),
    [("Are you a bot?", "I'm a bot"), ("You guys are brilliant!", "Thank you"), ("Hello", "How can I help")],
)
def test_small_talk_gets_a_reply_and_no_ticket(open_desk, text, said, draft_only):
    reply = ask_through(open_desk(draft_only=draft_only))(text)
    assert (reply.type, reply.ticket_id, said in reply.message) == ("acknowledgement", None, True)


def test_a_sales_pitch_by_mail_is_held_until_staff_release_it(desk, ask):
    pitch = "We are an agency that can triple your traffic with premium backlinks. Shall I send our price list?"
    reply = ask(pitch, channel="email")
    assert (reply.type, reply.message, desk.report().issues) == ("ignored", "", 0)
    [held] = Mail(desk).held("pitch").items
    assert inbox.release(desk, held.id).ticket_id


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Mein Stift schreibt nicht mehr, was kann ich tun?", "de"),
        ("Mon stylet n'écrit plus, que puis-je faire ?", "fr"),
        ("Mój rysik przestał pisać, co mam zrobić?", "pl"),
        ("ペンが書けなくなりました。どうすればいいですか。", "ja"),
    ],
)
def test_with_no_key_the_notice_is_in_the_customers_language(ask, text, language):
    reply = ask(text)
    assert reply.message == Voice().say(reply.priority, language)


def test_a_chat_greets_once_by_name_and_a_mail_every_time(desk, ask):
    desk.customers.put(ANN, Profile(name="Ann Example"))
    assert [ask(text).message.startswith("Hi Ann,") for text in (GIFTS, LINUX)] == [True, False]
    mailed = ask("How do I reset my password?", channel="email").message
    assert (mailed.startswith("Hi Ann,"), mailed.endswith("Best wishes")) == (True, True)


def test_a_remark_after_a_bare_request_for_a_person_goes_to_that_person(desk, ask):
    ticket_id = ask(PERSON).ticket_id
    reply = ask("It concerns the VAT number on my invoice")
    assert (reply.type, reply.ticket_id, desk.report().issues) == ("acknowledgement", ticket_id, 1)


def test_asked_if_it_is_a_person_it_does_not_say_yes(ask):
    assert ask("Are you a real person?").message.startswith("I'm a bot")


def test_a_bare_farewell_does_not_say_that_the_answer_helped(desk, ask):
    issue_id = ask(CHARGING).issue_id
    assert ask("bye").ticket_id is None
    assert desk.views.case(issue_id).issue.status == "open"
