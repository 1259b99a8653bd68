"""Ten times a usual desk, against the folder's own knowledge alone. The extra data and its vectors are generated."""

import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median
from unittest.mock import patch

import numpy as np

from benchmarks.cases import rows
from benchmarks.timing import command, megabytes, milliseconds, settle, turn_times
from tests.servers import Tierone
from tierone import Desk, Settings
from tierone.domain.conversation.issues import Issue
from tierone.domain.learning.sources import Source
from tierone.domain.records.customers import customer_id
from tierone.models.text.embedder import unit
from tierone.stores.knowledge import sources
from tierone.stores.sql.tables import Base, CustomerRow, DecisionRow, IssueRow, MessageRow

ARTICLES, CUSTOMERS, MESSAGES = 20_000, 100_000, 1_000_000
MESSAGES_AN_ISSUE = 5


def add_articles(desk: Desk, real: list[dict]) -> None:
    """Made of the real articles' lines, with vectors scattered around the real ones."""
    random, noise, index = Random(0), np.random.default_rng(0), desk.engine.library.index
    lines = [line for row in real for line in row["text"].splitlines() if line.strip()]
    near = np.array(list(index.chunks.get(list(index.chunks.keys())).values()))

    def article(number: int) -> Source:
        model = random.choice(real)
        text = "\n".join(random.choices(lines, k=len(model["text"].splitlines())))[: len(model["text"])]
        return Source(id=f"made-{number}", title=f"{random.choice(lines)[:50]} {number}", text=text)

    def generated(texts: list[str]) -> np.ndarray:
        around = near[noise.integers(len(near), size=len(texts))]
        return unit(around + 0.08 * noise.standard_normal(around.shape, np.float32))

    with patch.object(index.embedder, "embed_all", generated):
        for numbers in sources.batches(range(ARTICLES - len(real))):
            made = list(map(article, numbers))
            analyses = index.add(made)
            with desk.engine.db.write() as session:
                for source, analysis in zip(made, analyses, strict=True):
                    sources.save(session, source, analysis.model_dump())


def add_history(desk: Desk, texts: list[str]) -> None:
    """Resolved issues over the last year, each with one decision."""
    now, issues = datetime.now(UTC), MESSAGES // MESSAGES_AN_ISSUE
    owners = [customer_id(f"c{number}@example.com") for number in range(CUSTOMERS)]
    categories = list(desk.settings.all_categories)
    progress = Issue(category="faq", opened_at=now, last_at=now).model_dump(mode="json")

    def of_issue(number: int) -> tuple[str, str, str, datetime]:
        at = now - timedelta(days=365 * (1 - number / issues))
        return f"issue-{number:07}", owners[number % CUSTOMERS], categories[number % len(categories)], at

    def customers() -> Iterator[dict]:
        for number, key in enumerate(owners):
            yield dict(id=key, email=f"c{number}@example.com", verified=True, conversation_id=key, first_seen_at=now)

    def issue_rows() -> Iterator[dict]:
        for number in range(issues):
            key, owner, category, at = of_issue(number)
            ended = dict(status="resolved", resolved_by="quiet", opened_at=at, last_at=at, resolved_at=at, version=1)
            yield dict(
                ended,
                id=key,
                customer_id=owner,
                category=category,
                contact_count=1,
                question=texts[number % len(texts)],
                progress=progress,
            )

    def decisions() -> Iterator[dict]:
        for number in range(issues):
            key, _, category, at = of_issue(number)
            held = dict(decision="held", threshold_used=3, waived=[], channels=["chat"], outcome="resolved")
            yield dict(
                held,
                id=key,
                issue_id=key,
                category=category,
                contact_count=1 + number % 5 // 3,
                decided_at=at,
                day=at.toordinal(),
            )

    def messages() -> Iterator[dict]:
        for number in range(MESSAGES):
            key, owner, _, at = of_issue(number // MESSAGES_AN_ISSUE)
            said = dict(role=["customer", "agent"][number % 2], channel="chat", text=texts[number % len(texts)])
            yield dict(said, id=f"message-{number:07}", customer_id=owner, issue_id=key, sent_at=at)

    for table, made in [
        (CustomerRow, customers()),
        (IssueRow, issue_rows()),
        (DecisionRow, decisions()),
        (MessageRow, messages()),
    ]:
        _insert(desk, table, made)


def _insert(desk: Desk, table: type[Base], made: Iterable[dict]) -> None:
    while batch := list(islice(made, 50_000)):
        with desk.engine.db.write() as session:
            session.connection().execute(table.__table__.insert(), batch)


def serve_and_ask(home: Path, texts: list[str]) -> tuple[dict, float]:
    started = time.perf_counter()
    with Tierone(home=home) as server, server.client() as client:
        start = time.perf_counter() - started
        settle(server)
        seconds = turn_times(client, ((f"c{number * 499}@example.com", text) for number, text in enumerate(texts)))
        return milliseconds(seconds) | {"start_s": round(start, 1), "server_mb": megabytes(server)}, median(seconds)


def grow(home: Path, folder: Path, texts: list[str]) -> None:
    with Desk(Settings(home=home)) as desk:
        add_articles(desk, rows(folder / "knowledge.jsonl"))
        add_history(desk, texts)


def measure(folder: Path) -> dict:
    texts = [row["text"] for row in rows(folder / "questions.jsonl")[:200]]
    with tempfile.TemporaryDirectory() as scratch:
        command(small := Path(scratch, "small"), "ingest", folder / "knowledge.jsonl")
        grow(large := shutil.copytree(small, Path(scratch, "large")), folder, texts)
        (before, quick), (after, slow) = serve_and_ask(small, texts), serve_and_ask(large, texts)
        disk = sum(file.stat().st_size for file in large.rglob("*") if file.is_file()) // 2**20
    return {"small": before, "large": after | {"disk_mb": disk}, "ratio": round(slow / quick, 2)}
