"""Account facts from a table, with a row for each customer or for each order."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel

from tierone.domain.errors import UnreadableFile
from tierone.domain.fields import Email
from tierone.domain.learning.loading import DateOrder
from tierone.domain.records.customers import MAX_ORDERS, Order, Profile
from tierone.domain.text import clip
from tierone.knowledge.ingest.rows.records import address_in, id_in, validated, with_own_names
from tierone.knowledge.ingest.rows.tables import read_rows
from tierone.knowledge.ingest.rows.values import read_amounts, read_dates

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


class _Addressed(BaseModel):
    email: Email


def read_profiles(path: Path, own_names: Mapping[str, str], date_order: DateOrder | None) -> dict[str, Profile]:
    """By address. Each has set only the fields that the file gives."""
    rows = read_rows(path, with_own_names(COLUMNS, own_names), {"email", *own_names})
    ordered = [row for row in rows if "order_id" in row.values]
    since = read_dates(path, rows, "customer_since", date_order)
    dates, amounts = read_dates(path, ordered, "date", date_order), read_amounts(path, ordered, "amount")
    facts: dict[str, dict[str, object]] = {}
    orders: dict[str, dict[str, Order]] = defaultdict(dict)
    for row in rows:
        number, cells = row.number, {name: str(value) for name, value in row.values.items()}
        email = validated(_Addressed, {"email": address_in(cells.get("email", ""))}, path, number).email
        given: dict[str, object] = {name: cells[name] for name in ("name", "plan") if name in cells}
        given |= {name: id_in(cells[name]) for name in ("vip", "locked") if name in cells}
        given |= {"customer_since": since[number].date()} if number in since else {}
        facts.setdefault(email, {}).update(validated(Profile, given, path, number).model_dump(exclude_unset=True))
        if "order_id" in cells:
            day = dates[number].date() if number in dates else None
            read = {"id": id_in(cells["order_id"]), "date": day, "amount": amounts.get(number)}
            order = validated(Order, {"currency": _currency_in(cells.get("amount", ""))} | cells | read, path, number)
            orders[email][order.id] = _joined(orders[email].get(order.id), order, path, number)
            if len(orders[email]) > MAX_ORDERS:
                raise UnreadableFile(path, f"this customer has more than {MAX_ORDERS:,} orders", number)
        elif "amount" in cells:
            raise UnreadableFile(path, "it has an amount but no order id", number)
    if not facts:
        raise UnreadableFile(path, "it has no rows")
    return {
        email: Profile.model_validate(given | {"orders": list(orders[email].values())})
        for email, given in facts.items()
    }


def _currency_in(amount: str) -> str:
    found = re.search(r"[A-Z]{0,2}[$€£₹¥]|\b[A-Z]{3}\b", amount)
    return found[0] if found else ""


def _joined(earlier: Order | None, order: Order, path: Path, row: int) -> Order:
    """Shops export a row for each item, with the order's total on the first or on all."""
    if not earlier:
        return order
    if None not in (earlier.amount, order.amount) and earlier.amount != order.amount:
        raise UnreadableFile(path, f"order {order.id} has another amount in an earlier row: give its total", row)
    items = dict.fromkeys(filter(None, [*earlier.description.split(", "), *order.description.split(", ")]))
    given = {name: value for name, value in order if value not in (None, "")}
    return earlier.model_copy(update=given | {"description": clip(", ".join(items), 500)})
