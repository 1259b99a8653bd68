"""Write a small data folder in today's format, with what the API says of it: `python -m tests.release.write_folder`.

It also writes the same on PostgreSQL, and keeps a dump and a backup of that. Run it once for each format that is
released. The people in it are made up.
"""

import json
import tempfile
from datetime import timedelta
from functools import partial
from pathlib import Path

from fastapi.testclient import TestClient
from sqlalchemy import text

from tests.console.helpers import ANSWER, GIFT_CARDS, PASSWORD, UNKNOWN
from tests.help_desks.chatwoot import Chatwoot
from tests.helpers import ANN, KEY, Clock
from tests.mail.helpers import BOB, OUR_SERVER, SUPPORT, mail
from tests.release import archives
from tests.servers import Chroma, Postgres
from tests.sites.serving import Site, page
from tierone import Desk, Inquiry, Settings
from tierone.channels.registry import senders
from tierone.domain.learning.loading import PastTicket
from tierone.server.app import create_app

HERE = Path(__file__).parent
PARTY = "Can my nephew spend his birthday money in your shop?"
SYNC = "My notes are not syncing to my phone"
ORDER = {"id": "A-1001", "date": "2026-11-02", "amount": 49.5, "currency": "USD", "status": "shipped"}
SOURCES = {
    "gift-cards": {"type": "faq", "title": GIFT_CARDS, "text": "Yes, we sell gift cards of $25 and $50."},
    "sync": {"title": "Notes are not syncing", "text": "If notes are not syncing to your phone, restart the app."},
    "password": {"title": "Reset your password", "text": "Choose Forgot password.", "url": "https://example.com/p"},
}
GLOW, DEE = "The glow keeps my baby awake, what do I do?", "dee@example.com"
FILLER = "The dashboard lists each of your lamps with its room and its brightness. " * 9
TIMER = "Choose Timer in the app and set the minutes after which the lamp should go out by itself."
LAMPS = f"{FILLER}\n\n## Colours\n\nA warm glow suits a baby's room. {FILLER}\n\n## Timer\n\n{TIMER}"
SOURCES |= {
    "lamps": {"title": "Lamp guide", "text": LAMPS},
    "luna": {"title": "Guarantee for the Luna", "text": "The guarantee on the Luna lasts two years."},
    "sirius": {"title": "Guarantee for the Sirius", "text": "The guarantee on the Sirius lasts seven years."},
}
REFUND = {"examples": ["Please refund my order"], "arguments": {"order_id": "order.id", "email": "customer.email"}}
ACTIONS = {"refund_order": REFUND | {"done": "We have refunded order {order_id}."}}
LISTS = ["tickets", "reviews", "proposals", "gaps", "knowledge", "thresholds", "automation", "keys", "staff"]
LISTS += [
    "webhooks",
    "mail/held",
    "report",
    "actions",
    "autonomy",
    "sites",
    "voice",
    "tickets?status=in_help_desk",
    f"customers/{ANN}",
    f"customers/{BOB}",
    *(f"knowledge/{k}" for k in SOURCES),
]


class Ticking(Clock):
    """Runs up to the time at which the tests' clock starts. PostgreSQL gives rows of the same moment in any order."""

    def __init__(self):
        super().__init__()
        self.end = self.now
        self.advance(minutes=-1)

    def __call__(self):
        self.now = min(self.now + timedelta(milliseconds=1), self.end)
        return self.now


def opened(clock, **settings):
    usual = {"api_key": KEY, "mail_address": SUPPORT, "mail_auth_server": OUR_SERVER, "early_review_rate": 1}
    return Desk(Settings(**usual, **settings), clock=clock, senders=senders)


def client_of(desk):
    return TestClient(create_app(desk), headers={"Authorization": f"Bearer {KEY}"})


def send_to(client, path, method="POST", **body):
    return client.request(method, f"/v1/{path}", json=body).raise_for_status().json()


def fill_by_api(client):
    """What needs no other service. Gives the secrets that only the caller is told, and the issue left open."""
    send, ask = partial(send_to, client), partial(send_inquiry, client)
    for key, row in SOURCES.items():
        send(f"knowledge/{key}", "PUT", **row)
    send(f"customers/{ANN}", "PUT", name="Ann Example", plan="Plus", orders=[ORDER])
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
    return {"open_issue": ask(SYNC, message_id="first")["issue_id"], "key": send("keys", name="shop")["key"]}


def fill(desk, client, chatwoot):
    """Gives what a test needs to go on from there."""
    send, ask, known = partial(send_to, client), partial(send_inquiry, client), fill_by_api(client)
    send("voice", "PUT", agent_name="Robin")
    with Site() as site:
        site.pages = {"/": page("Help", " ", ["/postage"]), "/postage": page("Postage", "<p>Postage is free.</p>")}
        desk.ingest(site.url)
    past = {"text": "I forgot my password", "source_ids": ["password"], "created_at": desk.clock()}
    desk.past.load([PastTicket(id="1", email="old@example.com", **past)])
    send(f"tickets/{ask(GLOW, 'eve@example.com', channel='email')['ticket_id']}/resolve", section_ids=["lamps#timer"])
    send("customers/fay@example.com", "PUT", orders=[ORDER | {"id": "A-1002"}])
    action = ask("Please refund my order.", "fay@example.com")["action"]["id"]
    for words in (GIFT_CARDS, "I want to talk to a person."):
        chatwoot.customer_writes(chatwoot.start(None), words)
    settle(desk, chatwoot)
    offered = [one["source_id"] for one in ask("How long is the guarantee?", DEE)["suggestions"]]
    desk.learn()
    return known | {"action": action, "offered": offered, "threads": list(chatwoot.conversations.values())}


def settle(desk, chatwoot):
    chatwoot.flush()
    desk.deliveries.deliver_to("chatwoot")
    chatwoot.flush()


def send_inquiry(client, words, email=ANN, **fields):
    inquiry = {"email": email, "text": words, "verified": True} | fields
    return client.post("/support/invoke", json={"input": inquiry}).raise_for_status().json()["output"]


def write(folder, **storage):
    """Leaves `known.json` in the folder and, from PostgreSQL, a backup. Gives the format's version."""
    clock = Ticking()
    with (
        Chatwoot(clock) as chatwoot,
        opened(clock, actions=ACTIONS, **storage, **chatwoot.settings) as desk,
        client_of(desk) as client,
    ):
        chatwoot.client = client
        if desk.settings.is_shared:
            # The first start of the jobs makes their tables.
            with desk.working():
                pass
        known = fill(desk, client, chatwoot)
        clock.now = clock.end
        # Reading a customer adds to the audit trail, so that is read last here, and first by the test.
        known["answers"] = {path: client.get(f"/v1/{path}").raise_for_status().json() for path in [*LISTS, "audit"]}
        Path(folder, "known.json").write_text(json.dumps(known, indent=1))
        desk.turns.accept([Inquiry(email="cy@example.com", text=GIFT_CARDS, verified=True)])
        if desk.settings.is_shared:
            desk.upkeep.back_up(Path(folder, "backup.db"))
        with desk.engine.db.read() as session:
            return session.scalar(text("SELECT version_num FROM alembic_version"))


def main():
    with tempfile.TemporaryDirectory() as folder:
        version = write(folder, home=Path(folder, "home"))
        archives.pack(folder, HERE / f"format-{version}.tar.xz")
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres, Chroma() as chroma:
        write(folder, home=chroma.folder / "home", database_url=postgres.url, chroma_url=chroma.url)
        archives.dump(postgres.url, Path(folder, "dump.sql"))
        archives.pack(folder, HERE / f"postgres-{version}.tar.xz")


if __name__ == "__main__":
    main()
