"""Importing a long history while a server answers customers.

    python -m benchmarks.history FOLDER [TICKETS]

The folder holds knowledge.jsonl and questions.jsonl, from which a Zendesk export is made up. A third of its replies
quote the right article. The memory is the highest sum of the server's and the command's.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

import psutil

from benchmarks.cases import rows
from benchmarks.timing import ask, command, settle
from tests.files.exports import NOTE, zendesk
from tests.servers import BIN, Tierone


def write_export(file: Path, folder: Path, count: int) -> None:
    questions, random = [row for row in rows(folder / "questions.jsonl") if row["source_ids"]], Random(0)
    articles = {row["id"]: row["text"] for row in rows(folder / "knowledge.jsonl")}
    with file.open("w", encoding="utf-8") as export:
        for number in range(count):
            question = random.choice(questions)
            words = articles[question["source_ids"][0]].split()[:60]
            answer = " ".join(words if number % 3 == 0 else random.sample(words, len(words)))
            said = [("customer", f"{question['text']} ({number})"), ("note", NOTE), ("staff", answer)]
            export.write(zendesk({number: (f"c{number // 2}@example.com", said)}) + "\n")


def measure(folder: Path, count: int) -> dict:
    questions, waits, memory = rows(folder / "questions.jsonl"), [], [0, 0]
    with tempfile.TemporaryDirectory() as home:
        write_export(export := Path(home, "export.json"), folder, count)
        command(home, "ingest", folder / "knowledge.jsonl")
        with Tierone(home=home) as server, server.client() as client:
            ask(client, "first@example.com", questions[0]["text"])
            settle(server)
            started, settings = time.perf_counter(), os.environ | {"TIERONE_HOME": home}
            with subprocess.Popen(
                [BIN / "tierone", "import", export], env=settings, stdout=subprocess.PIPE
            ) as importing:
                both = [psutil.Process(one.pid) for one in (importing, server.process)]
                while importing.poll() is None:
                    memory, asked = max(memory, [one.memory_info().rss for one in both], key=sum), time.perf_counter()
                    ask(client, f"live{len(waits)}@example.com", questions[len(waits) % len(questions)]["text"])
                    waits.append(time.perf_counter() - asked)
                    time.sleep(1)
                said = importing.communicate()[0].decode().splitlines()
        return {
            "export_mb": round(export.stat().st_size / 1e6),
            "said": said,
            "seconds": round(time.perf_counter() - started),
            "most_mb": dict(zip(("command", "server"), (round(one / 1e6) for one in memory), strict=True)),
            "turns": len(waits),
            "median_turn_s": round(median(waits), 2),
            "slowest_turns_s": [round(wait, 2) for wait in sorted(waits)[-3:]],
        }


if __name__ == "__main__":
    print(json.dumps(measure(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 50_000), indent=2))
