"""How long a new ticket will wait."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from tierone.domain.policy.opening_hours import OpeningHours

MIN_HANDLED = 5


@dataclass(frozen=True)
class Wait:
    seconds: int | None = None
    """Nothing, where there is nothing to go on."""
    back_at: datetime | None = None
    """In the team's zone, if it is away now."""


def estimate_wait(ahead: int, handled: Sequence[tuple[datetime, datetime]], now: datetime, hours: OpeningHours) -> Wait:
    """`handled` holds when each recent ticket was opened and first answered, in the order of the answers.

    The pace is the working time from one answer to the next. Time in which the ticket was not yet there is left
    out, so an idle team does not look slow.
    """
    opens = hours.next_open(now)
    back_at = opens.astimezone(hours.zone) if opens > now else None
    if len(handled) < MIN_HANDLED:
        return Wait(None, back_at)
    previous = [handled[0][0], *(answered for _, answered in handled)]
    spans = [
        hours.working_time(max(opened, before), answered)
        for (opened, answered), before in zip(handled, previous, strict=False)
    ]
    work = min(sum(spans, timedelta()) / len(spans) * (ahead + 1), timedelta(days=365))
    return Wait(max(round((hours.after_working(now, work) - now).total_seconds()), 60), back_at)
