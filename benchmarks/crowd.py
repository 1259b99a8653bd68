"""Fifty customers at once, with a stand-in for Groq that takes a second for each call."""

import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.cases import rows
from benchmarks.timing import ask, command, settle, timed
from tests.groq.stand_in import StandIn
from tests.servers import Tierone

CUSTOMERS = 50


def measure(folder: Path) -> dict:
    asked = [row["text"] for row in rows(folder / "questions.jsonl")]
    texts, others = asked[:CUSTOMERS], asked[CUSTOMERS : CUSTOMERS + 5]
    with tempfile.TemporaryDirectory() as home, StandIn(delay=1) as groq:
        command(home, "ingest", folder / "knowledge.jsonl")
        with (
            Tierone(home=home, **groq.settings) as server,
            server.client() as client,
            ThreadPoolExecutor(CUSTOMERS) as pool,
        ):
            ask(client, "first@example.com", asked[-1])
            settle(server)
            alone = [timed(partial(ask, client, f"a{n}@example.com", text)) for n, text in enumerate(others)]
            started, before = time.perf_counter(), len(groq.calls)
            replies = list(
                pool.map(lambda number: ask(client, f"c{number}@example.com", texts[number]), range(len(texts)))
            )
            seconds = time.perf_counter() - started
    return {
        "all_answered_s": round(seconds, 1),
        "one_alone_s": round(median(alone), 1),
        "model_calls": len(groq.calls) - before,
        "replies": Counter(reply["type"] for reply in replies),
    }
