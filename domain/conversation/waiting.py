"""What a conversation is waiting for when a message arrives."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from pydantic import BaseModel

from tierone.domain.conversation.inquiry import Channel
from tierone.domain.conversation.issues import Issue
from tierone.domain.settings.rule_settings import Rules


class Waiting(BaseModel):
    """The fields that name an issue hold its id."""

    sitting_since: datetime | None = None
    staff_have_chat: str | None = None
    """Staff have written in this chat or taken it over, so every message is for this issue's ticket."""
    for_staff: str | None = None
    """The latest issue that is with staff."""
    staff_asked: str | None = None
    """Staff have asked a question on this issue."""
    pick: str | None = None
    """This issue's offer is open."""
    next_offer: str | None = None
    """This issue's offer has not been shown yet."""


def waiting_for(
    issues: Sequence[Issue], channel: Channel, at: datetime, rules: Rules, written: Iterable[datetime] = ()
) -> Waiting:
    """`issues` come latest first. `written` has the times of the customer's latest messages on this channel."""
    gap, in_chat = timedelta(minutes=rules.contact_gap_minutes), channel == "chat"
    spans = [(one.first_at, one.last_at) for issue in issues for one in issue.contacts if one.channel == channel]
    since = at
    for first, last in sorted(
        [*spans, *((moment, moment) for moment in written)], key=lambda span: span[1], reverse=True
    ):
        since = min(since, first) if last > since - gap else since
    with_staff = [issue for issue in issues if issue.status == "with_staff"]
    offers = [(issue.id, issue.offer) for issue in issues if issue.offer and issue.status == "open" and in_chat]
    shown = [(offer.shown_at, -place, key) for place, (key, offer) in enumerate(offers) if offer.shown_at]
    return Waiting(
        sitting_since=since,
        staff_have_chat=next(
            (one.id for one in with_staff if in_chat and one.staff_at and max(one.staff_at, one.last_at) > since - gap),
            None,
        ),
        for_staff=with_staff[0].id if with_staff else None,
        staff_asked=next((issue.id for issue in with_staff if issue.awaits_answer), None),
        pick=max(shown)[2] if shown else None,
        next_offer=next(
            (one.id for one in reversed(issues) if (one.id, one.offer) in offers and _is_queued(one, since)), None
        ),
    )


def _is_queued(issue: Issue, since: datetime) -> bool:
    return bool(issue.offer and not issue.offer.shown_at and issue.last_at >= since)
