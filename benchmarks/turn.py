"""A whole turn over HTTP, against Haystack's hybrid retrieval alone: BM25 and the same embedder, fused by rank."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.cases import rows
from benchmarks.timing import ask, command, megabytes, milliseconds, settle, timed
from tests.servers import Tierone
from tierone import Settings
from tierone.models.text.embedder import load_embedder

MOST_QUESTIONS = 500


def haystack_search(knowledge: list[dict]) -> Callable[[str], str]:
    """Gives the best source's id. Articles are cut into 200 words, Haystack's default; each example is a document."""
    os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"
    from haystack import Document, Pipeline
    from haystack.components.joiners import DocumentJoiner
    from haystack.components.preprocessors import DocumentSplitter
    from haystack.components.retrievers.in_memory import InMemoryBM25Retriever, InMemoryEmbeddingRetriever
    from haystack.document_stores.in_memory import InMemoryDocumentStore
    from haystack.document_stores.types import DuplicatePolicy

    settings = Settings()
    embedder, store = load_embedder(settings.embedder, settings.embedder_file), InMemoryDocumentStore()
    texts = [
        (row["id"], text) for row in knowledge for text in [f"{row['title']}\n{row['text']}", *row.get("questions", [])]
    ]
    pieces = DocumentSplitter().run([Document(content=text, meta={"source": key}) for key, text in texts])["documents"]
    vectors = embedder.embed_all([piece.content for piece in pieces]).tolist()
    embedded = [
        Document(content=one.content, meta=one.meta, embedding=v) for one, v in zip(pieces, vectors, strict=True)
    ]
    store.write_documents(embedded, DuplicatePolicy.SKIP)
    pipeline = Pipeline()
    pipeline.add_component("words", InMemoryBM25Retriever(store))
    pipeline.add_component("meaning", InMemoryEmbeddingRetriever(store))
    pipeline.add_component("fusion", DocumentJoiner(join_mode="reciprocal_rank_fusion"))
    pipeline.connect("words", "fusion")
    pipeline.connect("meaning", "fusion")

    def search(text: str) -> str:
        query = {"words": {"query": text}, "meaning": {"query_embedding": embedder.embed(text).tolist()}}
        return pipeline.run(query)["fusion"]["documents"][0].meta["source"]

    return search


def measure(folder: Path) -> dict:
    questions = rows(folder / "questions.jsonl")[:MOST_QUESTIONS]
    search, ours, theirs, found = haystack_search(rows(folder / "knowledge.jsonl")), [], [], []
    with tempfile.TemporaryDirectory() as home:
        ingest = timed(lambda: command(home, "ingest", folder / "knowledge.jsonl"))
        with Tierone(home=home) as server, server.client() as client:
            settle(server)
            # In turns, so that whatever else slows the machine slows both.
            for number, text in enumerate(question["text"] for question in questions):
                ours.append(timed(lambda number=number, text=text: ask(client, f"c{number}@example.com", text)))
                theirs.append(timed(lambda text=text: found.append(search(text))))
            memory = megabytes(server)
        help_seconds = median(timed(lambda: command(home, "--help")) for _ in range(5))
    right = sum(key in question["source_ids"] for key, question in zip(found, questions, strict=True))
    return {
        "turn": milliseconds(ours),
        "haystack": milliseconds(theirs) | {"hit@1": round(right / sum(bool(q["source_ids"]) for q in questions), 3)},
        "ratio": round(median(ours) / median(theirs), 2),
        "server_mb": memory,
        "ingest_s": round(ingest, 1),
        "help_s": round(help_seconds, 2),
    }
