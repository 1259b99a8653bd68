"""Mail that has come in and gone out."""

from tierone.desk.engine import Engine
from tierone.desk.turns import Turns


class Mail:
    def __init__(self, engine: Engine, turns: Turns) -> None:
        self._engine, self._db = engine, engine.db

    def of_issue(self, issue_id: str) -> object:
        return None
