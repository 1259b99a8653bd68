"""Mail: a backlog through Dovecot and aiosmtpd or, given a folder of public sets, robots and quoted history.

The folder holds `automatic/*.eml`, and `replies/` with an `expected.jsonl` of `file`, `format` and `expected`.
"""

import argparse
import csv
import json
import logging
import re
import tempfile
import time
from collections import Counter
from datetime import timedelta
from pathlib import Path

from tests.helpers import eventually
from tests.mail.helpers import mail, sending_through
from tests.mail.servers import Authority, Dovecot, Smtp
from tierone import Desk, Settings
from tierone.channels import registry
from tierone.channels.mail import inbox
from tierone.channels.mail.imap import mailbox_name
from tierone.channels.mail.received import Mail
from tierone.desk.demo.sample_company import load_sample
from tierone.stores.mail.mailboxes import Mailboxes

_MESSAGES = Path(__file__).with_name("data") / "messages.tsv"
_HISTORY = (
    "On Mon, 7 Dec 2026 at 10:00, Support <support@quillfeather.example> wrote:\n" + "> An earlier answer.\n" * 20
)
_TYPES = {"text": "text/plain", "html": "text/html"}
_LONGEST_WAIT = 1_800


def measure(folder: Path | None = None, mails: int = 1_000) -> dict:
    with tempfile.TemporaryDirectory() as scratch:
        if not folder:
            return _backlog(Path(scratch), mails)
        with Desk(_local(Path(scratch))) as desk:
            return {"automatic": _automatic(desk, folder / "automatic"), "replies": _replies(desk, folder / "replies")}


def _local(home: Path, **connection: object) -> Settings:
    """With no tie to any system that the environment names."""
    return Settings(**Settings().for_scratch(home).model_dump() | connection).without_remote_model()


def _backlog(scratch: Path, count: int) -> dict:
    """From the start of the jobs until every mail is handled and every reply is with the SMTP server."""
    with _MESSAGES.open(encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]
    backlog = [mail(f"{texts[n % len(texts)]}\n\n{_HISTORY}", f"writer{n // 2}@example.com") for n in range(count)]
    # aiosmtpd warns about one of its own fields at each sign-in.
    logging.getLogger("mail.log").setLevel(logging.ERROR)
    authority = Authority(scratch)
    with Dovecot(authority) as dovecot, Smtp(authority) as smtp:
        connection = sending_through(smtp, authority) | {"imap_url": f"imaps://127.0.0.1:{dovecot.port}"}
        own = _local(scratch / "home", **connection)
        with Desk(own, senders=registry.senders) as desk:
            load_sample(desk)
            registry.jobs(desk)[0].work()
            dovecot.deliver(own.mail_address, *backlog)
            started = time.monotonic()
            with desk.working(registry.jobs(desk)):
                eventually(lambda: Mailboxes(desk.engine.db).cursor(mailbox_name(own)).uid == count, _LONGEST_WAIT)
                desk.turns.finish_abandoned(timedelta())
                eventually(lambda: not desk.deliveries.backlog(), _LONGEST_WAIT)
                seconds = time.monotonic() - started
            held = len(Mail(desk).held(limit=count).items)
    return {"mails": count, "seconds": round(seconds, 1), "replies_sent": len(smtp.mails), "held": held}


def _automatic(desk: Desk, folder: Path) -> dict:
    files = sorted(folder.glob("*.eml"))
    answered = [file.name for file in files if inbox.receive(desk, file.read_bytes()).type != "ignored"]
    kinds = Counter(one.held for one in Mail(desk).held(limit=len(files)).items)
    return {"mails": len(files), "ignored": len(files) - len(answered), "held_as": kinds, "answered": answered}


def _replies(desk: Desk, folder: Path) -> dict:
    """The sets disagree on signatures and inline quotes, so neither counts as the writer's new words."""
    rows = [json.loads(line) for line in (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines()]
    found: dict[str, list[str]] = {"taken_for_a_robot": [], "lost_words": [], "kept_other_words": []}
    for number, row in enumerate(rows):
        raw = (folder / row["file"]).read_bytes()
        if kind := _TYPES.get(row["format"]):
            head = f"From: writer{number}@example.com\nSubject: Re: Help\nContent-Type: {kind}; charset=utf-8\n\n"
            raw = head.encode() + raw
        reply = inbox.receive(desk, raw)
        own = re.sub(r"(?m)^>.*|^Sent from my \S+$|^-- ?$[\s\S]*", "", row["expected"])
        faults = {
            "taken_for_a_robot": reply.type == "ignored",
            "lost_words": _words(own) - _words(reply.text),
            "kept_other_words": _words(reply.text) - _words(row["expected"]),
        }
        for name in filter(faults.get, faults):
            found[name].append(row["file"])
    return {"mails": len(rows), "history_removed": len(rows) - len(found["kept_other_words"]), **found}


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--mails", type=int, default=1_000, help="The size of the backlog.")
    print(json.dumps(measure(**vars(parser.parse_args())), indent=2))


if __name__ == "__main__":
    main()
