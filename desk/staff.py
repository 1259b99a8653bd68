"""Staff accounts, their sessions and the audit trail."""

from tierone.desk.engine import Engine


class Staff:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._db = engine, engine.db
