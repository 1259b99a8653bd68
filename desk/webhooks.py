"""Where the team's other systems listen."""

from tierone.desk.engine import Engine


class Webhooks:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._db = engine, engine.db
