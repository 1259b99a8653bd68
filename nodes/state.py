"""The graph's state. It is stored as plain JSON, so that a checkpoint outlives any change to the classes."""

from typing import TypedDict

from tierone.domain.conversation.inquiry import Reply
from tierone.domain.conversation.intent import Reading
from tierone.domain.conversation.issues import Issue
from tierone.domain.conversation.turn import Incoming, Line, Meter, Question, Turn
from tierone.domain.conversation.waiting import Waiting
from tierone.domain.records.customers import Context
from tierone.domain.settings.voice import Voice


class State(TypedDict, total=False):
    """A stage returns the fields that it changes. `domain/conversation/turn.py` describes them."""

    messages: list[Line]
    message: Incoming
    context: Context
    issues: list[Issue]
    waiting: Waiting
    voice: Voice
    queue_full: bool
    meter: Meter
    path: list[str]
    reading: Reading | None
    questions: list[Question]
    reply: Reply | None


def with_question(turn: Turn, **fields: object) -> State:
    """Changes these fields of the question in hand."""
    current = turn.question
    return {"questions": [one.model_copy(update=fields) if one is current else one for one in turn.questions]}
