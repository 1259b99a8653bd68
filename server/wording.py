"""How codes, times and numbers read on a page."""

import re
import zlib
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from babel.dates import format_timedelta
from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from tierone.domain.conversation.account_facts import amount_of, describe
from tierone.domain.conversation.entities import split_at_links
from tierone.domain.text import clip

_LABELS = {
    "faq": "FAQ",
    "vip": "VIP",
    "asked_for_human": "Asked for a person",
    "churn_risk": "May leave",
    "reply_cap": "Too many automatic replies",
    "order_id": "Order",
}


def label(code: str) -> str:
    return _LABELS.get(code) or code.replace("_", " ").capitalize()


def linked(text: str) -> Markup:
    """Only what starts with http:// or https:// becomes a link."""
    anchor = Markup('<a href="{0}" target="_blank" rel="noopener noreferrer nofollow">{0}</a>')
    return Markup().join(anchor.format(part) if odd % 2 else part for odd, part in enumerate(split_at_links(text)))


def percent(share: float | None) -> str:
    return "–" if share is None else f"{round(share * 100, 1 if share < 0.1 else None):g}%"


def sure(chance: float | None) -> str:
    """Rounded down, so that no draft seems certain, or at a line that it is under."""
    return f"{int((chance or 0) * 100 + 1e-9)}%"


def duration(seconds: float | None) -> str:
    return "–" if seconds is None else format_timedelta(timedelta(seconds=seconds), format="short", locale="en")


def initials(name: str) -> str:
    return "".join(word[0] for word in re.findall(r"[^\W_]+", name.partition("@")[0])[:2]).upper() or "?"


def tint(name: str) -> int:
    return zlib.crc32(name.encode()) % 5


@pass_context
def day(context: Context, moment: datetime) -> str:
    local = moment.astimezone(context["zone"])
    return f"{local.day} {local:%b}" if local.year == context["now"].year else f"{local.day} {local:%b %Y}"


@pass_context
def ago(context: Context, moment: datetime) -> Markup:
    """With the full time, in the team's zone, as its tooltip."""
    passed = (context["now"] - moment).total_seconds()
    words = "just now" if passed < 60 else f"{duration(passed)} ago" if passed < 5 * 86_400 else day(context, moment)
    full = f"{moment.astimezone(context['zone']):%a %d %b %Y, %H:%M %Z}"
    return Markup('<time datetime="{}" title="{}">{}</time>').format(moment.isoformat(), full, words)


FILTERS: dict[str, Callable[..., Any]] = {
    one.__name__: one
    for one in (label, linked, percent, sure, duration, initials, tint, day, ago, clip, amount_of, describe)
}
