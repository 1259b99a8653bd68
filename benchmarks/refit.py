"""A refit on 50,000 learned examples, made of the folder's questions with a few words changed."""

import resource
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from random import Random

from benchmarks.cases import rows
from benchmarks.timing import timed
from tierone import Desk, Inquiry, Settings
from tierone.stores.sql import shared
from tierone.stores.sql.tables import ExampleRow

EXAMPLES = 50_000


def measure(folder: Path) -> dict:
    random, questions = Random(0), [row for row in rows(folder / "questions.jsonl") if row["source_ids"]]
    words = [word for row in questions for word in row["text"].split()]
    with tempfile.TemporaryDirectory() as home, Desk(Settings(home=home)) as desk:
        desk.ingest(folder / "knowledge.jsonl")
        issue_id = desk.ask(Inquiry(email="c@example.com", text=questions[0]["text"], verified=True)).issue_id
        common = {"issue_id": issue_id, "kind": "source", "created_at": datetime.now(UTC)}

        def teach(count: int) -> float:
            made = [
                common | {"label": row["source_ids"][0], "text": " ".join([row["text"], *random.choices(words, k=3)])}
                for row in random.choices(questions, k=count)
            ]
            with desk.engine.db.write() as session:
                session.connection().execute(ExampleRow.__table__.insert(), made)
                shared.changed(session, "lessons")
            return round(timed(desk.learn), 1)

        cold, warm = teach(EXAMPLES - 100), teach(100)
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return {"all_new_s": cold, "a_hundred_new_s": warm, "peak_mb": memory}
