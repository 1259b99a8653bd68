"""Account facts from a table, with a row for each customer or for each order."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel

from tierone.domain.customers import Order, Profile
from tierone.domain.errors import UnreadableFile
from tierone.domain.fields import Email
from tierone.domain.loading import DateOrder
from tierone.knowledge.files.records import address_in, id_in, validated, with_own_names
from tierone.knowledge.files.tables import read_rows
from tierone.knowledge.files.values import read_amounts, read_dates

COLUMNS = {
    "email": ("email", "email address", "customer email"),
    "name": ("name", "full name", "customer name"),
    "customer_since": ("customer since", "since", "signed up", "signup date", "joined"),
    "vip": ("vip",),
    "plan": ("plan", "subscription"),
    "locked": ("locked",),
    "order_id": ("order id", "order", "order number", "invoice id", "invoice", "invoice number"),
    "date": ("order date", "invoice date", "date"),
    "amount": ("order amount", "amount", "total"),
    "currency": ("order currency", "currency"),
    "status": ("order status", "status"),
    "description": ("order description", "description", "item"),
}
_OF_PROFILE = ("name", "customer_since", "vip", "plan", "locked")


class _Addressed(BaseModel):
    email: Email


def read_profiles(path: Path, own_names: Mapping[str, str], date_order: DateOrder | None) -> dict[str, Profile]:
    """By address. Each has set only the fields that the file gives."""
    rows = read_rows(path, with_own_names(COLUMNS, own_names), {"email", *own_names})
    ordered = [row for row in rows if "order_id" in row.values]
    since = read_dates(path, rows, "customer_since", date_order)
    dates, amounts = read_dates(path, ordered, "date", date_order), read_amounts(path, ordered, "amount")
    profiles: dict[str, Profile] = {}
    for row in rows:
        number, cells = row.number, {name: str(value) for name, value in row.values.items()}
        email = validated(_Addressed, {"email": address_in(cells.get("email", ""))}, path, number).email
        facts: dict[str, object] = {name: cells[name] for name in _OF_PROFILE if name in cells}
        if number in since:
            facts["customer_since"] = since[number].date()
        if "order_id" in cells:
            day = dates[number].date() if number in dates else None
            order = {**cells, "id": id_in(cells["order_id"]), "date": day, "amount": amounts.get(number)}
            facts["orders"] = [validated(Order, order, path, number)]
        elif "amount" in cells:
            raise UnreadableFile(path, "it has an amount but no order id", number)
        profiles[email] = profiles.get(email, Profile()).updated(validated(Profile, facts, path, number))
    if not profiles:
        raise UnreadableFile(path, "it has no rows")
    return profiles
