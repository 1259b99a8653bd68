"""The knowledge, as the team gave it."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from typing import TypeVar

from sqlalchemy import delete, select, update

from tierone.domain.errors import NotFound, Refused
from tierone.domain.learning.sources import Source
from tierone.stores.sql import shared
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import Json, SourceRow

Thing = TypeVar("Thing")


def batches(things: Sequence[Thing], size: int = 500) -> Iterator[Sequence[Thing]]:
    return (things[start : start + size] for start in range(0, len(things), size))


def digest_of(source: Source) -> str:
    return hashlib.sha256(source.model_dump_json().encode()).hexdigest()[:32]


def source_of(row: SourceRow) -> Source:
    return Source.model_construct(**{name: getattr(row, name) for name in Source.model_fields})


def get(session: Transaction, source_id: str) -> Source:
    if row := session.get(SourceRow, source_id):
        return source_of(row)
    raise NotFound(f"There is no source {source_id}.")


def digests(session: Transaction) -> dict[str, str]:
    return dict(session.execute(select(SourceRow.id, SourceRow.digest).order_by(SourceRow.id)).all())


def origins(session: Transaction) -> dict[str, str | None]:
    return dict(session.execute(select(SourceRow.id, SourceRow.origin)).all())


def urls_from(session: Transaction, origin: str) -> dict[str, str | None]:
    """The links of the sources that came from one site, by id."""
    return dict(session.execute(select(SourceRow.id, SourceRow.url).where(SourceRow.origin == origin)).all())


def rows(session: Transaction, ids: Sequence[str]) -> Iterator[SourceRow]:
    for batch in batches(ids):
        yield from session.scalars(select(SourceRow).where(SourceRow.id.in_(batch)))


def require(session: Transaction, ids: Collection[str] | None) -> None:
    known = set(session.scalars(select(SourceRow.id).where(SourceRow.id.in_(ids)))) if ids else set()
    if unknown := [key for key in ids or () if key not in known]:
        raise Refused(f"There is no source {', '.join(unknown)}.")


def linked_by(session: Transaction, urls: Sequence[str]) -> list[str]:
    pages = {page for url in urls for page in (url, url.partition("#")[0].partition("?")[0].rstrip("/"))}
    query = select(SourceRow.id).where(SourceRow.url.in_(pages | {f"{page}/" for page in pages}))
    return list(session.scalars(query.limit(5))) if urls else []


def save(session: Transaction, source: Source, analysis: Json) -> None:
    session.merge(SourceRow(**source.model_dump(), digest=digest_of(source), analysis=analysis, updated_at=session.now))
    shared.changed(session, "knowledge")


def remove(session: Transaction, ids: Sequence[str]) -> None:
    for batch in batches(ids):
        session.execute(delete(SourceRow).where(SourceRow.id.in_(batch)))
        shared.changed(session, "knowledge")


def move(session: Transaction, source_id: str, origin: str | None) -> None:
    session.execute(update(SourceRow).where(SourceRow.id == source_id).values(origin=origin))


def save_analysis(session: Transaction, source: Source, analysis: Json) -> None:
    """Changes nothing if the source has been edited meanwhile."""
    unchanged = (SourceRow.id == source.id) & (SourceRow.digest == digest_of(source))
    session.execute(update(SourceRow).where(unchanged).values(analysis=analysis))
