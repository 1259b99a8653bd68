"""What a message is about and how it is meant."""

from typing import Literal

from pydantic import BaseModel

Sentiment = Literal["positive", "neutral", "negative", "frustrated"]
Urgency = Literal["low", "medium", "high"]
EntityType = Literal["order_id", "product", "feature", "date", "amount", "email"]
Signal = Literal[
    "asked_for_human",
    "security",
    "legal",
    "churn_risk",
    "greeting",
    "thanks",
    "answer_failed",
    "needs_action",
    "own_record",
    "follow_up",
    "vague",
    "other_language",
    "aside",
    "praise",
    "asks_if_bot",
    "asks_status",
    "sales_pitch",
]
SMALL_TALK: tuple[Signal, ...] = ("greeting", "thanks", "aside", "praise", "asks_if_bot")

ESCALATING_SIGNALS: tuple[Signal, ...] = ("asked_for_human", "security", "legal", "churn_risk")


class Entity(BaseModel):
    type: EntityType
    value: str
    confidence: float


class Intent(BaseModel):
    category: str
    confidence: float
    sentiment: Sentiment = "neutral"
    urgency: Urgency = "low"
    entities: list[Entity] = []
    signals: list[Signal] = []

    def says(self, *signals: Signal) -> bool:
        """Whether any of these signals is present."""
        return any(signal in self.signals for signal in signals)

    @property
    def alarms(self) -> list[Signal]:
        """Those of its signals that escalate."""
        return [signal for signal in ESCALATING_SIGNALS if self.says(signal)]

    def without(self, *signals: Signal) -> "Intent":
        return self.model_copy(update={"signals": [one for one in self.signals if one not in signals]})

    def plus(self, signal: Signal) -> "Intent":
        return self if self.says(signal) else self.model_copy(update={"signals": [*self.signals, signal]})

    @property
    def order_ids(self) -> list[str]:
        return [entity.value for entity in self.entities if entity.type == "order_id"]

    @property
    def is_courtesy(self) -> bool:
        """Whether it is only small talk, such as a greeting or thanks. Anything that asks for more is not."""
        asks_more = self.says("answer_failed", "needs_action", *ESCALATING_SIGNALS) or self.sentiment == "frustrated"
        return self.says(*SMALL_TALK) and not asks_more

    @property
    def is_upset(self) -> bool:
        return self.category == "complaint" or self.sentiment == "frustrated"

    @property
    def is_angry(self) -> bool:
        return self.sentiment == "frustrated" or self.says("churn_risk")

    @property
    def has_subject(self) -> bool:
        bare_request = self.category == "other" and self.says("asked_for_human", "answer_failed")
        return not (bare_request or self.says("follow_up", "vague", "asks_status") or self.is_courtesy)


UNREAD = Intent(category="other", confidence=0, signals=["vague"])
"""The intent of a message that no model has read."""


class Reading(BaseModel):
    """A classifier's result."""

    intent: Intent
    language: str = "en"
    """An ISO 639-1 code, or `und` where it is only known not to be English."""
    translation: str | None = None
    """The message in the knowledge's language, where it is not in English."""
    questions: list[str] = []
    """What it asks, as a remote model worded it."""
