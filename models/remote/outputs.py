"""What the prompts ask for. Strict mode allows no defaults and no ranges, so scores are checked on arrival."""

from functools import cache
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, WithJsonSchema, create_model

from tierone.domain.conversation.intent import EntityType, Sentiment, Signal, Urgency
from tierone.domain.fields import storable


def _as_score(value: float) -> float:
    """A number off the scale, such as 8 out of 10, is not understood, and so is no praise."""
    return value if 0 <= value <= 1 else 0.0


Score = Annotated[float, AfterValidator(_as_score)]
Words = Annotated[str, BeforeValidator(storable)]


class FoundEntity(BaseModel):
    type: EntityType
    value: Words
    confidence: Score


class Classification(BaseModel):
    category: Words
    confidence: Score
    sentiment: Sentiment
    urgency: Urgency
    signals: list[Signal]
    entities: list[FoundEntity]
    language: Words
    english_query: Words


@cache
def classification_into(categories: tuple[str, ...]) -> type[Classification]:
    """With the team's categories in the schema, a strict model can name no other."""
    choice: Any = Literal[categories]
    return create_model("Classification", __base__=Classification, category=(choice, ...))


class Answer(BaseModel):
    can_answer: bool
    reply: Words
    cited: list[Words]


@cache
def answer_citing(names: tuple[str, ...]) -> type[Answer]:
    """Only a strict model is held to these names, so the citations are still checked on arrival."""
    name = WithJsonSchema({"type": "string", "enum": list(names)} if names else {"type": "string"})
    return create_model("Answer", __base__=Answer, cited=(list[Annotated[Words, name]], ...))


class Assessment(BaseModel):
    unsupported: list[Words]
    claims_action: bool
    announces_hand_off: bool
    problems: list[Words]
    relevance: Score
    accuracy: Score
    completeness: Score
    tone: Score


class Note(BaseModel):
    wants: Words
    approach: Words


class Digest(BaseModel):
    summary: Words


class Probe(BaseModel):
    ok: bool
