"""Why a turn went as it did."""

from pydantic import BaseModel, Field

from tierone.domain.conversation.drafts import Writer
from tierone.domain.conversation.quoting import Mark


class Trace(BaseModel):
    path: list[str] = []
    """The stages that it went through."""
    language: str = "en"
    line: float | None = None
    rules: dict[str, str] = {}
    """Each escalation rule that fired, with its sentence."""
    waived: list[str] = []
    answered: list[str] = Field([], description="The issues that the reply has an answer for.")
    marks: list[Mark] = Field([], description="The formatting of the sections that it quotes.")
    writer: Writer | None = None
    stopped: list[str] = Field([], description="The sentences of a written draft that were stopped, and why.")
    model_calls: int = 0
    model_failure: str | None = None
