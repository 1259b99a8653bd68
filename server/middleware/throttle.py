"""Limits on how often something may be tried. Each server process counts for itself."""

import math
import threading
import time
from collections import OrderedDict

from fastapi import HTTPException, Request


class Throttle:
    """It counts by monotonic time, so a clock that steps back locks nobody out."""

    def __init__(self, most: int, cause: str, *, minutes: int = 1) -> None:
        self._most, self._cause, self._window = most, cause, 60 * minutes
        self._guard = threading.Lock()
        # Keys are in the order of their latest try, so those that have lapsed come first.
        self._tries: OrderedDict[str, list[float]] = OrderedDict()

    def count(self, key: str) -> None:
        with self._guard:
            now = time.monotonic()
            since = now - self._window
            while self._tries and next(iter(self._tries.values()))[-1] <= since:
                self._tries.popitem(last=False)
            recent = [at for at in self._tries.get(key, []) if at > since]
            if len(recent) < self._most:
                self._tries[key] = [*recent, now]
                self._tries.move_to_end(key)
                return
        seconds = math.ceil(recent[0] - since)
        wait = f"{math.ceil(seconds / 60)} minutes" if seconds > 90 else f"{seconds} second{'s' * (seconds > 1)}"
        raise HTTPException(429, f"{self._cause} Please try again in {wait}.", {"Retry-After": str(seconds)})

    def forget(self, key: str) -> None:
        with self._guard:
            self._tries.pop(key, None)


def network_address(request: Request) -> str:
    return request.client.host if request.client else ""
