"""API keys. Only their hashes are stored."""

import hashlib
import secrets

from tierone.desk.runtime.commands import command
from tierone.desk.runtime.engine import Engine
from tierone.domain.errors import Conflict, NotFound, Refused
from tierone.domain.fields import Name
from tierone.domain.records.api_keys import ApiKey, NewApiKey, Scope
from tierone.domain.records.customers import new_id
from tierone.domain.settings.settings import revealed
from tierone.stores.access import api_keys
from tierone.stores.sql.tables import ApiKeyRow

MAIN_KEY = "main key"


class Keys:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._db = engine, engine.db
        self._main_digest = ""

    def load_main(self) -> str:
        """The main key: from the settings, or else from the data folder, where it is made on first use."""
        key = revealed(self._engine.settings.api_key) or self._engine.storage.folder.api_key()
        self._main_digest = digest_of(key)
        return key

    def is_main(self, key: str) -> bool:
        return secrets.compare_digest(digest_of(key), self._main_digest)

    def find(self, key: str) -> ApiKey | None:
        """Among those that were made with `add`."""
        with self._db.read() as session:
            row = api_keys.by_digest(session, digest_of(key))
        return ApiKey.model_validate(row, from_attributes=True) if row else None

    @command
    def all(self) -> list[ApiKey]:
        with self._db.read() as session:
            return api_keys.listed(session)

    @command
    def add(self, name: Name, scope: Scope) -> NewApiKey:
        if name.strip() in ("", MAIN_KEY):
            raise Refused(f"A key needs a name, other than {MAIN_KEY}.")
        with self._db.write() as session:
            if api_keys.find(session, name):
                raise Conflict(f"There is a key named {name} already.")
            made = NewApiKey(id=new_id(), name=name, scope=scope, created_at=session.now, key=secrets.token_urlsafe(32))
            session.add(ApiKeyRow(**made.model_dump(exclude={"key"}), digest=digest_of(made.key)))
        return made

    @command
    def revoke(self, id_or_name: Name) -> None:
        with self._db.write() as session:
            if not (row := api_keys.find(session, id_or_name)):
                raise NotFound(f"There is no key {id_or_name}.")
            session.delete(row)


def digest_of(secret: str) -> str:
    """What is kept in place of a key or a token."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
