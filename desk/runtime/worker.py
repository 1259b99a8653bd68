"""Jobs on PostgreSQL: Procrastinate schedules each, and gives it to any one of the processes."""

import asyncio
import threading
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


@contextmanager
def on_procrastinate(jobs: Sequence[Job], url: str, locks: Locks) -> Iterator[None]:
    with locks.poll("setup"), psycopg.connect(conninfo(url)) as connection:
        if connection.execute("SELECT to_regclass('procrastinate_jobs')").fetchone() == (None,):
            connection.execute(SchemaManager.get_schema().encode())
    stop = threading.Event()
    thread = threading.Thread(target=lambda: asyncio.run(_keep_working(jobs, url, locks, stop)), daemon=True)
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
        await asyncio.wait([worker, stopped], return_when=asyncio.FIRST_COMPLETED)
        worker.cancel()
        with suppress(asyncio.CancelledError, Exception):
            await worker
        if not stopped.done():
            log.warning("worker restarting")
            await asyncio.wait([stopped], timeout=_RESTART_SECONDS)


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
