"""The graph's input, and the step between its stored JSON and the records that the stages take."""

from collections.abc import Callable
from typing import Annotated, Any, TypedDict, TypeVar

from langgraph.channels import EphemeralValue
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from tierone.domain.conversation.inquiry import Inquiry
from tierone.domain.conversation.turn import Recalled
from tierone.nodes.recall import Accepted
from tierone.nodes.services import Services
from tierone.nodes.state import State

Record = TypeVar("Record", bound=BaseModel)


class Input(TypedDict, total=False):
    messages: list[Any]
    # These last for one step, so that a run never sees the input of the run before.
    inquiry: Annotated[Inquiry, EphemeralValue]
    accepted: Annotated[Accepted, EphemeralValue]
    learn_from: Annotated[list[str], EphemeralValue]


def as_node(
    name: str, stage: Callable[[Record, Services], State], record: type[Record], services: Services
) -> Callable[..., object]:
    """Gives the stage the record that it takes, and stores what it returns as JSON."""

    def node(state: object) -> object:
        given = record.model_validate(state)
        update = stage(given, services)
        if isinstance(given, Recalled):
            # Model calls add to the meter in place.
            update |= {"meter": given.meter, "path": [*given.path, name]}
        return to_jsonable_python(update)

    return node
