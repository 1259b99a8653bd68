"""What the remote roles share. Whatever a customer or staff wrote passes through `said` on its way out."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import TypeVar

from tierone.domain.conversation.turn import Meter, Turn
from tierone.domain.errors import ModelFailed
from tierone.models.remote.token_budget import ASIDE, MESSAGE_TO_ANSWER, said

Result = TypeVar("Result")


def or_local(meter: Meter, remote: Callable[[], Result], local: Callable[[], Result]) -> Result:
    """Once the remote model has failed in a turn, the local one does the rest of it."""
    if not meter.failure:
        try:
            return remote()
        except ModelFailed as error:
            meter.failure = str(error)
    return local()


@cache
def prompt(name: str) -> str:
    return (files("tierone.models.remote") / "prompts" / f"{name}.md").read_text("utf-8")


def inquiry_data(turn: Turn) -> dict[str, object]:
    """A follow-up such as "still broken" means nothing alone, and a message may ask several things."""
    question = turn.question
    wording = question.standalone or question.query
    return {
        "question": said(wording, 3 * ASIDE) if wording != turn.message.words else "",
        "message": said(turn.message.words, MESSAGE_TO_ANSWER),
        "language": turn.language,
        "account_facts": turn.question.facts.lines,
    }
