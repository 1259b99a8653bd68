"""A whole turn over HTTP, against Haystack's hybrid retrieval alone: BM25 and the same embedder, fused by rank.

A turn with no reranker is set against that, and a default turn against that followed by the same cross-encoder.
"""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median
from uuid import uuid4

import numpy as np

from benchmarks.cases import rows
from benchmarks.timing import ask, command, megabytes, milliseconds, settle, timed
from tests.servers import Tierone
from tierone import Settings
from tierone.models.text.embedder import load_embedder
from tierone.models.text.reranker import load_reranker

MOST_QUESTIONS = 500


def haystack_search(knowledge: list[dict]) -> Callable[[str], list]:
    """Gives the documents, the best first. Articles are cut into Haystack's 200 words; each example is a document."""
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

    def search(text: str) -> list:
        query = {"words": {"query": text}, "meaning": {"query_embedding": embedder.embed(text).tolist()}}
        return pipeline.run(query)["fusion"]["documents"]

    return search


def with_cross_encoder(search: Callable[[str], list]) -> Callable[[str], list]:
    """Reads every document found, as Haystack's ranker does, though on Tierone's quantised model and not PyTorch."""
    reranker = load_reranker(Settings().reranker)

    def ranked(text: str) -> list:
        found = search(text)
        scores = reranker.scores(text, [one.content for one in found])
        return [found[place] for place in np.argsort(scores)[::-1]]

    return ranked


def compare(home: str, search: Callable[[str], list], questions: list[dict], **settings: str) -> dict:
    ours, theirs, found = [], [], []
    with Tierone(home=home, **settings) as server, server.client() as client:
        settle(server)
        # In turns, so that whatever else slows the machine slows both.
        for text in (question["text"] for question in questions):
            ours.append(timed(lambda text=text: ask(client, f"{uuid4().hex}@example.com", text)))
            theirs.append(timed(lambda text=text: found.append(search(text)[0].meta["source"])))
        memory = megabytes(server)
    right = sum(key in question["source_ids"] for key, question in zip(found, questions, strict=True))
    return {
        "turn": milliseconds(ours),
        "haystack": milliseconds(theirs) | {"hit@1": round(right / sum(bool(q["source_ids"]) for q in questions), 3)},
        "ratio": round(median(ours) / median(theirs), 2),
        "server_mb": memory,
    }


def measure(folder: Path) -> dict:
    questions = rows(folder / "questions.jsonl")[:MOST_QUESTIONS]
    search = haystack_search(rows(folder / "knowledge.jsonl"))
    with tempfile.TemporaryDirectory() as home:
        ingest = timed(lambda: command(home, "ingest", folder / "knowledge.jsonl"))
        plain = compare(home, search, questions, reranker="none")
        # Haystack embeds each question again, as the new server does.
        load_embedder(Settings().embedder, Settings().embedder_file).start.cache_clear()
        return {
            "no_reranker": plain,
            "default": compare(home, with_cross_encoder(search), questions),
            "ingest_s": round(ingest, 1),
            "help_s": round(median(timed(lambda: command(home, "--help")) for _ in range(5)), 2),
        }
