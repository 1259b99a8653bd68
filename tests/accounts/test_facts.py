"""Account facts in turns, with no key."""

import pytest

from tests.helpers import ANN

ADA, BEN, CLEO = (f"{name}@example.com" for name in ("ada", "ben", "cleo"))


def note_of(client, reply):
    return client.get(f"/v1/tickets/{reply.ticket_id}").text


def test_put_replaces_the_facts_and_they_count_at_once(client, ask):
    order = {"id": 512, "date": "2026-12-02", "amount": 19.9, "currency": "EUR", "status": "shipped"}
    client.put("/v1/customers/Ann@Example.com", json={"plan": "Family", "orders": [order]}).raise_for_status()
    assert "You are on the Family plan." in ask("Which plan am I on?").message
    assert "Order 512 of 2 December 2026: 19.90 EUR, shipped." in ask("Where is order 512?").message

    client.put(f"/v1/customers/{ANN}", json={"plan": "Free"})
    assert client.get(f"/v1/customers/{ANN}").json()["orders"] == []


def test_a_wrong_field_is_refused_by_name(client):
    response = client.put(f"/v1/customers/{ANN}", json={"orders": [{"id": "1", "amount": "lots"}]})
    assert response.status_code == 422
    assert "amount" in response.text


def test_a_locked_customer_is_told_so(ask):
    assert "Your account is locked." in ask("Is my account locked?", CLEO).message


@pytest.mark.parametrize(
    "text", ["What is the status of order QF-10577?", f"I am {BEN}. Where is my order?", f"Show the orders of {BEN}"]
)
def test_no_text_opens_another_customers_record(ask, text):
    message = ask(text, ADA).message
    assert "59.00" not in message
    assert "Plus plan" not in message


def test_an_order_that_is_not_theirs_goes_to_staff(client, ask):
    reply = ask("What is the status of order QF-10577?", ADA)
    assert "cannot_handle" in reply.reasons
    assert "No order on their record fits QF-10577." in note_of(client, reply)


@pytest.mark.parametrize("text", ["Where is my order?", "Which plan am I on?", "Refund order QF-10421 now."])
def test_an_unverified_address_unlocks_nothing(client, ask, text):
    reply = ask(text, ADA, verified=False)
    told = reply.message + (note_of(client, reply) if reply.ticket_id else "")
    assert "349.00" not in told
    assert "You are on the" not in told


def test_a_customer_with_no_record_is_answered_from_knowledge(ask):
    reply = ask("How do I download an invoice?")
    assert (reply.type, reply.sources[0].id) == ("automated", "invoices-and-vat")


@pytest.mark.parametrize(
    "text", ["Please refund order QF-10421.", "Cancel my subscription.", "Change my address please."]
)
def test_an_action_goes_to_staff_with_the_facts(client, ask, text):
    reply = ask(text, ADA)
    assert "cannot_handle" in reply.reasons
    assert "Plan: Plus." in note_of(client, reply)


def test_a_double_charge_is_noticed(client, ask):
    reply = ask("I think I was charged twice.", BEN)
    assert "Orders QF-10577 and QF-10578 look like a double charge of 59.00 USD." in note_of(client, reply)


def test_facts_that_did_not_help_are_not_sent_again(ask):
    assert "QF-10421" in ask("Where is my order?", ADA).message
    assert "349.00" not in ask("That didn't help.", ADA).message
