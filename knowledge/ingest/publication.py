"""Whether an article is meant for customers, by the fields that help desks and site generators give it."""

import re
from collections.abc import Mapping
from typing import Any

_SET = ("draft", "isdraft", "private", "internal", "archived", "hidden", "usersegmentid", "usersegmentids")
_UNSET = ("published", "ispublished", "public", "active", "visible")
_STATES = ("status", "state", "visibility", "audience", "publishstatus", "publicationstatus")
FIELDS = (*_SET, *_UNSET, *_STATES)

_NO = ("false", "no", "0", "n", "off")
_NOT_FOR_CUSTOMERS = re.compile(
    r"draft|archiv|unpublish|not ?published|intern|private|inactive|delet|retired|obsolete|hidden|restricted|review"
    r"|pending|agents?\b|staff|disabled"
)


def is_unpublished(fields: Mapping[str, Any]) -> bool:
    said = {re.sub(r"[\W_]", "", str(name)).lower(): str(value).strip().lower() for name, value in fields.items()}
    return (
        any(said.get(name, "") not in ("", "none", "null", "[]", *_NO) for name in _SET)
        or any(said.get(name) in _NO for name in _UNSET)
        or any(_NOT_FOR_CUSTOMERS.search(said.get(name, "")) for name in _STATES)
    )
