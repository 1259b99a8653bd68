"""What the stages ask of a language model."""

from typing import Protocol

from tierone.domain.conversation.drafts import Draft
from tierone.domain.conversation.intent import Reading
from tierone.domain.conversation.turn import Meter, Recalled, Turn
from tierone.domain.policy.hand_off_note import Case
from tierone.domain.records.history import History


class Model(Protocol):
    """A remote one raises `ModelFailed`, and counts its calls on the meter."""

    def classify(self, turn: Recalled) -> Reading: ...

    def draft(self, turn: Turn) -> Draft | None:
        """From the turn's passages and facts. Nothing if they do not answer."""

    def check(self, turn: Turn) -> Draft | None:
        """The turn's draft with its final score, and with whatever its sources do not support."""

    def note(self, case: Case, meter: Meter) -> str: ...

    def summarise(self, history: History, meter: Meter) -> str: ...
