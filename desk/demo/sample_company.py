"""The sample company, Quillfeather, which is fictional."""

from importlib.resources import files
from pathlib import Path

from tierone.desk.desk import Desk
from tierone.domain.settings.action_settings import ActionRule
from tierone.domain.settings.settings import Settings

SAMPLE = Path(str(files("tierone.desk.demo") / "sample"))
HELP_CENTRE = "https://help.quillfeather.example/"
ACTIONS = {
    "refund_order": ActionRule(
        examples=["Please refund my order", "I want my money back"],
        arguments={"order_id": "order.id", "email": "customer.email"},
        done="We have refunded order {order_id}. The money reaches you within 10 business days.",
    ),
    "cancel_order": ActionRule(
        examples=["Please cancel my order"],
        arguments={"order_id": "order.id"},
        done="We have cancelled order {order_id}.",
        order_statuses=["paid"],
    ),
}


def sample_settings(home: Path) -> Settings:
    return Settings().for_scratch(home).model_copy(update={"company": "Quillfeather (sample)", "actions": {}})


def load_sample(desk: Desk) -> None:
    desk.ingest(SAMPLE / "knowledge", base_url=HELP_CENTRE)
    desk.customers.load(SAMPLE / "customers.csv", {}, None)
