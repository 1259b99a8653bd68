"""Chroma, which holds the vectors. Each is filed under a hash of its text, and no text is stored with it."""

import hashlib
import re
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import chromadb
import httpx
import numpy as np
from chromadb.api import ClientAPI
from chromadb.config import Settings as ChromaSettings
from chromadb.errors import ChromaError
from numpy.typing import NDArray

from tierone.domain.errors import Unavailable
from tierone.stores.knowledge import chroma_files
from tierone.stores.knowledge.sources import batches

Vectors = NDArray[np.float32]

_BATCH = 4_000
_TIMEOUT_SECONDS = 60
_SPARE_BYTES, _BYTES_A_VECTOR = 8 * 2**20, 8_000


def key_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Chroma:
    client: ClientAPI
    folder: Path | None
    """It has none on a server."""
    _writing: threading.Lock = field(default_factory=threading.Lock)

    def scrub(self) -> None:
        if self.folder:
            with self._writing, _reachable():
                chroma_files.scrub(self.folder)

    @contextmanager
    def writing(self, count: int) -> Iterator[None]:
        """After a write fails, embedded Chroma can keep its lock and freeze the process, so the room is tried first."""
        with self._writing, _reachable():
            if self.folder:
                with tempfile.TemporaryFile(dir=self.folder) as trial:
                    trial.write(bytes(_SPARE_BYTES + count * _BYTES_A_VECTOR))
            yield
        self.scrub()


@contextmanager
def connected(folder: Path, url: str | None) -> Iterator[Chroma]:
    settings, address = ChromaSettings(anonymized_telemetry=False), urlsplit(url or "")
    secure = address.scheme == "https"
    with ExitStack() as stack:
        with _reachable():
            if address.hostname:
                port = address.port or (443 if secure else 8000)
                database = address.path.strip("/") or "default_database"
                client = chromadb.HttpClient(address.hostname, port, ssl=secure, settings=settings, database=database)
                # Chroma's client offers no timeout, and never closes its connections.
                for api in (client._server, client._admin_client._server):  # type: ignore[attr-defined]
                    api._session.timeout = _TIMEOUT_SECONDS
                    stack.callback(api._session.close)
            else:
                client = chromadb.PersistentClient(folder, settings)
        stack.callback(client.close)  # type: ignore[attr-defined]
        chroma = Chroma(client, None if address.hostname else folder)
        chroma.scrub()
        stack.callback(chroma.scrub)
        yield chroma


class VectorIndex:
    """One collection. Vectors that are only ever fetched by key get the cheapest graph that Chroma allows."""

    def __init__(self, chroma: Chroma, name: str, *, searchable: bool) -> None:
        self._chroma = chroma
        graph = (
            {"max_neighbors": 16, "ef_construction": 100} if searchable else {"max_neighbors": 4, "ef_construction": 8}
        )
        with _reachable():
            self._collection = chroma.client.get_or_create_collection(
                name,
                configuration={"hnsw": {"space": "cosine", **graph}},  # type: ignore[arg-type]
                embedding_function=None,
            )

    def keys(self) -> set[str]:
        with _reachable():
            starts = range(0, self._collection.count(), _BATCH * 5)
            return {
                key for at in starts for key in self._collection.get(include=[], offset=at, limit=_BATCH * 5)["ids"]
            }

    def missing(self, keys: Sequence[str]) -> set[str]:
        wanted = list(set(keys))
        with _reachable():
            found = (self._collection.get(list(batch), include=[])["ids"] for batch in batches(wanted, _BATCH))
            return set(wanted).difference(*found)

    def get(self, keys: Sequence[str]) -> dict[str, Vectors]:
        found: dict[str, Vectors] = {}
        with _reachable():
            for batch in batches(list(set(keys)), _BATCH):
                result = self._collection.get(list(batch), include=["embeddings"])
                found.update(zip(result["ids"], np.asarray(result["embeddings"], np.float32), strict=True))
        return found

    def put(self, keys: Sequence[str], vectors: Vectors) -> None:
        for start in range(0, len(keys), _BATCH):
            with self._chroma.writing(min(len(keys), _BATCH)):
                self._collection.upsert(list(keys[start : start + _BATCH]), vectors[start : start + _BATCH])

    def remove(self, keys: Sequence[str]) -> None:
        for batch in batches(keys, _BATCH):
            with self._chroma.writing(len(batch)):
                self._collection.delete(list(batch))

    def clear_other_embedders(self) -> None:
        """Drops the collections whose names differ from this one's only in the embedder's fingerprint.

        On a server, another process may still be using one, so it loses only the keys that this one lacks.
        """
        own, client = self._collection.name, self._chroma.client
        alike = re.compile(rf"{re.escape(own.rpartition('-')[0])}-[0-9a-f]{{12}}")
        with _reachable():
            others = [one.name for one in client.list_collections() if one.name != own and alike.fullmatch(one.name)]
        for name in others:
            if self._chroma.folder:
                with self._chroma.writing(0):
                    client.delete_collection(name)
                    chroma_files.remove_dropped(self._chroma.folder)
            else:
                other = VectorIndex(self._chroma, name, searchable=False)
                other.remove(list(other.keys() - self.keys()))

    def copy_to(self, other: "VectorIndex") -> None:
        for batch in batches(sorted(self.keys()), _BATCH):
            found = self.get(batch)
            other.put(list(found), np.array(list(found.values())))

    def nearest(self, vector: Vectors, count: int) -> dict[str, float]:
        """Keys with their cosines."""
        with _reachable():
            result = self._collection.query(vector[None], n_results=count, include=["distances"])
        return {key: 1 - far for key, far in zip(result["ids"][0], (result["distances"] or [[]])[0], strict=True)}


@contextmanager
def _reachable() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if answer := _proxy_answer(error):
            cause = f"its address answered {answer.status_code} {answer.reason_phrase}"
        elif isinstance(error, ChromaError | httpx.HTTPError | OSError | ValueError):
            cause = str(error)
        else:
            raise
        raise Unavailable(f"Chroma cannot be used ({cause}).") from error


def _proxy_answer(error: BaseException | None) -> httpx.Response | None:
    """For an answer that is not Chroma's own, its client raises a bare `Exception` that holds the whole page."""
    while error and not isinstance(error, Unavailable):
        if type(error) is Exception and isinstance(error.__context__, httpx.HTTPStatusError):
            return error.__context__.response
        error = error.__context__
    return None
