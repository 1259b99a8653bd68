"""The model as the reader: what it is shown, what it may choose, and what follows a stopped draft."""

import pytest

from tests.groq.stand_in import classify, draft, evaluate, note, quoting
from tests.helpers import ANN, ask_through
from tierone.domain.records.tickets import Resolution

# The search alone has little faith in any section for this.
ROUNDABOUT = "What could I get my sister for her birthday if I do not know what she likes?"
GIFTS = "Do you sell gift cards?"
WORDS = "never expire"
GOOD = "Our digital gift cards never expire."


@pytest.fixture
def desk(open_desk, groq):
    return open_desk(**groq.settings)


def reads(reply=GOOD, **fields):
    return [classify(questions=[GIFTS]), draft(reply, **{"quotations": quoting(WORDS)} | fields)]


def test_it_sees_many_sections_and_its_confidence_is_its_own(groq, ask):
    groq.expect(*reads(), evaluate())
    reply = ask(ROUNDABOUT)
    assert (reply.type, reply.message, [source.id for source in reply.sources]) == ("automated", GOOD, ["gift-cards"])
    assert reply.confidence > 0.9
    reading = groq.calls[1].data
    assert (reading["question"], reading["message"]) == (GIFTS, ROUNDABOUT)
    assert 8 <= len(reading["sections"]) <= 12


def test_a_wrong_rewriting_does_not_hide_what_the_customers_own_words_find(groq, ask):
    groq.expect(classify(questions=["How do I reset my password?"]), draft(GOOD, quotations=quoting(WORDS)), evaluate())
    assert ask(GIFTS).message == GOOD


def test_what_only_the_rewriting_found_is_never_quoted_unread(groq, ask):
    groq.expect(classify(questions=["How do I reset my password?"]), draft(quotations=[]))
    assert WORDS in ask(GIFTS).message


def test_the_limits_on_sources_bound_only_the_reply(groq, open_desk):
    ask = ask_through(open_desk(max_faqs=0, relevance_floor=0.99, **groq.settings))
    groq.expect(*reads(), evaluate())
    reply = ask(GIFTS)
    assert (reply.message, reply.sources) == (GOOD, [])
    assert len(groq.calls[1].data["sections"]) >= 8


def test_fewer_sections_take_fewer_tokens(groq, open_desk):
    groq.expect(*reads(), evaluate())
    ask_through(open_desk(model_sections=3, **groq.settings))(GIFTS)
    assert len(groq.calls[1].data["sections"]) == 3
    assert sum(len(call.sent) / 3 + call.body["max_tokens"] for call in groq.calls) < 5_000


def test_each_question_that_it_finds_is_answered(groq, ask):
    asked, hours = [GIFTS, "When is support open?"], "Our support team works Monday to Friday."
    second = draft(hours, quotations=quoting("Monday to Friday"))
    groq.expect(classify(questions=asked), draft(GOOD, quotations=quoting(WORDS)), evaluate(), second, evaluate())
    reply = ask("gift cards + opening hours pls")
    assert (reply.type, GOOD in reply.message, hours in reply.message) == ("automated", True, True)
    assert [call.data["question"] for call in groq.calls if call.kind == "draft"] == asked


def test_a_question_that_it_takes_for_small_talk_is_still_answered(groq, ask):
    groq.expect(classify(signals=["greeting", "thanks"]), reads()[1], evaluate())
    assert ask(GIFTS).message == GOOD


def test_nothing_is_offered_where_it_says_that_nothing_answers(groq, ask):
    groq.expect(classify(), draft("Sorry.", can_answer=False, quotations=[]), note())
    reply = ask(GIFTS)
    assert (reply.type, reply.suggestions) == ("escalation", [])


def test_questions_are_asked_for_in_the_language_of_the_knowledge(groq, open_desk, tmp_path):
    pages = {"Cómo devolver un pedido": "Tiene 30 días.", "Cambiar la contraseña de su cuenta": "Abra los ajustes."}
    pages["Cuánto cuesta el envío a otros países"] = "El envío es gratuito para todos los pedidos."
    for number, (title, text) in enumerate(pages.items()):
        (tmp_path / f"{number}.md").write_text(f"# {title}\n\n{text}", "utf-8")
    desk = open_desk(**groq.settings)
    for source in desk.knowledge.titles():
        desk.knowledge.delete(source.id)
    desk.ingest(*tmp_path.glob("*.md"))
    free = "Shipping is free for all orders."
    groq.expect(
        classify(questions=["¿Cuánto cuesta el envío?"]), draft(free, quotations=quoting("gratuito")), evaluate()
    )
    assert ask_through(desk)("What does delivery cost?").message == free
    assert groq.calls[0].data["knowledge_language"] == "es"


class TestAStoppedDraft:
    INVENTED = "Our gift cards come in a velvet box."

    def test_the_chosen_section_is_offered_and_can_be_picked(self, groq, ask):
        groq.expect(*reads(self.INVENTED))
        offer = ask(ROUNDABOUT)
        assert (offer.type, [one.source_id for one in offer.suggestions]) == ("clarification", ["gift-cards"])
        assert WORDS in ask("1").message

    def test_a_made_up_quotation_stops_a_true_reply(self, groq, ask):
        groq.expect(*reads(quotations=lambda data: [quoting(WORDS)(data)[0] | {"words": "They last for ever."}]))
        assert ask(ROUNDABOUT).type == "clarification"

    def test_staff_see_the_sentence_and_the_reason(self, groq, client, ask):
        groq.expect(*reads(f"{GOOD} {self.INVENTED}"), note())
        reply = ask(ROUNDABOUT, channel="email")
        assert ("unsupported_claim" in reply.reasons, "velvet" in reply.message) == (True, False)
        ticket = client.get(f"/v1/customers/{ANN}").json()["tickets"][-1]
        assert f'"{self.INVENTED}" ' in ticket["note"]
        assert GOOD not in ticket["note"]


def test_staffs_correction_of_a_category_overrules_the_model(desk, groq, ask):
    groq.expect(*reads(), evaluate(), *reads(), evaluate())
    ticket = desk.issues.take_over(ask(GIFTS).issue_id, "Sam")
    desk.queue.resolve(ticket.id, Resolution(category="billing"), "Sam")
    desk.learn()
    assert ask("do you sell any gift cards", "bob@example.com").intent.category == "billing"
