"""Write a small data folder in today's format, with what the API says of it: `python -m tests.release.write_folder`.

Run it once for each format that is released. The people in it are made up.
"""

import json
import tarfile
import tempfile
from pathlib import Path

from fastapi.testclient import TestClient
from sqlalchemy import text

from tests.console.helpers import ANSWER, GIFT_CARDS, PASSWORD, UNKNOWN
from tests.helpers import ANN, KEY, Clock
from tests.mail.helpers import BOB, OUR_SERVER, SUPPORT, mail
from tierone import Desk, Inquiry, Settings
from tierone.channels.registry import senders
from tierone.server.app import create_app

HERE = Path(__file__).parent
PARTY = "Can my nephew spend his birthday money in your shop?"
SYNC = "My notes are not syncing to my phone"
SOURCES = {
    "gift-cards": {"type": "faq", "title": GIFT_CARDS, "text": "Yes, we sell gift cards of $25 and $50."},
    "sync": {"title": "Notes are not syncing", "text": "If notes are not syncing to your phone, restart the app."},
    "password": {"title": "Reset your password", "text": "Choose Forgot password.", "url": "https://example.com/p"},
}
LISTS = ["tickets", "reviews", "proposals", "gaps", "knowledge", "thresholds", "automation", "keys", "staff"]
LISTS += [
    "webhooks",
    "mail/held",
    "report",
    f"customers/{ANN}",
    f"customers/{BOB}",
    *(f"knowledge/{k}" for k in SOURCES),
]


def opened(home, clock):
    settings = Settings(home=home, api_key=KEY, mail_address=SUPPORT, mail_auth_server=OUR_SERVER, early_review_rate=1)
    return Desk(settings, clock=clock, senders=senders)


def client_of(desk):
    return TestClient(create_app(desk), headers={"Authorization": f"Bearer {KEY}"})


def fill(desk, client):
    """Gives the secrets that only the caller is told."""

    def send(path, method="POST", **body):
        return client.request(method, f"/v1/{path}", json=body).raise_for_status().json()

    def ask(words, email=ANN, **fields):
        return send_inquiry(client, words, email, **fields)

    for key, row in SOURCES.items():
        send(f"knowledge/{key}", "PUT", **row)
    order = {"id": "A-1001", "date": "2026-11-02", "amount": 49.5, "currency": "USD", "status": "shipped"}
    send(f"customers/{ANN}", "PUT", name="Ann Example", plan="Plus", orders=[order])
    send("staff", name="Alex", password=PASSWORD, role="admin")
    send("webhooks", url="https://hooks.example.com/tierone")
    send("thresholds/billing", "PUT", threshold=2)
    send("automation", "PATCH", max_wrong_rate=0.1)
    gift = ask(GIFT_CARDS)
    send(f"reviews/{gift['review_id']}", correct=True)
    send(f"issues/{gift['issue_id']}/feedback", satisfaction="satisfied", comment="Quick")
    for words, resolution in [
        (PARTY, {"source_ids": ["gift-cards"]}),
        (UNKNOWN, {"response": ANSWER, "source_ids": []}),
    ]:
        ticket = send(f"issues/{ask(words, BOB)['issue_id']}/take-over")
        send(f"tickets/{ticket['id']}/resolve", category="faq", **resolution)
    for raw in [mail("A person, please.", BOB, "Help", attach={"a.txt": b"kept"}), mail(Auto_Submitted="auto-replied")]:
        client.post("/v1/mail", content=raw, headers={"Content-Type": "message/rfc822"}).raise_for_status()
    ticket = ask("I want to talk to a person about my invoice", verified=False)["ticket_id"]
    send(f"tickets/{ticket}/notes", text="Ask for the invoice's number.")
    send(f"tickets/{ticket}/reply", response="Which invoice is it?")
    open_issue = ask(SYNC, message_id="first")["issue_id"]
    desk.learn()
    return {"key": send("keys", name="shop")["key"], "open_issue": open_issue}


def send_inquiry(client, words, email=ANN, **fields):
    inquiry = {"email": email, "text": words, "verified": True} | fields
    return client.post("/support/invoke", json={"input": inquiry}).raise_for_status().json()["output"]


def main():
    with tempfile.TemporaryDirectory() as scratch:
        with opened(Path(scratch, "home"), Clock()) as desk, client_of(desk) as client:
            known = fill(desk, client)
            # Reading a customer adds to the audit trail, so that is read last here, and first by the test.
            known["answers"] = {path: client.get(f"/v1/{path}").raise_for_status().json() for path in [*LISTS, "audit"]}
            desk.turns.accept([Inquiry(email="cy@example.com", text=GIFT_CARDS, verified=True)])
            with desk.engine.db.read() as session:
                version = session.scalar(text("SELECT version_num FROM alembic_version"))
        Path(scratch, "known.json").write_text(json.dumps(known, indent=1))
        with tarfile.open(HERE / f"format-{version}.tar.xz", "x:xz") as archive:
            archive.add(scratch, ".")


if __name__ == "__main__":
    main()
