"""Categories are data: each names its handler and its team."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints

from tierone.domain.fields import Text

CategoryName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,49}$")]


class Category(BaseModel):
    model_config = ConfigDict(extra="forbid")

    description: str = ""
    examples: list[Text] = []
    handler: str = "faq"
    team: str = "general_support"


BUILT_IN = {
    "faq": Category(description="A general question on the product or a policy."),
    "account": Category(
        description="The customer's own sign-in, profile, settings or closing the account.", handler="account"
    ),
    "technical": Category(description="A fault.", handler="technical", team="technical_support"),
    "billing": Category(
        description="Payments, invoices, refunds, prices and subscriptions.",
        handler="billing",
        team="billing_specialist",
    ),
    "complaint": Category(
        description="Dissatisfaction or a formal complaint, however calm.", handler="complaint", team="customer_success"
    ),
    "other": Category(description="None of the others."),
}
