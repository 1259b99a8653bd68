from contextlib import suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rules.builders import NOW
from tierone.domain.policy.opening_hours import OpeningHours
from tierone.domain.policy.wait_times import estimate_wait

DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
ALWAYS = OpeningHours.parse(None, ZoneInfo("UTC"))
OFFICE = OpeningHours.parse("Mon-Fri 09:00-17:00", ZoneInfo("America/New_York"))

shift = st.tuples(st.integers(0, 6), st.integers(0, 23), st.integers(0, 23))
# One such as 9-5 is refused.
shifts = st.lists(shift.filter(lambda one: not 0 < one[2] < one[1] < 13), min_size=1, max_size=4)
zones = st.sampled_from(["UTC", "Europe/Berlin", "America/New_York", "Australia/Lord_Howe"]).map(ZoneInfo)
# These weeks hold a change of the clocks in each of those zones.
moments = st.integers(0, 40 * 24 * 60).map(
    lambda minutes: datetime(2026, 3, 1, tzinfo=UTC) + timedelta(minutes=minutes)
)
spans = st.integers(0, 5_000).map(lambda minutes: timedelta(minutes=minutes))


def hours_of(worked, zone):
    return OpeningHours.parse(", ".join(f"{DAYS[day]} {start}:00-{end}:00" for day, start, end in worked), zone)


schedules = st.builds(hours_of, shifts, zones)


@given(shifts, moments)
def test_the_team_is_at_work_exactly_in_its_shifts(worked, moment):
    zone = ZoneInfo("Asia/Kolkata")
    local = moment.astimezone(zone)
    hour_of_week = 24 * local.weekday() + local.hour
    at_work = any((hour_of_week - 24 * day - start) % 168 < ((end - start) % 24 or 24) for day, start, end in worked)
    assert (hours_of(worked, zone).next_open(moment) == moment) == at_work


@given(schedules, moments)
def test_no_work_is_done_before_the_next_opening(hours, moment):
    opens = hours.next_open(moment)
    assert moment <= opens <= moment + timedelta(days=14)
    assert hours.working_time(moment, opens) == timedelta()
    assert hours.working_time(opens, opens + timedelta(minutes=1)) == timedelta(minutes=1)


@given(schedules, moments, spans, spans)
def test_working_time_adds_up_and_overlapping_shifts_count_once(hours, start, first, second):
    middle, end = start + first, start + first + second
    whole = hours.working_time(start, end)
    assert whole == hours.working_time(start, middle) + hours.working_time(middle, end)
    assert timedelta() <= whole <= end - start


@given(schedules, moments, spans)
def test_after_working_undoes_working_time(hours, start, work):
    assert hours.working_time(start, hours.after_working(start, work)) == work


@given(zones, moments, spans)
def test_with_no_hours_set_every_minute_counts(zone, start, span):
    assert OpeningHours.parse(None, zone).working_time(start, start + span) == span


@pytest.mark.parametrize("text", ["monday - friday 9-17", "MON–FRI 9.00 – 17.00", "Mon-Wed 9-17; Thu-Fri 09:00-17:00"])
def test_hours_as_people_write_them(text):
    assert OpeningHours.parse(text, OFFICE.zone) == OFFICE


@given(st.text("MonFriSat -–:.,0123459", min_size=1, max_size=20))
def test_any_text_is_read_or_refused(text):
    with suppress(ValueError):
        assert OpeningHours.parse(text, OFFICE.zone).next_open(NOW) >= NOW


@pytest.mark.parametrize("text", ["weekdays 9-5", "Mon-Fri", "Mon 9-25"])
def test_unreadable_hours_show_how_to_write_them(text):
    with pytest.raises(ValueError, match="Mon-Fri 09:00-17:00"):
        OpeningHours.parse(text, OFFICE.zone)


def test_nine_to_five_is_not_taken_for_a_night_shift():
    with pytest.raises(ValueError, match="24-hour clock"):
        OpeningHours.parse("Mon-Fri 9-5", OFFICE.zone)


def handled(count, minutes, idle=0):
    """Tickets that each took this long, one after the other."""
    starts = [NOW - timedelta(minutes=(minutes + idle) * number) for number in range(count, 0, -1)]
    return [(start, start + timedelta(minutes=minutes)) for start in starts]


@given(st.integers(0, 50), st.integers(0, 4), schedules, moments)
def test_with_nothing_to_go_on_no_time_is_promised(ahead, count, hours, now):
    assert estimate_wait(ahead, handled(count, 10), now, hours).seconds is None


@given(st.integers(0, 50), st.integers(1, 90), st.integers(0, 600))
def test_the_wait_is_the_queue_at_the_recent_pace_however_idle_the_team_was(ahead, minutes, idle):
    assert estimate_wait(ahead, handled(6, minutes, idle), NOW, ALWAYS).seconds == (ahead + 1) * minutes * 60


@given(st.integers(0, 50), st.integers(0, 50), schedules, moments)
def test_the_wait_grows_with_the_queue_and_never_ends_before_opening(ahead, more, hours, now):
    short, long = (estimate_wait(count, handled(20, 300), now, hours) for count in (ahead, ahead + more))
    assert (hours.next_open(now) - now).total_seconds() <= short.seconds <= long.seconds
    assert (short.back_at is None) == (hours.next_open(now) == now)


def test_on_saturday_night_the_team_is_back_on_monday_in_its_own_zone():
    wait = estimate_wait(0, [], datetime(2026, 12, 5, 23, 10, tzinfo=OFFICE.zone), OFFICE)
    assert f"{wait.back_at:%A %H:%M %Z}" == "Monday 09:00 EST"
