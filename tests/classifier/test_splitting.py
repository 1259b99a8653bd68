import pytest
from hypothesis import given
from hypothesis import strategies as st

from tierone import Settings
from tierone.models.local.splitter import Splitter
from tierone.models.text.embedder import load_embedder


@pytest.fixture(scope="module")
def splitter():
    settings = Settings()
    return Splitter(load_embedder(settings.embedder, settings.embedder_file))


@pytest.mark.parametrize(
    ("text", "focuses"),
    [
        ("My pen won't charge. And how do I get an invoice?", ["My pen won't charge.", "how do I get an invoice?"]),
        ("Can I export my notes? If so, how?", ["Can I export my notes? If so, how?"]),
        ("where is my invoice and also how do i add a user", ["where is my invoice?", "how do i add a user"]),
        ("1. Do you ship to Peru?\n2. Is the pen waterproof?", ["Do you ship to Peru?", "Is the pen waterproof?"]),
        ("I don't want to cancel my plan, I want to pause it.", ["I want to pause it."]),
        (
            "Hello,\n\nWe moved offices in May and it has been a very busy year for us. Our bookkeeper is new too. "
            "How do I change the postal address on our invoices?\n\nKind regards,\nAnn\nExample Ltd",
            ["How do I change the postal address on our invoices?"],
        ),
    ],
)
def test_the_questions_of_a_message(splitter, text, focuses):
    assert [one.focus for one in splitter.questions_in(text)] == focuses


QUESTIONS = [
    "Do you ship to Peru?",
    "Is the pen waterproof?",
    "Where is my invoice?",
    "Can I add a user?",
    "Is there a dark mode?",
]


@given(st.permutations(QUESTIONS), st.integers(1, 5))
def test_there_are_at_most_three_and_none_is_dropped(splitter, questions, count):
    asked = splitter.questions_in(" Also, ".join(questions[:count]))
    assert len(asked) == min(count, 3)
    assert all(question in " ".join(one.text for one in asked) for question in questions[:count])
