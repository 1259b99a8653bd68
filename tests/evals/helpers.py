import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

from click.testing import CliRunner

from tierone.cli.main import main

START = datetime(2025, 3, 3, 9, tzinfo=UTC)

# Saved replies whose titles give nothing away, so that only staff can teach which one answers what.
TOPICS = {
    "kb-1": "Do you offer engraving on the {}?",
    "kb-2": "Is the {} waterproof enough for use in the rain?",
    "kb-3": "Which colours does the {} come in?",
}
THINGS = ["tablet", "pen", "cover", "case", "folio", "stylus", "sleeve", "keyboard", "stand", "charger"]


def tierone(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def figures(*arguments):
    return json.loads(tierone(*arguments, "--json").stdout)


def jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def opaque_knowledge(folder):
    rows = [{"id": key, "type": "faq", "title": f"Macro {key}", "text": f"See leaflet {key}."} for key in TOPICS]
    return jsonl(folder / "knowledge.jsonl", rows)


def questions():
    return [{"text": text.format(thing), "source_ids": [key]} for thing in THINGS for key, text in TOPICS.items()]


def as_tickets(rows):
    """A day apart, each from another customer."""
    return [
        {
            "id": number,
            "email": f"customer{number}@example.com",
            "response": "Thanks for asking. The leaflet in the box explains it.",
            "created_at": (START + timedelta(days=number)).isoformat(),
        }
        | row
        for number, row in enumerate(rows)
    ]


def records(home):
    """Every row, but for the counters and cached figures that opening a desk may touch."""
    with closing(sqlite3.connect(home / "tierone.sqlite3")) as db:
        return [
            line for line in db.iterdump() if not line.startswith(('INSERT INTO "revisions"', 'INSERT INTO "shared'))
        ]
