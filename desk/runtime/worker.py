"""Jobs on PostgreSQL: Procrastinate schedules each, and gives it to any one of the processes."""

import asyncio
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import psycopg
from procrastinate import App, PsycopgConnector
from procrastinate.jobs import Status
from procrastinate.schema import SchemaManager

from tierone.desk.runtime.jobs import Job, log
from tierone.stores.sql.locks import Locks
from tierone.stores.sql.postgres import conninfo

_RESTART_SECONDS, _GRACE_SECONDS = 2, 10
_CLOCK_STEP_SECONDS = 5


@contextmanager
def on_procrastinate(jobs: Sequence[Job], url: str, locks: Locks) -> Iterator[None]:
    with locks.poll("setup"), psycopg.connect(conninfo(url)) as connection:
        if connection.execute("SELECT to_regclass('procrastinate_jobs')").fetchone() == (None,):
            connection.execute(SchemaManager.get_schema().encode())
    stop = threading.Event()

    def run() -> None:
        # psycopg refuses the loop that Windows has by default.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(_keep_working(jobs, url, locks, stop))

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(_GRACE_SECONDS)


async def _keep_working(jobs: Sequence[Job], url: str, locks: Locks, stop: threading.Event) -> None:
    """A worker ends when it loses the database, so it is started again until the process stops."""
    stopped = asyncio.create_task(asyncio.to_thread(stop.wait))
    while not stopped.done():
        worker = asyncio.create_task(_work(_app(jobs, url, locks), len(jobs) + 1))
        # After the clock has stepped back, a worker would schedule nothing until it had caught up again.
        stepped = asyncio.create_task(_clock_steps_back())
        await asyncio.wait([worker, stopped, stepped], return_when=asyncio.FIRST_COMPLETED)
        stepped.cancel()
        worker.cancel()
        with suppress(asyncio.CancelledError, Exception):
            await worker
        if not stopped.done():
            log.warning("worker restarting")
            await asyncio.wait([stopped], timeout=_RESTART_SECONDS)


async def _clock_steps_back() -> None:
    latest = time.time()
    while (now := time.time()) > latest - _CLOCK_STEP_SECONDS:
        latest = max(latest, now)
        await asyncio.sleep(1)


async def _work(app: App, concurrency: int) -> None:
    async with app.open_async():
        await app.run_worker_async(concurrency=concurrency, install_signal_handlers=False, delete_jobs="always")


def _app(jobs: Sequence[Job], url: str, locks: Locks) -> App:
    app = App(connector=PsycopgConnector(conninfo=conninfo(url), min_size=1, max_size=3))

    def schedule(job: Job) -> None:
        # The advisory lock dies with its process. Procrastinate's own would block the job after a kill.
        @app.periodic(cron=_cron(job.seconds))
        @app.task(name=job.name, queueing_lock=job.name)
        def run(timestamp: int) -> None:
            with locks.if_free(f"job:{job.name}") as free:
                if free:
                    job.run()

    @app.periodic(cron=_cron(60))
    @app.task(name="drop-stalled", queueing_lock="drop-stalled")
    async def drop_stalled(timestamp: int) -> None:
        """Those of a process that was killed. The next run of each does their work."""
        for stalled in await app.job_manager.get_stalled_jobs():
            await app.job_manager.finish_job(stalled, Status.FAILED, delete_job=True)

    for job in jobs:
        schedule(job)
    return app


def _cron(seconds: int) -> str:
    return f"* * * * * */{seconds}" if seconds < 60 else f"*/{min(seconds // 60, 59)} * * * *"
