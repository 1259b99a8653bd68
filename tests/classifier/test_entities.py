import pytest
from hypothesis import given
from hypothesis import strategies as st

from tierone.domain.conversation.entities import find_entities, same_order

numbers = st.integers(100, 10**9).map(str)
prefixes = st.text("ABCDEFGHJK", min_size=1, max_size=4)


def found(text):
    return [(entity.type, entity.value) for entity in find_entities(text)]


@pytest.mark.parametrize(
    ("text", "entities"),
    [
        ("Forgot: order 512.", [("order_id", "512")]),
        ("My new order, 61540, is late", [("order_id", "61540")]),
        ("invoice number is INV-2041", [("order_id", "INV-2041")]),
        ("#A-1190", [("order_id", "A-1190")]),
        ("You took £1,204.50 on 3rd of March", [("amount", "£1,204.50"), ("date", "3rd of March")]),
        ("12,99 euros, on 2026-03-04", [("amount", "12,99 euros"), ("date", "2026-03-04")]),
        ("Write to ann+shop@example.com.", [("email", "ann+shop@example.com")]),
        ("My Slate Mini 2 has no sound", [("product", "Slate Mini 2")]),
        ("Does it work on an iPad?", [("product", "iPad")]),
        ("Where has the dark mode setting gone?", [("feature", "dark mode setting")]),
        ("I placed the order 100 days ago", []),
        ("Can I order 2 of them at the Leeds shop?", []),
        ("Move my Tuesday class", []),
        ("See https://example.com/order/12345#6789", []),
    ],
)
def test_entities_are_found_by_their_shape(text, entities):
    assert found(text) == entities


@given(st.lists(st.sampled_from(["order ", "#", "$", "12", "-", "May ", "a@b.co ", "my Pen ", ".", "\n"]) | st.text()))
def test_every_value_is_in_the_text_once_and_there_are_few(pieces):
    text = "".join(pieces)
    values = [entity.value for entity in find_entities(text)]
    assert all(value in text for value in values)
    assert len(set(values)) == len(values) <= 20


@given(st.sampled_from(["order ", "Order #", "order no. ", "booking: ", "ref "]), prefixes, numbers, st.booleans())
def test_a_named_order_is_found_whole(lead, prefix, number, with_prefix):
    value = f"{prefix}-{number}" if with_prefix else number
    assert found(f"Where is {lead}{value}?") == [("order_id", value)]


@given(st.dates().filter(lambda day: day.year > 1900), st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%d %B %Y", "%b %d"]))
def test_a_date_is_never_taken_for_an_order(day, spelling):
    assert found(f"my order {day:{spelling}} is late") == [("date", f"{day:{spelling}}")]


@given(prefixes, prefixes, numbers, numbers)
def test_an_order_is_the_same_without_its_prefix_but_not_with_another(prefix, other_prefix, number, other_number):
    order = f"{prefix}-{number}"
    for typed in (number, f"#{number}", f"{prefix.lower()} {number}"):
        assert same_order(order, typed)
        assert same_order(typed, order)
    assert same_order(order, f"{other_prefix}-{other_number}") == ((prefix, number) == (other_prefix, other_number))
