from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.support import changes
from tests.groq.sample import SOURCES, drafts
from tierone import Settings
from tierone.models.support.check import SupportCheck
from tierone.models.support.numbers import unsupported_figures
from tierone.models.support.quotations import is_quoted_from
from tierone.models.text.embedder import load_embedder

POLICY = (
    "You can return it within 30 days. Express costs $1,250.50 and takes 3 to 5 business days. "
    "The sale ends on 2026-03-14. We open on Monday at 9 am and close at 6 pm. "
    "See https://shop.example/Returns or write to help@shop.example. The warranty lasts a year."
)


def test_it_holds_on_drafts_that_it_was_not_developed_with(check):
    def stopped(verdict):
        return sum(bool(check(draft, source).faults) for draft, source in drafts(verdict, "drafts-unseen.tsv"))

    assert stopped("faithful") <= 3
    assert stopped("unfaithful") >= 16


@pytest.mark.parametrize("name", SOURCES)
def test_a_source_supports_itself(check, name):
    assert check(SOURCES[name], SOURCES[name]).faults == []


REFUND = "Within 30 days you get a full refund. Shipping is free on orders over $50. Any model can be engraved."
TEAM = "To delete a workspace, open Settings and click Delete. You must be an owner to delete a workspace."
PLANS = "The Basic plan has support by email. The Pro plan has support by phone."


@pytest.mark.parametrize(
    ("draft", "source", "fault"),
    [
        ("You get a full refund.", REFUND, 'leaves out the condition "Within 30 days"'),
        ("Shipping is free.", REFUND, 'leaves out the condition "on orders over $50"'),
        ("We replace the pen.", "We replace the pen if it arrived broken.", '"if it arrived broken"'),
        ("Anyone can delete a workspace in Settings.", TEAM, "You must be an owner"),
        ("The Basic plan has support by phone, and the Pro plan has support by email.", PLANS, "contradicts"),
        ("The Pro plan comes without support by phone.", PLANS, "contradicts"),
        ("You get a full refund in the first thirty days.", REFUND, None),
        ("You have 30 days. In that time you get a full refund.", REFUND, None),
        ("If you own the workspace, you can delete it under Settings.", TEAM, None),
        ("You can download it under Billing.", "If you want an invoice, you can download it under Billing.", None),
        ("You can call us on the Pro plan.", PLANS, None),
    ],
)
def test_it_goes_by_meaning(check, draft, source, fault):
    faults = check(draft, source).faults
    assert fault in faults[0] if fault else faults == []


def test_a_list_in_one_line_claims_no_figures(check):
    assert check("1. Open Settings 2. Click Delete", TEAM).faults == []


def test_with_no_entailment_model_the_words_and_the_conditions_are_still_checked():
    settings = Settings()
    check = SupportCheck(load_embedder(settings.embedder, settings.embedder_file), settings.min_support, None)
    written = ["You get a full refund.", "A courier collects it from your door.", "Any model can be engraved."]
    assert [bool(check(draft, REFUND).faults) for draft in written] == [True, True, False]


@pytest.mark.parametrize(
    ("quotation", "holds"),
    [
        ("within 30 days you get a FULL refund", True),
        ("Within 30 days … Any model can be engraved", True),
        ("Any model can be engraved ... Within 30 days", False),
        ("Within 3", False),
        ("Within 300 days you get a full refund", False),
        ("you get a refund", False),
        ("a", False),
        ("", False),
    ],
)
def test_a_quotation_must_be_in_its_section(quotation, holds):
    assert is_quoted_from(quotation, REFUND) == holds


@given(st.sampled_from(sorted(SOURCES)), st.integers(0, 5), st.integers(6, 30))
def test_any_run_of_a_sections_words_is_a_quotation(name, start, length):
    assert is_quoted_from(" ".join(SOURCES[name].split()[start : start + length]), SOURCES[name])


def test_every_changed_number_is_stopped():
    changed = [
        (text, source)
        for draft, source in drafts("faithful")
        for kind, text in changes(draft, source, Random(0))
        if kind == "number"
    ]
    assert len(changed) > 50
    assert [text for text, source in changed if not unsupported_figures(text, source)] == []


@pytest.mark.parametrize(
    ("draft", "fault"),
    [
        ("A courier collects it from your door.", "is not in the sources"),
        ("Don't worry, the cover is waterproof!", "is not in the sources"),
        ("Gift cards can be returned.", "contradicts"),
        ("You cannot return any Quill tablet.", "contradicts"),
        ("Returns from Mexico are free.", "names Mexico"),
        ("I have printed the prepaid label for you.", "claims an action"),
        ("Keep the receipt, and our team will be in touch.", "announces a hand-off"),
        ("Yes, of course!", "states nothing"),
    ],
)
def test_a_fault_says_what_is_wrong(check, draft, fault):
    assert fault in check(draft, SOURCES["returns"]).faults[0]


@pytest.mark.parametrize(
    ("draft", "is_true"),
    [
        ("You're currently on the Free plan.", True),
        ("Your order QF-10421 has been shipped.", True),
        ("Good news! Your order for the Quill tablet was placed on November 30, 2026 and has shipped.", True),
        ("The total for order QF-10421 was $349.", True),
        ("Your account isn't locked.", True),
        ("You're currently on the Plus plan.", False),
        ("Your plan is Family.", False),
        ("Your order QF-10421 was delivered.", False),
        ("Order QF-10421 (Quill tablet) is cancelled.", False),
        ("I have shipped your order QF-10421.", False),
        ("Your account is locked.", False),
    ],
)
def test_only_the_record_says_what_is_true_of_this_customer(check, draft, is_true):
    order = "Order QF-10421 (Quill tablet) of 30 November 2026: 349.00 USD, shipped."
    facts = f"You are on the Free plan.\nYour account is not locked.\n{order}"
    faults = check(draft, SOURCES["plans-and-prices"] + SOURCES["tracking"], facts=facts).faults
    assert bool(faults) != is_true, faults


@pytest.mark.parametrize(
    ("draft", "language"),
    [
        ("You can return it within thirty days.", "en"),
        ("Express costs 1250.5 dollars and takes 3–5 business days.", "en"),
        ("The sale ends on March 14th, 2026.", "en"),
        ("We open on Monday at 9:00 a.m. and close at 6 PM.", "en"),
        ("See shop.example/Returns, or just shop.example. Write to HELP@shop.example.", "en"),
        ("The warranty lasts one year.", "en"),
        ("1. Pick one.\n2. Pack it. Second, you may post it. Step 3: wait.", "en"),
        ("Cuesta 1.250,50 $ hasta el 14 de marzo. Cerramos el lunes a las 18:00.", "es"),
        ("Sie haben dreißig Tage.", "de"),
        ("返品は３０日以内です。", "ja"),
    ],
)
def test_the_same_figure_may_be_written_another_way(draft, language):
    assert unsupported_figures(draft, POLICY, language) == []


@pytest.mark.parametrize(
    ("draft", "language"),
    [
        ("You can return it within thirty-one days.", "en"),
        ("You can return it within 5 days.", "en"),
        ("You can return it within 30 weeks.", "en"),
        ("You can return it within a month.", "en"),
        ("You get $30.", "en"),
        ("Express costs €1,250.50.", "en"),
        ("Express takes 5 to 5 business days.", "en"),
        ("The sale ends on 14 April 2026.", "en"),
        ("The sale ends on 2026-03-15.", "en"),
        ("The sale ends tomorrow.", "en"),
        ("We open on Sunday.", "en"),
        ("We open on Monday at 9 pm.", "en"),
        ("Days to return it: 60. That is all.", "en"),
        ("See https://shop.example/returns.", "en"),
        ("See https://shop.example.org/Returns.", "en"),
        ("See Refunds.example.", "en"),
        ("Write to sales@shop.example.", "en"),
        ("La oferta termina el 14 de abril.", "es"),
        ("Vous avez quarante jours.", "fr"),
        ("返品は６０日以内です。", "ja"),
    ],
)
def test_another_figure_is_found(draft, language):
    assert unsupported_figures(draft, POLICY, language)


@given(st.integers(0, 10**9).filter(lambda days: days != 30))
def test_no_other_number_of_days_passes(days):
    assert str(days) in unsupported_figures(f"You can return it within {days} days.", POLICY)


@given(
    st.text(max_size=200) | st.text("0123456789.,$ -²٣\n:ab/", max_size=60), st.sampled_from(["en", "es", "ar", "zz"])
)
def test_any_text_can_be_checked(check, text, language):
    assert 0 <= check(text, POLICY + text, language).score <= 1
