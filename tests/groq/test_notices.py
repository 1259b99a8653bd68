from datetime import UTC, datetime
from string import Formatter

import pytest

from tierone.domain.conversation.notices import TEMPLATES, acknowledgement, notice
from tierone.domain.policy.wait_times import Wait


def fields(templates):
    return {name: {field for _, field, _, _ in Formatter().parse(text) if field} for name, text in templates.items()}


@pytest.mark.parametrize("language", TEMPLATES)
def test_each_language_has_every_notice_with_the_same_fields(language):
    assert fields(TEMPLATES[language]) == fields(TEMPLATES["en"])
    assert len(notice("weekdays", language).split()) == 7


def test_a_language_with_no_templates_gets_english():
    assert notice("greeting", "sw") == notice("greeting", "en")


@pytest.mark.parametrize(
    ("seconds", "said"), [(0, "5 minutes"), (301, "10 minutes"), (5401, "2 hours"), (49 * 3600, "3 days")]
)
def test_a_wait_is_rounded_up(seconds, said):
    assert f"about {said} " in acknowledgement("low", Wait(seconds=seconds), "en")


def test_outside_opening_hours_it_says_when_the_team_is_back():
    wait = Wait(seconds=600, back_at=datetime(2026, 12, 7, 9, tzinfo=UTC))
    assert acknowledgement("low", wait, "es").endswith("vuelve el lunes a las 09:00 (UTC).")
