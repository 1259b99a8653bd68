from datetime import UTC, datetime, timedelta, timezone
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from tierone.domain.conversation.inquiry import Inquiry
from tierone.domain.fields import MAX_TEXT_LENGTH, Email, Link, Moment, Text, explain

email, text, link, moment = (TypeAdapter(field).validate_python for field in (Email, Text, Link, Moment))
padding = st.text(" \t\r\n\u00a0", max_size=3)
anything = st.text(st.characters(exclude_categories=()) | st.sampled_from("\0\x1b\ud800"), max_size=30)


@given(st.text("abé+", min_size=1, max_size=8).map("{}@shop.example".format), padding, padding)
def test_an_address_is_one_customer_however_it_is_cased_padded_or_composed(address, before, after):
    assert email(before + address.upper() + after) == email(normalize("NFD", address)) == address


@pytest.mark.parametrize("address", ["", "ann", "ann@", "a b@example.com", "ann@example.com\nBcc: bo@example.com"])
def test_what_is_no_address_is_refused(address):
    with pytest.raises(ValidationError, match="not an email address"):
        email(address)


@given(anything)
def test_accepted_text_can_be_stored_and_printed_and_loses_nothing_visible(given_text):
    kept = text(f"a{given_text}z")
    assert not {"\0", "\x1b"} & set(kept.encode().decode())
    assert [one for one in kept if one.isprintable()] == [one for one in f"a{given_text}z" if one.isprintable()]
    assert text(kept) == kept


@given(st.text(" \n\t\0\x07"))
def test_text_with_nothing_to_read_is_refused(blank):
    with pytest.raises(ValidationError):
        text(blank)


def test_text_past_the_limit_is_refused_and_not_cut():
    assert len(text("a" * MAX_TEXT_LENGTH)) == MAX_TEXT_LENGTH
    with pytest.raises(ValidationError, match="at most 20000"):
        text("a" * (MAX_TEXT_LENGTH + 1))


@pytest.mark.parametrize("url", ["javascript:alert(1)", "//help.example", "https://help.example/a b", "https://"])
def test_a_link_is_a_web_address(url):
    with pytest.raises(ValidationError):
        link(url)


@given(st.datetimes(), st.none() | st.integers(-23, 23).map(lambda hours: timezone(timedelta(hours=hours))))
def test_a_moment_keeps_its_instant_in_utc_or_is_refused(wall_time, zone):
    if 1900 < wall_time.year < 3000:
        read = moment(wall_time.replace(tzinfo=zone))
        assert (read, read.tzinfo) == (wall_time.replace(tzinfo=zone or UTC), UTC)
    else:
        with pytest.raises(ValidationError, match="year"):
            moment(wall_time.replace(tzinfo=zone))


def test_a_refusal_names_each_field_and_repeats_no_input():
    with pytest.raises(ValidationError) as refusal:
        Inquiry(email="secret", text="secret" * MAX_TEXT_LENGTH, verified=True, sent_at=datetime(1, 1, 1, tzinfo=UTC))
    line = explain(refusal.value)
    assert [fault.split(":")[0] for fault in line.split("; ")] == ["email", "text", "sent_at"]
    assert "secret" not in line
