"""What the pages show."""

from tierone.desk.engine import Engine


class Views:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._db = engine, engine.db
