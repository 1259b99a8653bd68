"""The graph's state. It holds plain JSON, so that a checkpoint outlives any change to the classes."""

from collections.abc import Callable
from typing import Annotated, Any, TypedDict, get_type_hints

from langgraph.channels import EphemeralValue
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from tierone.domain.conversation.turn import Turn
from tierone.nodes.services import Services, Update

Json = dict[str, Any]


class Input(TypedDict, total=False):
    messages: list[Json]
    # These last for one step, so that a run never sees the input of the run before.
    inquiry: Annotated[Json, EphemeralValue]
    accepted: Annotated[Json, EphemeralValue]
    learn_from: Annotated[list[str], EphemeralValue]


State = TypedDict(  # type: ignore[misc]
    "State",
    dict.fromkeys(Turn.model_fields, Any) | get_type_hints(Input, include_extras=True),
    total=False,
)


Stage = Callable[[Any, Services], Update]


def as_node(name: str, stage: Stage, services: Services) -> Callable[..., Json]:
    """Give the stage the record that its signature asks for, and store what it returns as JSON."""
    record: type[BaseModel] = next(iter(get_type_hints(stage).values()))

    def node(state: Any) -> Json:
        given = record.model_validate(state)
        # Model calls add to the meter in place.
        update = {"meter": given.meter} if hasattr(given, "meter") else {}
        update |= stage(given, services)
        stored: Json = to_jsonable_python(update | {"path": [*getattr(given, "path", []), name]})
        return stored

    return node
