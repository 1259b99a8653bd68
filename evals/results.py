"""What the agent did with one question, beside what staff say of it."""

from datetime import datetime
from typing import Self

from pydantic import BaseModel

from tierone.domain.conversation.inquiry import Reply, ReplyType
from tierone.domain.learning.eval_cases import Question
from tierone.domain.learning.loading import PastTicket


class Result(BaseModel):
    place: str
    text: str
    created_at: datetime | None = None
    expected_sources: list[str] | None
    expected_category: str | None
    staff_response: str | None = None

    type: ReplyType
    message: str
    source: str | None
    """The main source of the best draft, also when it was not sent."""
    confidence: float | None
    category: str
    reasons: list[str]
    reviewed: bool
    right: bool | None
    """Whether staff named the draft's main source. Nothing, if they named none or the draft cites none."""

    @classmethod
    def of(cls, case: Question | PastTicket, category: str | None, reply: Reply) -> Self:
        source = reply.sources[0].id if reply.sources else None
        past = case if isinstance(case, PastTicket) else None
        return cls(
            place=case.place,
            text=case.text,
            created_at=past and past.created_at,
            expected_sources=case.source_ids,
            expected_category=category,
            staff_response=past and past.response,
            type=reply.type,
            message=reply.message,
            source=source,
            confidence=reply.confidence,
            category=reply.intent.category if reply.intent else "other",
            reasons=reply.reasons,
            reviewed=reply.review_id is not None,
            right=source in case.source_ids if source and case.source_ids is not None else None,
        )

    @property
    def sent(self) -> bool:
        return self.type == "automated"

    @property
    def held_back_by(self) -> list[str]:
        """Why no answer was sent: the reasons of a hand-off, or else the type of the reply."""
        return [] if self.sent else self.reasons or [self.type]

    @property
    def is_gap(self) -> bool:
        """Staff say that nothing answers it or, if they do not say, the agent found nothing. A greeting is none."""
        if self.expected_sources is not None:
            return not self.expected_sources and self.type in ("automated", "escalation")
        return self.source is None and "cannot_handle" in self.reasons
