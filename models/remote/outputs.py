"""What the prompts ask for. Strict mode allows no defaults and no ranges, so scores are checked on arrival."""

from functools import cache
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, WithJsonSchema, create_model

from tierone.domain.conversation.intent import EntityType, Sentiment, Signal, Urgency
from tierone.domain.fields import storable


def _as_score(value: float) -> float:
    """A number off the scale, such as 8 out of 10, is not understood, and so is no praise."""
    return value if 0 <= value <= 1 else 0.0


Score = Annotated[float, AfterValidator(_as_score)]
Words = Annotated[str, BeforeValidator(storable)]
# A small model repeats a list's items until it is cut off, unless the server ends the list for it.
_FEW = Field(json_schema_extra={"maxItems": 4})


class Output(BaseModel):
    max_tokens: ClassVar[int] = 500
    """Room for the reply and the reasoning before it. Groq counts all of it against the minute's limit."""


class FoundEntity(BaseModel):
    type: EntityType
    value: Words
    confidence: Score


class Classification(Output):
    category: Words
    confidence: Score
    sentiment: Sentiment
    urgency: Urgency
    signals: Annotated[list[Signal], _FEW]
    entities: Annotated[list[FoundEntity], _FEW]
    language: Words
    questions: Annotated[list[Words], _FEW]


@cache
def classification_into(categories: tuple[str, ...]) -> type[Classification]:
    """With the team's categories in the schema, a strict model can name no other."""
    choice: Any = Literal[categories]
    return create_model("Classification", __base__=Classification, category=(choice, ...))


class Quotation(BaseModel):
    section: Words
    words: Words


class Answer(Output):
    """The quotations come first, so that the model reads before it decides and writes."""

    max_tokens = 1_000

    quotations: list[Quotation]
    can_answer: bool
    reply: Words
    confidence: Score


@cache
def answer_citing(names: tuple[str, ...]) -> type[Answer]:
    """Only a strict model is held to these names, so they are still checked on arrival."""
    name = WithJsonSchema({"type": "string", "enum": list(names)} if names else {"type": "string"})
    quotation: Any = create_model("Quotation", __base__=Quotation, section=(Annotated[Words, name], ...))
    return create_model("Answer", __base__=Answer, quotations=(Annotated[list[quotation], _FEW], ...))


class Assessment(Output):
    unsupported: Annotated[list[Words], _FEW]
    claims_action: bool
    announces_hand_off: bool
    problems: Annotated[list[Words], _FEW]
    relevance: Score
    accuracy: Score
    completeness: Score
    tone: Score


class Note(Output):
    wants: Words
    approach: Words


class Digest(Output):
    summary: Words


class Probe(Output):
    ok: bool
