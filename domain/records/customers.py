"""Who is writing."""

import datetime
import uuid
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from tierone.domain.conversation.inquiry import Channel
from tierone.domain.fields import Line, Name
from tierone.domain.learning.teaching import Satisfaction

MAX_ORDERS = 5_000

Role = Literal["customer", "agent", "staff"]

# A team's system may give a whole timestamp where only the day matters.
Day = Annotated[datetime.date, BeforeValidator(lambda value: value[:10] if isinstance(value, str) else value)]


def new_id() -> str:
    return str(uuid.uuid4())


def customer_id(email: str) -> str:
    """The id of a verified customer and of their thread."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"mailto:{email}"))


def visitor_id(conversation_id: str) -> str:
    """The id of an unverified conversation. No `conversation_id` can give a verified customer's."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"conversation:{conversation_id}"))


class Order(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: Name
    date: Day | None = None
    amount: Decimal | None = Field(None, max_digits=15, decimal_places=4)
    currency: Line = ""
    status: Line = ""
    description: Line = ""


class Profile(BaseModel):
    """A customer's account facts, as the team supplied them."""

    name: Line | None = None
    customer_since: Day | None = None
    vip: bool = False
    plan: Line | None = None
    locked: bool | None = None
    orders: list[Order] = Field([], max_length=MAX_ORDERS)

    def updated(self, change: "Profile") -> "Profile":
        """With the fields that `change` has set, and its orders beside the latest of these."""
        orders = list({order.id: order for order in [*self.orders, *change.orders]}.values())[-MAX_ORDERS:]
        return self.model_copy(
            update={name: getattr(change, name) for name in change.model_fields_set} | {"orders": orders}
        )


class Context(BaseModel):
    """What is known of the writer when a turn starts. For an unverified one, only their own conversation counts."""

    name: str | None = None
    vip: bool = False
    tenure_days: int = 0
    open_tickets: int = 0
    earlier_tickets: int = 0
    """Those of the open tickets that earlier sittings opened."""
    days_since_last_contact: int | None = None
    earlier_categories: list[str] = []
    lookup_failed: bool = False


class Message(BaseModel):
    """One entry of a customer's timeline."""

    id: str
    role: Role
    author: str | None = Field(None, description="The member of staff who wrote it, or the name on a customer's mail.")
    rating: Satisfaction | None = Field(None, description="What the customer said of this answer.")
    comment: str | None = None
    text: str
    channel: Channel
    subject: str | None = None
    issue_id: str | None = None
    sent_at: datetime.datetime
