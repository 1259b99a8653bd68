"""Whether turns slow down or memory grows: over one customer's 1,000 turns, and over 10,000 turns in all."""

import sqlite3
import tempfile
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from benchmarks.cases import rows
from benchmarks.timing import command, megabytes, turn_times
from tests.servers import Tierone

TURNS, ONE_CUSTOMER = 10_000, 1_000


def measure(folder: Path) -> dict:
    questions = [row["text"] for row in rows(folder / "questions.jsonl")]
    # No two are the same, or caches would hide the work.
    texts = (f"{text} (case {number})" for number, text in enumerate(cycle(questions)))
    with tempfile.TemporaryDirectory() as home:
        command(home, "ingest", folder / "knowledge.jsonl")
        with Tierone(home=home) as server, server.client() as client:
            own = turn_times(client, (("regular@example.com", text) for text in islice(texts, ONE_CUSTOMER)))
            with closing(sqlite3.connect(Path(home, "checkpoints.sqlite3"))) as db:
                [(size,)] = db.execute("SELECT sum(length(checkpoint) + length(metadata)) FROM checkpoints")
            tenth = []
            for number in range(20):
                tenth += turn_times(client, ((f"new{number}@example.com", text) for text in islice(texts, 11)))[8:]
            memory = [megabytes(server)]
            for start in range(ONE_CUSTOMER, TURNS, 1_000):
                turn_times(client, ((f"c{start + n}@example.com", text) for n, text in enumerate(islice(texts, 1_000))))
                memory.append(megabytes(server))
    early, late = median(tenth) * 1000, median(own[-60:]) * 1000
    return {
        "turn_10_ms": round(early, 1),
        "turn_1000_ms": round(late, 1),
        "ratio": round(late / early, 2),
        "checkpoint_kb": round(size / 1000),
        "mb_by_thousand_turns": memory,
    }
