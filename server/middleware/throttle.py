"""Limits on how often something may be tried. Each server process counts for itself."""

import math
import time

from fastapi import HTTPException, Request
from limits import RateLimitItem
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter


class Throttle:
    def __init__(self, rate: RateLimitItem, cause: str) -> None:
        self._rate, self._cause, self._counts = rate, cause, MovingWindowRateLimiter(MemoryStorage())

    def count(self, key: str) -> None:
        if not self._counts.hit(self._rate, key):
            seconds = max(math.ceil(self._counts.get_window_stats(self._rate, key).reset_time - time.time()), 1)
            wait = f"{math.ceil(seconds / 60)} minutes" if seconds > 90 else f"{seconds} second{'s' * (seconds > 1)}"
            raise HTTPException(429, f"{self._cause} Please try again in {wait}.", {"Retry-After": str(seconds)})

    def forget(self, key: str) -> None:
        self._counts.clear(self._rate, key)


def network_address(request: Request) -> str:
    return request.client.host if request.client else ""
