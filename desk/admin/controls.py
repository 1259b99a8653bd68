"""What admins see and set: thresholds, the error budget, draft-only mode and the voice."""

from tierone.desk.runtime.commands import command
from tierone.desk.runtime.engine import Engine
from tierone.domain.errors import Refused
from tierone.domain.policy.budget import Budget
from tierone.domain.policy.controls import Automation, Controls
from tierone.domain.policy.thresholds import Threshold
from tierone.domain.settings.voice import Voice
from tierone.stores.sql import shared


class AdminControls:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._policy = engine, engine.policy

    @command
    def thresholds(self) -> list[Threshold]:
        self._engine.catch_up()
        return [self._policy.threshold(category) for category in self._engine.settings.all_categories]

    def pin(self, category: str, threshold: int | None) -> Threshold:
        """A `threshold` of None unpins it."""
        rules = self._engine.settings
        self._engine.require_category(category)
        if threshold is not None and not rules.min_threshold <= threshold <= rules.max_threshold:
            raise Refused(f"A threshold must be from {rules.min_threshold} to {rules.max_threshold}.")
        with self._engine.storage.locks.hold("controls"):
            self._engine.catch_up()
            pins = {name: pin for name, pin in (self._policy.controls.pins | {category: threshold}).items() if pin}
            self._save(self._policy.controls.model_copy(update={"pins": pins}))
        return self._policy.threshold(category)

    def automation(self) -> Automation:
        """As it is in force, from the settings or from an admin."""
        self._engine.catch_up()
        return Automation(max_wrong_rate=self._policy.rules.max_wrong_rate, draft_only=self._policy.rules.draft_only)

    def set_automation(self, change: Automation) -> Automation:
        """Fields that are left out stay as they are."""
        for category in change.draft_only if isinstance(change.draft_only, list) else []:
            self._engine.require_category(category)
        with self._engine.storage.locks.hold("controls"):
            self._engine.catch_up()
            self._save(self._policy.controls.model_copy(update=change.model_dump(exclude_unset=True)))
            self._policy.refit_budgets()
        return self.automation()

    def voice(self) -> Voice:
        self._engine.catch_up()
        return self._policy.voice

    def set_voice(self, voice: Voice | None) -> Voice:
        with self._engine.storage.locks.hold("controls"):
            self._engine.catch_up()
            self._save(self._policy.controls.model_copy(update={"voice": voice}))
        return self.voice()

    def budget(self) -> Budget:
        """Of the drafts that are being made: written ones with a remote model, and quoted ones without."""
        self._engine.catch_up()
        return self._policy.budget("groq" if self._engine.remote else "local")

    def _save(self, controls: Controls) -> None:
        with self._engine.db.write() as session:
            shared.put(session, "controls", controls.model_dump())
        self._engine.catch_up()
