"""Background work. A job is an idempotent function, run again and again."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from tierone.domain.errors import TieroneError

# A job rests this many times as long as it worked, up to a limit, so that it cannot crowd out turns.
_REST, _LONGEST_REST = 10, 300
_GRACE_SECONDS = 10

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    name: str
    seconds: int
    """Between runs."""
    work: Callable[[], object]
    heavy: bool = False
    """Whether it computes, and does not just wait."""
    local: bool = False
    """Whether it looks after this process's own memory, and so runs in every process."""

    def run(self) -> None:
        try:
            self.work()
        except TieroneError as error:
            log.warning("job failed", extra={"job": self.name, "cause": str(error)})
        except Exception:
            log.exception("job failed", extra={"job": self.name})


@contextmanager
def in_threads(jobs: Sequence[Job]) -> Iterator[None]:
    """Each in a thread of its own, so that a slow mail server delays nothing else."""
    stop = threading.Event()

    def repeat(job: Job) -> None:
        pause = 0.0
        while not stop.wait(pause):
            started = time.monotonic()
            job.run()
            pause = max(job.seconds, min((time.monotonic() - started) * _REST * job.heavy, _LONGEST_REST))

    threads = [threading.Thread(target=repeat, args=[job], name=job.name, daemon=True) for job in jobs]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        deadline = time.monotonic() + _GRACE_SECONDS
        for thread in threads:
            thread.join(max(deadline - time.monotonic(), 0))
