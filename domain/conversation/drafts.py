"""Proposed answers, and what they are made from."""

from typing import Literal

from pydantic import BaseModel

from tierone.domain.conversation.inquiry import Citation

Writer = Literal["local", "groq"]


class Passage(BaseModel):
    """The part of a source that answers a question, as plain text."""

    source: Citation
    text: str


class Pattern(BaseModel):
    """An approach that has worked for staff."""

    description: str
    applies_to: str
    approach: str
    successes: int = 1


class Facts(BaseModel):
    """What a handler read from the customer's own record."""

    lines: list[str] = []
    """Sentences for the customer."""
    confidence: float = 0.0
    """The chance that these lines answer the question by themselves."""
    for_staff: list[str] = []
    needs_staff: str | None = None
    """Why the record shows that only staff can settle this."""


class Evaluation(BaseModel):
    """A second opinion on a written draft."""

    relevance: float
    accuracy: float
    completeness: float
    tone: float
    problems: list[str] = []
    unsupported: list[str] = []


class Draft(BaseModel):
    text: str
    writer: Writer
    passages: list[Passage] = []
    """Those that the text draws on, the main one first."""
    score: float
    """The chance that it is right, before the team's own evidence is applied."""
    confidence: float | None = None
    evaluation: Evaluation | None = None
    unsupported: list[str] = []

    @property
    def sources(self) -> list[Citation]:
        return [passage.source for passage in self.passages]

    @property
    def source_id(self) -> str | None:
        return self.passages[0].source.id if self.passages else None
