"""Why a turn went as it did."""

from pydantic import BaseModel

from tierone.domain.conversation.drafts import Writer


class Trace(BaseModel):
    path: list[str] = []
    """The stages that it went through."""
    line: float | None = None
    rules: dict[str, str] = {}
    """Each escalation rule that fired, with its sentence."""
    waived: list[str] = []
    writer: Writer | None = None
    model_calls: int = 0
    model_failure: str | None = None
