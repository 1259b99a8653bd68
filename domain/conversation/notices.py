"""What code itself tells a customer, in their language where there is a template."""

import tomllib
from importlib.resources import files
from math import ceil

from tierone.domain.conversation.inquiry import Priority
from tierone.domain.policy.wait_times import Wait

TEMPLATES: dict[str, dict[str, str]] = tomllib.loads(
    (files("tierone.domain.conversation") / "notices.toml").read_text("utf-8")
)


def notice(name: str, language: str, **values: object) -> str:
    return TEMPLATES.get(language, TEMPLATES["en"])[name].format(**values)


def acknowledgement(priority: Priority, wait: Wait, language: str) -> str:
    return " ".join([notice(priority, language), *_timing(wait, language)])


def _timing(wait: Wait, language: str) -> list[str]:
    if back := wait.back_at:
        day = notice("weekdays", language).split()[back.weekday()]
        return [notice("closed", language, day=day, time=f"{back:%H:%M}", zone=back.tzinfo)]
    if wait.seconds is None:
        return []
    minutes = 5 * max(ceil(wait.seconds / 300), 1)
    if minutes <= 90:
        return [notice("wait_minutes", language, count=minutes)]
    if minutes <= 48 * 60:
        return [notice("wait_hours", language, count=ceil(minutes / 60))]
    return [notice("wait_days", language, count=ceil(minutes / (24 * 60)))]
