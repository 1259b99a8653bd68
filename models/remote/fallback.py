"""Groq first, and the local model for the rest of a turn once Groq has failed in it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from tierone.domain.conversation.drafts import Draft
from tierone.domain.conversation.intent import Reading
from tierone.domain.conversation.turn import Meter, Recalled, Turn
from tierone.domain.errors import ModelFailed
from tierone.domain.policy.hand_off_note import Case
from tierone.domain.records.history import History
from tierone.models.remote.token_budget import affordable
from tierone.models.roles import Model

Result = TypeVar("Result")


class WithFallback:
    def __init__(self, remote: Model, local: Model) -> None:
        self._remote, self._local = remote, local

    def classify(self, turn: Recalled) -> Reading:
        """A message can talk a large model out of a signal, but not the local one, whose alarms therefore stand."""
        with ThreadPoolExecutor(1) as meanwhile:
            pending = meanwhile.submit(self._local.classify, turn)
            reading = _attempt(turn.meter, lambda: self._remote.classify(turn), pending.result)
        local = pending.result()
        if local.language == "en":
            reading.intent.signals = list(dict.fromkeys([*reading.intent.signals, *local.intent.alarms]))
        return reading

    def draft(self, turn: Turn) -> Draft | None:
        """A passage that is too long to be rewritten within a turn's tokens is quoted whole."""
        if turn.passages and not affordable(turn.passages, turn.facts.lines):
            return self._local.draft(turn)
        return _attempt(turn.meter, lambda: self._remote.draft(turn), lambda: self._local.draft(turn))

    def check(self, turn: Turn) -> Draft | None:
        """A written draft that cannot be evaluated gives way to a quoted one."""
        if turn.draft is None or turn.draft.writer == "local":
            return self._local.check(turn)
        return _attempt(turn.meter, lambda: self._remote.check(turn), lambda: self._local.draft(turn))

    def note(self, case: Case, meter: Meter) -> str:
        return _attempt(meter, lambda: self._remote.note(case, meter), lambda: self._local.note(case, meter))

    def summarise(self, history: History, meter: Meter) -> str:
        return _attempt(
            meter, lambda: self._remote.summarise(history, meter), lambda: self._local.summarise(history, meter)
        )


def _attempt(meter: Meter, remote: Callable[[], Result], local: Callable[[], Result]) -> Result:
    if not meter.failure:
        try:
            return remote()
        except ModelFailed as error:
            meter.failure = str(error)
    return local()
