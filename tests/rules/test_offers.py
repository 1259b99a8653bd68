import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rules.builders import draft
from tierone.domain.conversation.offers import Offer, OfferedSection, choice_in, likely
from tierone.domain.conversation.quoting import shortened

LABELS = ["Billing › Change your address", "Billing › Switch to yearly", "Refunds"]
OFFER = Offer(question="?", sections=[OfferedSection(section_id=one, label=one, chance=0.3) for one in LABELS])


def choice(text, just_made=True):
    return choice_in(text, OFFER, "None of these", just_made=just_made)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *(
            (text, 2)
            for text in ["2", " #2.", "option 2 please", "the second one", "yearly", "2. Billing › Switch to yearly"]
        ),
        *((text, 3) for text in ["the last one", "refunds", "Refund please"]),
        *((text, 0) for text in ["None of these", "neither", "no, something else", "not what I need", "4"]),
        *((text, None) for text in ["billing", "yes", "ok", "1042", "I have 2 accounts", "none, I will sue you", "👍"]),
    ],
)
def test_a_choice_is_read_from_a_number_or_from_words(text, number):
    assert choice(text) == number


def test_after_another_answer_only_an_unmistakable_choice_counts():
    assert [choice(text, just_made=False) for text in ("no", "change", "2", "none of these")] == [None, None, 2, 0]


@given(st.text())
def test_a_choice_is_always_on_offer(text):
    assert choice(text) in (None, 0, 1, 2, 3)


@given(st.lists(st.floats(0, 1), max_size=12), st.floats(0.01, 1))
def test_an_offer_is_the_few_likeliest_or_nothing(chances, floor):
    passages = [draft().passages[0].model_copy(update={"chance": chance}) for chance in chances]
    offered = [one.chance for one in likely(passages, (), floor)]
    assert offered == sorted(chances, reverse=True)[: min(len(offered), 3)]
    assert not offered or sum(offered) >= floor


@given(st.text(), st.integers(100, 500))
def test_a_shortened_answer_fits(text, length):
    assert len(shortened(text * 40, length, "More in the article.")) <= length
