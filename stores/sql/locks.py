"""One holder at a time for a name, such as a customer's id."""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from weakref import WeakValueDictionary


class Locks:
    """Within one process."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()

    @contextmanager
    def hold(self, name: str) -> Iterator[None]:
        with self._guard:
            lock = self._locks.setdefault(name, threading.Lock())
        with lock:
            yield

    def if_free(self, name: str) -> AbstractContextManager[bool]:
        """Says whether no other process holds it, and does not wait. Here there is no other."""
        return nullcontext(True)

    @contextmanager
    def poll(self, name: str) -> Iterator[None]:
        """Wait with no statement running, which PostgreSQL's concurrent index builds would wait for in turn."""
        while True:
            with self.if_free(name) as free:
                if free:
                    yield
                    return
            time.sleep(0.1)

    def close(self) -> None:
        pass
