"""API keys, by their hashes."""

from sqlalchemy import select

from tierone.domain.records.api_keys import ApiKey
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import ApiKeyRow


def by_digest(session: Transaction, digest: str) -> ApiKeyRow | None:
    return session.scalar(select(ApiKeyRow).where(ApiKeyRow.digest == digest))


def find(session: Transaction, id_or_name: str) -> ApiKeyRow | None:
    return session.scalar(select(ApiKeyRow).where((ApiKeyRow.id == id_or_name) | (ApiKeyRow.name == id_or_name)))


def listed(session: Transaction) -> list[ApiKey]:
    rows = session.scalars(select(ApiKeyRow).order_by(ApiKeyRow.created_at))
    return [ApiKey.model_validate(row, from_attributes=True) for row in rows]
