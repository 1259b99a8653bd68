"""What admins grant an action once it has earned it, and the reviews that can take it away."""

from collections.abc import Mapping

from tierone.desk.runtime.engine import Engine
from tierone.domain.errors import Conflict, NotFound, Refused
from tierone.domain.records.actions import Action, Earned, Limits
from tierone.stores.actions import actions, autonomy
from tierone.stores.sql import shared


class ActionControls:
    def __init__(self, engine: Engine) -> None:
        self._db, self._settings = engine.db, engine.settings

    def earned(self) -> list[Earned]:
        with self._db.read() as session:
            granted, bar = autonomy.get(session), self._settings.action_agreement
            return [autonomy.earned(session, granted, name, bar) for name in self._settings.actions]

    def grant(self, name: str, limits: Limits | None) -> None:
        """With no `limits`, the action loses its autonomy."""
        if not (rule := self._settings.actions.get(name)):
            raise NotFound(f"There is no action {name}.")
        if limits and rule.needs_order and limits.max_amount is None:
            raise Refused("Give the largest amount of an order that it may run alone for.")
        with self._db.write() as session:
            granted, bar = autonomy.locked(session), self._settings.action_agreement
            if limits and not (earned := autonomy.earned(session, granted, name, bar)).has_earned:
                raise Conflict(
                    f"{name} has not earned it. Staff approved {earned.unchanged} of {earned.decided} unchanged, "
                    f"which shows only {earned.lower_bound:.0%} of the {bar:.0%} that is needed."
                )
            granted.limits = {key: one for key, one in (granted.limits | {name: limits}).items() if one}
            autonomy.save(session, granted)

    def is_stopped(self) -> bool:
        with self._db.read() as session:
            return autonomy.get(session).stopped

    def stop(self, stopped: bool) -> None:
        """No action runs alone, not even one that is waiting for its call. The limits are kept."""
        with self._db.write() as session:
            autonomy.save(session, autonomy.locked(session).model_copy(update={"stopped": stopped}))

    def to_review(self, limit: int) -> list[Action]:
        with self._db.read() as session:
            return [*map(actions.action_of, actions.to_review(session, limit))]

    def review(self, action_id: str, *, correct: bool) -> Action:
        """Any action that ran alone can be judged, whether or not it was drawn."""
        with self._db.write() as session:
            granted, row = autonomy.locked(session), actions.get(session, action_id)
            if not (row.alone and row.called_at):
                raise Conflict("Only an action that ran alone is reviewed.")
            if row.review == "wrong":
                raise Conflict("A colleague has marked this as wrong already.")
            row.review = "right" if correct else "wrong"
            if not correct:
                granted.limits.pop(row.name, None)
                granted.counted_since[row.name] = session.now
                autonomy.save(session, granted)
            return actions.action_of(row)

    def problems(self) -> list[str]:
        """What the last check of the tools found."""
        with self._db.read() as session:
            return list(shared.get(session, "tool_problems").values()) if self._settings.actions else []

    def set_problems(self, problems: Mapping[str, str]) -> None:
        if list(problems.values()) != self.problems():
            with self._db.write() as session:
                shared.put(session, "tool_problems", dict(problems))
