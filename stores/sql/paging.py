"""Pages of a query, by a cursor that stays right while rows come and go."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from sqlalchemy import Select, tuple_
from sqlalchemy.orm import InstrumentedAttribute

from tierone.domain.errors import Refused
from tierone.domain.pagination import Item, Page
from tierone.stores.sql.database import Transaction

Row = TypeVar("Row")


def page(
    session: Transaction,
    query: Select[Row],
    order: list[InstrumentedAttribute[Any]],
    convert: Callable[[Row], Item],
    cursor: str | None,
    limit: int,
) -> Page[Item]:
    """`order` holds integer columns that together are unique."""
    if cursor:
        if not re.fullmatch(r"_".join([r"[0-9]{1,18}"] * len(order)), cursor):
            raise Refused("The cursor is not one that this list gave.")
        query = query.where(tuple_(*order) > tuple(map(int, cursor.split("_"))))
    rows = list(session.scalars(query.order_by(*order).limit(limit + 1)))
    following = "_".join(str(getattr(rows[limit - 1], column.key)) for column in order) if len(rows) > limit else None
    return Page(items=[convert(row) for row in rows[:limit]], next=following)
