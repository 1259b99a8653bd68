"""What staff's and customers' words teach."""

import pytest

from tests.helpers import ANN
from tierone.domain.errors import Conflict, Refused
from tierone.domain.learning.lessons import lessons_of
from tierone.domain.learning.sources import Source
from tierone.domain.learning.teaching import Approval, Feedback
from tierone.domain.records.customers import Profile
from tierone.domain.records.tickets import Resolution
from tierone.stores.learning.lesson_inputs import read_inputs
from tierone.stores.sql.tables import IssueRow

ODD = "Can my nephew spend the birthday money I give him in your shop?"
ENGRAVING = "Can you engrave a name on the back of the tablet?"
ENGRAVING_ANSWER = "Yes, engraving costs $15 and adds two days to delivery. Choose Add engraving in your basket."


@pytest.fixture
def settle(desk, ask):
    """A question that staff take over and resolve."""

    def settle(question, email=ANN, **resolution):
        ticket = desk.issues.take_over(ask(question, email).issue_id, "sam")
        desk.queue.resolve(ticket.id, Resolution(**resolution), "sam")
        desk.learn()
        return ticket

    return settle


def relevance(desk, question, source_id):
    return next((hit.relevance for hit in desk.search(question, 100) if hit.id == source_id), 0)


def learned(desk, email=ANN):
    return desk.customers.export(email).learned_from


def test_a_named_source_gains_the_question_as_an_example(desk, ask, settle):
    before = relevance(desk, ODD, "gift-cards")

    settle(ODD, response="A gift card would do it.", source_ids=["gift-cards"])

    reply = ask(ODD, "bob@example.com")
    assert before < 0.7
    assert (reply.type, reply.sources[0].id) == ("automated", "gift-cards")
    assert "nephew" not in reply.message
    assert desk.teaching.proposals().items == []


@pytest.mark.parametrize("how", ["links", "repeats"])
def test_a_reply_that_links_or_repeats_a_source_names_it(desk, settle, how):
    warranty = desk.knowledge.get("warranty")
    quoted = next(line for line in warranty.text.splitlines() if len(line) > 100)

    settle(ODD, response=f"See {warranty.url} for that." if how == "links" else f"Hello! {quoted}")

    assert desk.search(ODD)[0].id == "warranty"
    assert desk.teaching.proposals().items == []


def test_what_no_source_answers_is_not_answered_until_one_does(desk, ask, clock, settle):
    question = "Do you sell gift wrapping?"
    before = desk.search(question)[0].relevance

    settle(question, response="No.", source_ids=[])
    assert desk.search(question)[0].relevance < min(before, 0.7)
    assert [gap.questions for gap in desk.teaching.gaps()] == [[question]]

    clock.advance(minutes=1)
    desk.knowledge.put(Source(id="wrap", title="Gift wrapping", text="We sell gift wrapping for $4 an item."))
    assert ask(question, "bob@example.com").sources[0].id == "wrap"
    assert desk.teaching.gaps() == []


def test_gaps_are_grouped_and_the_largest_comes_first(desk, settle):
    asked = [
        "Do you sponsor podcasts?",
        ENGRAVING,
        "Can I have my tablet engraved?",
        "Is engraving of the tablet possible?",
    ]
    for number, question in enumerate(asked):
        settle(question, f"c{number}@example.com", source_ids=[])

    assert [gap.size for gap in desk.teaching.gaps()] == [3, 1]


def test_a_new_answer_reaches_others_only_once_it_is_approved(desk, ask, settle):
    settle(ENGRAVING, response=ENGRAVING_ANSWER)
    assert "$15" not in ask(ENGRAVING, "bob@example.com").message

    [proposal] = desk.teaching.proposals().items
    for _ in range(2):
        source_id = desk.teaching.approve(proposal.id, Approval()).source_id

    reply = ask("Could I get a name engraved on my tablet?", "cy@example.com")
    assert (reply.type, reply.sources[0].id, reply.sources[0].type) == ("automated", source_id, "resolution")
    assert ENGRAVING_ANSWER in reply.message
    with pytest.raises(Conflict):
        desk.teaching.reject(proposal.id)


def test_a_one_off_favour_reaches_nobody_else(desk, ask, settle):
    desk.customers.put(ANN, Profile(name="Annika Thornquist"))
    question = "My dog chewed the cover. Is there anything you can do?"
    favour = "Hi Annika, as a one-off we will refund order QF-20931 and send a cover to Ms Thornquist, 14 Larch Street."

    settle(question, response=f"{favour} A spare cover is sold in the shop.")

    [proposal] = desk.teaching.proposals().items
    other = ask(question, "bob@example.com")
    for detail in ("Annika", "Thornquist", "Larch", "20931"):
        assert detail not in proposal.text + proposal.title + other.message
    assert "one-off" not in other.message
    desk.teaching.reject(proposal.id)
    desk.learn()
    assert desk.teaching.proposals().items == []


def test_only_staffs_words_are_learned(desk, ask, settle):
    desk.knowledge.put(Source(id="trade-in", title="Trade-in period", text="You have 90 days to send your trade-in."))
    question = "How long do I have to send my trade-in?"
    assert "90 days" in ask(question).message

    settle(question, response="The trade-in has to reach our warehouse within 30 days.", source_ids=[])

    assert [one.text for one in desk.teaching.proposals().items] == [
        "The trade-in has to reach our warehouse within 30 days."
    ]
    assert [lesson.source_id for lesson in desk.engine.library.matcher.lessons] == [None]


def test_an_unreviewed_answer_teaches_nothing_until_the_customer_is_satisfied(desk, ask, clock):
    issue_id = ask("Do you sell gift cards at all?").issue_id
    clock.advance(days=8)
    desk.learn()
    assert learned(desk) == []

    desk.issues.feedback(issue_id, Feedback(satisfaction="satisfied"))
    assert learned(desk) == ["Do you sell gift cards at all?"]


def test_failure_teaches_nothing(desk, settle):
    settle(ODD, response=ENGRAVING_ANSWER, source_ids=["gift-cards"], successful=False)

    assert learned(desk) == desk.teaching.proposals().items == []


def test_what_staff_approved_stays_until_they_withdraw_it(desk, settle):
    ticket = settle(ENGRAVING, response=ENGRAVING_ANSWER)
    source_id = desk.teaching.approve(desk.teaching.proposals().items[0].id, Approval()).source_id

    desk.issues.feedback(ticket.issue_id, Feedback(satisfaction="dissatisfied"))
    assert learned(desk) == [ENGRAVING]

    desk.verdicts.settle(ticket.issue_id, keep=False)
    assert learned(desk) == []
    assert relevance(desk, ENGRAVING, source_id) == 0


def test_reopening_suspends_the_lesson(desk, ask, clock, settle):
    settle(ODD, source_ids=["gift-cards"])
    assert learned(desk) == [ODD]

    clock.advance(days=1)
    ask("That didn't work")
    desk.learn()

    assert learned(desk) == []


def test_a_pattern_is_used_from_its_second_success_and_its_opposite_is_another(desk, ask, settle):
    def advice():
        return desk.queue.get(
            ask("Do you sponsor podcasts?", f"{len(desk.queue.page().items)}@example.com").ticket_id
        ).note

    settle("Do you sponsor podcasts?", "a@example.com", response="We do refund the sponsorship fee to partners.")
    settle("Do you sponsor podcasts?", "b@example.com", response="We do not refund the sponsorship fee to partners.")
    assert "Has worked before" not in advice()

    settle("Do you sponsor podcasts?", "c@example.com", response="We refund the sponsorship fee to our partners.")
    assert "Has worked before: We do refund" in advice()


def test_a_corrected_category_becomes_an_example(desk, ask, settle):
    question = "Do you sponsor podcasts?"

    ticket = settle(question, category="billing")

    assert desk.queue.get(ticket.id).team == "billing_specialist"
    assert desk.customers.export(ANN).decisions[0].category == "billing"
    assert desk.report().classification_accuracy == 0
    assert ask(question, "bob@example.com").intent.category == "billing"


def test_a_category_is_corrected_on_a_ticket_that_no_turn_made(desk, ask, settle):
    question = "Do you sell gift cards?"

    assert settle(question, category="account").intent is None

    assert desk.report().classification_accuracy == 0
    assert ask(question, "bob@example.com").intent.category == "account"


def test_a_verdict_that_names_an_unknown_source_or_category_changes_nothing(desk, ask):
    ticket_id = ask("A person, please.").ticket_id

    with pytest.raises(Refused, match="no source nope"):
        desk.queue.resolve(ticket_id, Resolution(response="Hi", source_ids=["returns", "nope"]), "sam")
    with pytest.raises(Refused, match="no category nope"):
        desk.queue.resolve(ticket_id, Resolution(response="Hi", category="nope"), "sam")

    assert desk.queue.get(ticket_id).status == "pending"
    assert "staff" not in [message.role for message in desk.customers.export(ANN).messages]


def test_a_slow_learner_does_not_overwrite_a_later_ones_lessons(desk, ask, monkeypatch):
    issue_id, pending = ask("Do you sell gift cards?").issue_id, [True]

    def overtaken(case):
        while pending and pending.pop():
            desk.learning.learn_from([issue_id])
            desk.issues.feedback(issue_id, Feedback(satisfaction="dissatisfied"))
            with desk.engine.db.write() as session:
                session.get(IssueRow, issue_id).lessons_due = due
        return lessons_of(case)

    def remember(session, key):
        nonlocal due
        inputs = read_inputs(session, key)
        due = due or inputs.version[0]
        return inputs

    due = 0
    monkeypatch.setattr("tierone.nodes.learn.lessons_of", overtaken)
    monkeypatch.setattr("tierone.nodes.learn.read_inputs", remember)
    desk.issues.feedback(issue_id, Feedback(satisfaction="satisfied"))
    assert learned(desk) == []


def test_a_source_that_has_lessons_can_be_deleted(desk, settle):
    settle(ENGRAVING, source_ids=["warranty"])
    desk.knowledge.delete("warranty")
    assert relevance(desk, ENGRAVING, "warranty") == 0
