"""The roles that a language model plays. Each is chosen apart, so a local model can stand beside a remote one."""

from dataclasses import dataclass
from typing import Protocol

from tierone.domain.conversation.drafts import Draft
from tierone.domain.conversation.intent import Reading
from tierone.domain.conversation.questions import Asked
from tierone.domain.conversation.turn import Meter, Recalled, Turn
from tierone.domain.policy.hand_off_note import Case
from tierone.domain.records.history import History


class Reader(Protocol):
    def classify(self, turn: Recalled) -> Reading: ...


class QuestionSplitter(Protocol):
    def split(self, turn: Turn) -> list[Asked]: ...


class DraftWriter(Protocol):
    def draft(self, turn: Turn) -> Draft | None:
        """Drafts from the question's passages and facts, or gives nothing if they do not answer it."""


class Checker(Protocol):
    def check(self, turn: Turn) -> Draft | None:
        """Gives the question's draft its final score, and lists what its sources do not support."""


class NoteWriter(Protocol):
    def note(self, case: Case, meter: Meter) -> str: ...

    def summarise(self, history: History, meter: Meter) -> str: ...


@dataclass(frozen=True)
class Models:
    reader: Reader
    splitter: QuestionSplitter
    writer: DraftWriter
    checker: Checker
    notes: NoteWriter
