"""How well requests for actions are recognised, from one example of each.

    python -m benchmarks.requests [FILE.tsv]

The file has the columns `action` and `text`, with `none` where nothing may be proposed. The default one was written and
labelled by a model that had not seen the recogniser's examples. Each message goes through a whole turn, from a verified
customer whose record has the order that it names.
"""

import csv
import json
import sys
import tempfile
from pathlib import Path

from tierone import Desk, Inquiry, Settings
from tierone.desk.demo.sample_company import load_sample
from tierone.domain.conversation.entities import find_entities
from tierone.domain.records.customers import Order, Profile

BY_ORDER = {"arguments": {"order_id": "order.id"}, "done": "Done."}
ACTIONS = {
    "refund_order": {"examples": ["Please refund my order"], **BY_ORDER},
    "cancel_order": {"examples": ["Please cancel my order"], **BY_ORDER},
    "resend_invoice": {"examples": ["Please send my invoice again"], **BY_ORDER},
    "cancel_subscription": {
        "examples": ["Cancel my subscription"],
        "arguments": {"email": "customer.email"},
        "done": ".",
    },
}


def measure(file: Path) -> dict:
    rows = list(csv.DictReader(file.read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))
    with tempfile.TemporaryDirectory() as home, Desk(Settings(home=Path(home), actions=ACTIONS)) as desk:
        load_sample(desk)
        for number, row in enumerate(rows):
            named = [one.value for one in find_entities(row["text"]) if one.type == "order_id"]
            desk.customers.put(email := f"c{number}@example.com", Profile(orders=[Order(id=[*named, "A-1"][0])]))
            action = desk.ask(Inquiry(email=email, text=row["text"], verified=True)).action
            row["got"] = action.name if action else "none"
    asked, others = ([row for row in rows if (row["action"] == "none") is rest] for rest in (False, True))
    return {
        "requests": len(asked),
        "right_proposal": sum(row["got"] == row["action"] for row in asked) / len(asked),
        "others": len(others),
        "any_proposal": sum(row["got"] != "none" for row in others) / len(others),
        "misses": [row for row in rows if row["got"] != row["action"]],
    }


if __name__ == "__main__":
    given = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("action-requests.tsv")
    print(json.dumps(measure(given), indent=2, ensure_ascii=False))
