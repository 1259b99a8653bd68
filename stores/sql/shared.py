"""Small values and change counters that all processes share."""

from collections import Counter
from typing import Any, Literal

from sqlalchemy import select
from sqlalchemy.dialects import postgresql, sqlite

from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import Base, Json, RevisionRow, ValueRow

Topic = Literal["knowledge", "lessons", "decisions", "values"]

_REVISIONS = select(RevisionRow.name, RevisionRow.number)


def insert(session: Transaction, table: type[Base]) -> Any:
    """An INSERT with the ON CONFLICT clauses that both databases have."""
    return (sqlite if session.is_sqlite else postgresql).insert(table)


def revisions(session: Transaction) -> Counter[str]:
    return Counter(dict(session.execute(_REVISIONS).all()))


def changed(session: Transaction, topic: Topic) -> None:
    first = insert(session, RevisionRow).values(name=topic, number=1)
    session.execute(first.on_conflict_do_update(index_elements=["name"], set_={"number": RevisionRow.number + 1}))


def get(session: Transaction, name: str) -> Json:
    return session.scalar(select(ValueRow.value).where(ValueRow.name == name)) or {}


def put(session: Transaction, name: str, value: Json) -> None:
    new = insert(session, ValueRow).values(name=name, value=value)
    session.execute(new.on_conflict_do_update(index_elements=["name"], set_={"value": value}))
    changed(session, "values")


def get_or_make(session: Transaction, name: str, value: Json) -> Json:
    session.execute(insert(session, ValueRow).values(name=name, value=value).on_conflict_do_nothing())
    return get(session, name)
