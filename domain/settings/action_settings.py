"""Settings of the actions that a team allows."""

import re
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, SecretStr, StringConstraints, model_validator

from tierone.domain.fields import Link, Name, Text

ArgumentSource = Literal[
    "order.id",
    "order.amount",
    "order.currency",
    "order.date",
    "order.status",
    "order.description",
    "customer.email",
    "customer.name",
    "customer.plan",
]
ToolName = Annotated[str, StringConstraints(pattern=r"^[\w./-]{1,128}$")]


class ActionRule(BaseModel):
    model_config = ConfigDict(extra="forbid")

    examples: list[Name] = Field(min_length=1, max_length=200)
    arguments: dict[Name, ArgumentSource] = Field(min_length=1)
    done: Text
    order_statuses: list[Name] = []
    """Those that an order must have one of. Left out: any under which money was kept."""

    @model_validator(mode="after")
    def _fills_its_words(self) -> Self:
        if unknown := set(re.findall(r"\{(\w*)\}", self.done)) - self.arguments.keys():
            raise ValueError(f"done has {{{min(unknown)}}}, which is not one of the arguments")
        return self

    @property
    def needs_order(self) -> bool:
        return any(source.startswith("order.") for source in self.arguments.values())


class ActionSettings(BaseModel):
    tools_url: Link | None = Field(None, description="The team's MCP server, over streamable HTTP.")
    tools_token: SecretStr | None = Field(None, description="The bearer token sent to it.")
    tools_timeout_seconds: float = Field(30, gt=0, le=600, description="A call that takes longer has no known outcome.")
    actions: dict[ToolName, ActionRule] = Field({}, description="The [actions](actions.md), by their tools' names.")
    action_agreement: float = Field(
        0.9, gt=0, lt=1, description="The share of an action's proposals that staff must be shown to approve unchanged."
    )
    action_review_rate: float = Field(0.2, gt=0, le=1, description="The share of actions run alone that staff review.")
