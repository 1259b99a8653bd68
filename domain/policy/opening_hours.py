"""When the team is at work."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from itertools import count
from typing import Self
from zoneinfo import ZoneInfo

_DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_DAY = rf"({'|'.join(_DAYS)})[a-z]*"
_TIME = r"([01]?\d|2[0-4])(?:[:.]([0-5]\d))?"
_SPAN = re.compile(rf"{_DAY}(?:\s*[-–]\s*{_DAY})?\s+{_TIME}\s*[-–]\s*{_TIME}")


@dataclass(frozen=True)
class OpeningHours:
    shifts: tuple[tuple[int, timedelta, timedelta], ...]
    """The weekday, and the start and end since its midnight. A night shift ends after 24 hours."""
    zone: ZoneInfo

    @classmethod
    def parse(cls, text: str | None, zone: ZoneInfo) -> Self:
        shifts = []
        for part in re.split(r"[,;]", (text or "mon-sun 0-24").lower()):
            if not (span := _SPAN.fullmatch(part.strip())):
                raise ValueError(f"cannot read '{part.strip()}': write hours like 'Mon-Fri 09:00-17:00'")
            first, last = _DAYS.index(span[1]), _DAYS.index(span[2] or span[1])
            start, end = (timedelta(hours=int(span[n]), minutes=int(span[n + 1] or 0)) for n in (3, 5))
            if end and end < start < timedelta(hours=13):
                raise ValueError(f"'{part.strip()}' would run through the night: use the 24-hour clock, as 09:00-17:00")
            end += timedelta(days=end <= start)
            shifts += [((first + day) % 7, start, end) for day in range((last - first) % 7 + 1)]
        return cls(tuple(sorted(shifts)), zone)

    def next_open(self, moment: datetime) -> datetime:
        """The moment itself while the team is at work."""
        return next(self._open_spans(moment))[0]

    def after_working(self, start: datetime, work: timedelta) -> datetime:
        """When this much working time has passed."""
        spans = self._open_spans(start)
        opens, closes = next(spans)
        while work > closes - opens:
            work -= closes - opens
            opens, closes = next(spans)
        return opens + work

    def working_time(self, start: datetime, end: datetime) -> timedelta:
        total = timedelta()
        for opens, closes in self._open_spans(start):
            if opens >= end:
                break
            total += min(closes, end) - opens
        return total

    def _open_spans(self, moment: datetime) -> Iterator[tuple[datetime, datetime]]:
        today = datetime.combine(moment.astimezone(self.zone).date(), time(), self.zone)
        for offset in count(-1):
            midnight = today + timedelta(days=offset)
            for weekday, start, end in self.shifts:
                if weekday == midnight.weekday() and (closes := (midnight + end).astimezone(UTC)) > moment:
                    yield min(max((midnight + start).astimezone(UTC), moment), closes), closes
                    moment = closes
