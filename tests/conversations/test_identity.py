"""An unverified address unlocks nothing."""

import pytest

from tests.helpers import ANN
from tierone.domain.errors import Conflict, NotFound
from tierone.domain.records.customers import customer_id

ADA = "ada@example.com"


def test_an_address_is_one_customer_however_it_is_typed(desk, ask):
    first, second = ask("Do you sell gift cards?", " Ann@Example.COM "), ask("Thanks!", ANN)

    assert first.conversation_id == second.conversation_id
    assert len(desk.customers.export(ANN).messages) == 4


@pytest.mark.parametrize("text", ["What did I ask last time?", "Where is my order QF-10421?", "Which plan am I on?"])
@pytest.mark.parametrize("conversation_id", [None, customer_id(ADA), ADA])
def test_a_visitor_who_types_a_customers_address_learns_and_changes_nothing(desk, ask, text, conversation_id):
    ask("My pen is not writing in the purple notebook", ADA)
    before = desk.customers.export(ADA)

    reply = ask(text, ADA, verified=False, conversation_id=conversation_id)

    shown = reply.model_dump_json() + (desk.queue.get(reply.ticket_id).model_dump_json() if reply.ticket_id else "")
    assert not [secret for secret in ("purple", "349.00", "on the Plus", before.issues[0].id) if secret in shown]
    assert desk.customers.export(ADA) == before


def test_an_unverified_conversation_goes_on_by_its_id_and_gets_staffs_reply(desk, ask):
    first = ask("A person, please.", verified=False)
    again = ask("Are you there?", verified=False, conversation_id=first.conversation_id)
    stranger = ask("A person, please.", verified=False)
    desk.queue.reply(first.ticket_id, "Hello, this is Sam.", "sam")

    assert again.ticket_id == first.ticket_id != stranger.ticket_id
    assert not desk.queue.get(first.ticket_id).verified
    assert desk.customers.conversation(first.conversation_id).messages[-1].text == "Hello, this is Sam."
    with pytest.raises(NotFound):
        desk.customers.export(ANN)


def test_a_linked_conversation_becomes_part_of_the_customers_record(desk, ask):
    ask("Do you sell gift cards?", message_id="1")
    visit = ask("My pen is not writing. A person, please.", "typo@example.com", verified=False, message_id="1")

    desk.customers.link(visit.conversation_id, ANN)
    later = ask(
        "My pen is still not writing", "typo@example.com", verified=False, conversation_id=visit.conversation_id
    )

    record = desk.customers.export(ANN)
    assert (later.issue_id, later.conversation_id) == (visit.issue_id, visit.conversation_id)
    assert (len(record.issues), len(record.messages)) == (2, 6)
    assert (record.tickets[0].email, record.tickets[0].verified) == (ANN, True)
    with pytest.raises(Conflict):
        desk.customers.link(visit.conversation_id, "bob@example.com")


@pytest.mark.parametrize("text", ["Where is my order 1042?", "Which plan am I on?"])
def test_what_only_a_record_can_answer_needs_an_identity(ask, text):
    reply = ask(text, verified=False)
    assert (reply.type, "cannot_handle" in reply.reasons) == ("escalation", True)


@pytest.mark.parametrize("text", ["How do I track my order?", "Where is my invoice?", "How long will my refund take?"])
def test_a_visitor_gets_public_knowledge_about_their_own_things(ask, text):
    assert ask(text, verified=False).type == "automated"
