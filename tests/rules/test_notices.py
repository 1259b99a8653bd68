from datetime import UTC, datetime
from string import Formatter

import pytest
from pydantic import ValidationError

from tierone.domain.conversation.notices import TEMPLATES
from tierone.domain.conversation.replies import as_letter, with_timing
from tierone.domain.policy.wait_times import Wait
from tierone.domain.settings.voice import Voice

VOICE = Voice()
# A quoted section is sent only in English, and only then does the agent ask about an action or run one alone.
WITH_A_QUOTATION = {"closing", "said_before", "upset", "upset_closing", "trouble", "pleased", "loyal", "other_tickets"}
ENGLISH_ONLY = {*WITH_A_QUOTATION, "next_try", "which_order", "on_it", "welcome"}


def fields(templates):
    named = {name: {field for _, field, _, _ in Formatter().parse(text) if field} for name, text in templates.items()}
    return {name: own for name, own in named.items() if name not in ENGLISH_ONLY}


@pytest.mark.parametrize("language", TEMPLATES)
def test_each_language_has_every_notice_with_the_same_fields(language):
    assert fields(TEMPLATES[language]) == fields(TEMPLATES["en"])


def test_there_are_ten_languages_beside_english_and_another_gets_english():
    assert len(TEMPLATES) == 11
    assert VOICE.say("greeting", "sw") == VOICE.say("greeting")


@pytest.mark.parametrize(
    ("seconds", "said"), [(0, "5 minutes"), (301, "10 minutes"), (5401, "2 hours"), (49 * 3600, "3 days")]
)
def test_a_wait_is_rounded_up(seconds, said):
    assert f"about {said} " in with_timing("", Wait(seconds=seconds), VOICE, "en")


def test_outside_opening_hours_it_says_when_the_team_is_back():
    wait = Wait(seconds=600, back_at=datetime(2026, 12, 7, 9, tzinfo=UTC))
    assert with_timing("", wait, VOICE, "es").endswith("vuelve el lunes a las 09:00 (UTC).")


def test_a_reworded_notice_wins_over_the_tone_and_only_in_its_language():
    voice = Voice(company="Acme", tone="formal", notices={"en": {"greeting": "Welcome to {company}. 50% {off"}})
    assert voice.say("greeting") == "Welcome to Acme. 50% {off"
    assert voice.say("thanks").startswith("You are welcome.")
    assert voice.say("greeting", "de") == VOICE.say("greeting", "de")


@pytest.mark.parametrize(
    ("notices", "cause"),
    [
        ({"en": {"hello": "Hi"}}, "no notice hello"),
        ({"en": {"greeting": "Hi {secret}"}}, "has no {secret}"),
        ({"en": {"more": "Read on."}}, "must keep {url}"),
        ({"English": {"greeting": "Hi"}}, "two letters"),
    ],
)
def test_a_rewording_that_cannot_work_names_the_cause(notices, cause):
    with pytest.raises(ValidationError, match=cause):
        Voice(notices=notices)


@pytest.mark.parametrize(
    ("name", "tone", "greeting"),
    [
        ("Ann Example", "friendly", "Hi Ann,"),
        ("Example, Ann", "friendly", "Hi Ann,"),
        ("Dr. Ann Example", "friendly", "Hi Dr. Ann Example,"),
        ("Ann Example", "formal", "Dear Ann Example,"),
        ("win-at http://spam.example", "friendly", "Hello,"),
        ("", "formal", "Dear customer,"),
    ],
)
def test_a_mail_greets_by_a_name_that_is_one(name, tone, greeting):
    letter = as_letter("Yes.", name, Voice(company="Acme", agent_name="Pip", tone=tone), "en")
    assert letter.startswith(f"{greeting}\n\nYes.\n\n")
    assert letter.endswith(",\nPip\nAcme")
