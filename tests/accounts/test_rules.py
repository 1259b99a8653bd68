from datetime import date, timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tierone.domain.conversation.account_facts import describe, double_charge, purchases
from tierone.domain.conversation.entities import find_entities
from tierone.domain.records.customers import Order, Profile
from tierone.domain.settings.rule_settings import Rules

ORDERS = [Order(id=f"AB-10{month}", date=date(2026, month, 12), amount=f"{month}0.50") for month in range(1, 7)]


def facts_for(text, asked="order"):
    return purchases(Profile(orders=ORDERS), find_entities(text), text, asked, 0.9, Rules())


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Where is my order?", ["AB-106", "AB-105", "AB-104"]),
        ("Where is order 101?", ["AB-101"]),
        ("has ab-102 shipped", ["AB-102"]),
        ("What was the 20,50 € for?", ["AB-102"]),
        ("What was the $10 for?", ["AB-101"]),
        ("My invoice of March 12th", ["AB-103"]),
        ("My invoice of 12/02/2026", ["AB-102"]),
    ],
)
def test_orders_are_found_by_id_amount_or_date(text, ids):
    assert [line.split()[1] for line in facts_for(text).lines] == ids


@pytest.mark.parametrize(
    "text",
    [
        "Order 999?",
        "What was the $2050 for?",
        "What was the $0.10 for?",
        "Order AB-101 and order 999?",
        "What was the $80 for?",
        "Of 12 March 2025",
        "Of 31/31/2026",
    ],
)
def test_other_orders_are_not_passed_off_as_the_one_asked_for(text):
    facts = facts_for(text)
    assert facts.lines == []
    assert facts.needs_staff


def test_a_general_question_is_not_answered_with_orders():
    facts = facts_for("Is shipping free over $80?", asked="none")
    assert (facts.lines, facts.needs_staff) == ([], None)


@pytest.mark.parametrize(
    ("amount", "currency", "written"), [("1500", "JPY", "1500 JPY"), ("5", "$", "5.00 $"), ("1.2345", "", "1.2345")]
)
def test_an_amount_is_never_rounded(amount, currency, written):
    assert describe(Order(id="1", amount=amount, currency=currency)) == f"Order 1: {written}."


@given(
    st.integers(0, 3), st.sampled_from(["paid", "Refunded", ""]), st.sampled_from([9, 10]), st.sampled_from(["", "EUR"])
)
def test_a_double_charge_is_two_equal_payments_close_together(days, status, amount, currency):
    first = Order(id="1", date=date(2026, 1, 31), amount=Decimal(9))
    second = Order(id="2", date=first.date + timedelta(days), amount=amount, status=status, currency=currency)
    expected = days <= 1 and status != "Refunded" and amount == 9 and not currency
    assert bool(double_charge([second, first], [first], Rules())) == expected
