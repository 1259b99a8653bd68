"""What changed between two versions of a record, for the audit trail and for whoever edited the older one."""

import hashlib
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import Any

from pydantic import BaseModel

from tierone.domain.errors import Outdated
from tierone.domain.text import clip

_SHORT = 80


def version_of(record: BaseModel | None) -> str:
    return hashlib.sha256(record.model_dump_json().encode()).hexdigest()[:16] if record else "none"


def require_version(last_seen: str | None, current: BaseModel | None, cause: str) -> None:
    if last_seen not in (None, version_of(current)):
        raise Outdated(cause, version_of(current))


def changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[str]:
    """One phrase for each field that differs. Of a long text it gives the first place that does."""
    for name in dict.fromkeys([*before, *after]):
        old, new, label = before.get(name), after.get(name), name.replace("_", " ")
        if isinstance(old, dict) or isinstance(new, dict):
            yield from (f"{label} {one}" for one in changes(old or {}, new or {}))
        elif old != new and (old or new or None not in (old, new)):
            if isinstance(old, str) and isinstance(new, str):
                old, new = _first_difference(old, new)
            yield f"{label}: {_shown(old)} → {_shown(new)}"


def changed_lines(old: str, new: str) -> list[str]:
    """Those that only `old` has begin with a minus, and those that only `new` has with a plus."""
    ours, theirs = (dict.fromkeys(filter(str.strip, text.splitlines())) for text in (old, new))
    only = [[line for line in one if line not in other] for one, other in ((ours, theirs), (theirs, ours))]
    return [f"{sign} {clip(line, 300)}" for sign, lines in zip("−+", only, strict=True) for line in lines[:8]]


def _first_difference(old: str, new: str) -> tuple[str, str]:
    same = next((at for at, pair in enumerate(zip_longest(old, new)) if pair[0] != pair[1]), 0)
    start = old.rfind(" ", 0, max(same - _SHORT // 3, 0)) + 1
    return "…" * bool(start) + old[start:], "…" * bool(start) + new[start:]


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return clip(", ".join(map(str, value)) if isinstance(value, list) else str(value or ""), _SHORT) or "none"
