"""When a service that has failed is worth trying again."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from tierone.domain.errors import ModelFailed

FAILURES_BEFORE_REST = 3
REST_SECONDS = 30.0


@dataclass
class Fault(Exception):
    cause: str
    retry_in: float | None = None
    """Nothing, where another try is useless."""
    pause: float = 0.0
    """How long no call at all should be made."""
    counts: bool = True
    """False where only this one request was at fault."""
    answered: bool = False
    """True where the service works, and only what the model wrote is of no use."""
    of_form: bool = False
    """True where the server may have refused only the way in which JSON was asked for."""


class Breaker:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._guard = clock, threading.Lock()
        self._failures, self._cause = 0, ""
        self._paused_until = self._resting_until = 0.0
        self.problem: str | None = None
        """Why the service is not being used, until a call succeeds."""

    def admit(self, patience: float) -> float:
        """How long to wait before calling. Raises if the call is not worth making."""
        with self._guard:
            now = self._clock()
            if now < self._resting_until or self._paused_until - now > patience:
                raise ModelFailed(self._cause)
            if self._failures >= FAILURES_BEFORE_REST:
                # One call finds out whether it is back, so that only one customer waits if it is not.
                self._resting_until = now + REST_SECONDS
            return max(self._paused_until - now, 0)

    def succeeded(self) -> None:
        """A call that was already under way does not end a pause."""
        with self._guard:
            self._failures, self._resting_until = 0, 0.0
            if self._clock() >= self._paused_until:
                self.problem = None

    def failed(self, fault: Fault) -> None:
        with self._guard:
            now = self._clock()
            self._failures += fault.counts
            if fault.pause:
                self._paused_until = max(self._paused_until, now + fault.pause)
            elif fault.counts and self._failures >= FAILURES_BEFORE_REST:
                self._resting_until = now + REST_SECONDS
            else:
                return
            self.problem = self._cause = fault.cause
