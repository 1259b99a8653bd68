"""Searching and paging the lists that staff browse."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Select, and_, or_, true

from tierone.domain.errors import Refused
from tierone.domain.pagination import Item, Page
from tierone.stores.sql.database import Transaction

Row = TypeVar("Row")

_MOST_WORDS = 8


def position_of(cursor: str | None, default: int = 0) -> int:
    if cursor and not re.fullmatch(r"[0-9]{1,17}", cursor):
        raise Refused("The cursor is not one that this list gave.")
    return int(cursor) if cursor else default


def listed(
    session: Transaction, query: Select[Row], convert: Callable[[Row], Item], cursor: str | None, limit: int
) -> Page[Item]:
    """By offset, for an order that has no integer key."""
    start = position_of(cursor)
    rows = session.scalars(query.offset(start).limit(limit + 1)).all()
    return Page(items=[convert(row) for row in rows[:limit]], next=str(start + limit) if len(rows) > limit else None)


def each_word(words: str, found: Callable[[str], ColumnElement[bool]]) -> ColumnElement[bool]:
    return and_(true(), *map(found, words.split()[:_MOST_WORDS]))


def holds(session: Transaction, word: str, *columns: Any) -> ColumnElement[bool]:
    """In any case. SQLite's LIKE ignores that of ASCII letters only, so other words are tried in three spellings."""
    if not session.is_sqlite:
        return or_(*(column.icontains(word, autoescape=True) for column in columns))
    spellings = [word] if word.isascii() else [word.lower(), word.capitalize(), word.upper()]
    return or_(*(column.contains(one, autoescape=True) for column in columns for one in spellings))
