"""The thresholds, budgets and controls in force, kept in memory until SQL says that they have changed."""

from collections import Counter
from collections.abc import Mapping
from typing import get_args

from tierone.domain.conversation.drafts import Writer
from tierone.domain.policy.budget import Budget, fit_budget
from tierone.domain.policy.controls import Controls
from tierone.domain.policy.thresholds import Threshold, learned_threshold
from tierone.domain.settings.rule_settings import Rules
from tierone.domain.settings.voice import Voice
from tierone.stores.escalation import decisions
from tierone.stores.learning import verdicts
from tierone.stores.sql import shared
from tierone.stores.sql.database import Database


class Policy:
    def __init__(self, db: Database, rules: Rules, scorers: Mapping[Writer, str]) -> None:
        self._db, self._settings, self.scorers = db, rules, scorers
        self._seen: Counter[str] = Counter(values=-1)
        self._thresholds: dict[tuple[str, int], Threshold] = {}

    def catch_up(self, revisions: Counter[str]) -> None:
        if revisions["decisions"] != self._seen["decisions"]:
            self._thresholds = {}
        if revisions["values"] != self._seen["values"]:
            with self._db.read() as session:
                self.controls = Controls.model_validate(shared.get(session, "controls"))
                stored = shared.get(session, "budgets")
            self.rules = self._settings.model_copy(update=self.controls.overrides)
            self._budgets = {
                writer: Budget.model_validate(stored[writer]) if writer in stored else fit_budget([], self.rules)
                for writer in get_args(Writer)
            }
        self._seen = revisions

    def threshold(self, category: str) -> Threshold:
        if pinned := self.controls.pins.get(category):
            return Threshold(category=category, threshold=pinned, reason=f"{category}: pinned by staff", pinned=True)
        # Evidence ages by the day.
        known, key = self._thresholds, (category, self._db.clock().toordinal())
        if key not in known:
            with self._db.read() as session:
                known[key] = learned_threshold(category, decisions.holds(session, category, self.rules), self.rules)
        return known[key]

    @property
    def voice(self) -> Voice:
        return Voice.model_construct(**{name: getattr(self.rules, name) for name in Voice.model_fields})

    def is_draft_only(self, category: str) -> bool:
        mode = self.rules.draft_only
        return mode if isinstance(mode, bool) else category in mode

    def budget(self, writer: Writer) -> Budget:
        """Quoted and written drafts are scored differently, so each has evidence and a line of its own."""
        return self._budgets[writer]

    def refit_budgets(self) -> None:
        with self._db.read() as session:
            evidence = {writer: verdicts.evidence(session, writer, scorer) for writer, scorer in self.scorers.items()}
        budgets = {writer: fit_budget(one.verdicts, self.rules, one.set_aside) for writer, one in evidence.items()}
        if evidence["local"].stale:
            # Until the old cases have been scored again, the line that they gave is safer than none.
            budgets["local"].line = max(budgets["local"].line, self._budgets["local"].line)
        if budgets != self._budgets:
            with self._db.write() as session:
                shared.put(session, "budgets", {writer: budget.stored() for writer, budget in budgets.items()})
            self._budgets = budgets
