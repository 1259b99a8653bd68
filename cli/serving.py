"""The commands that run until they are stopped."""

import logging
import signal
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from tierone.desk.desk import Desk
    from tierone.domain.settings.settings import Settings

host = click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
port = click.option("--port", default=8000, type=click.IntRange(0, 65535), show_default=True, help="The port.")


@click.command()
@host
@port
def serve(host: str, port: int) -> None:
    """Run the API, the pages and the background work."""
    from tierone.cli.settings import read_settings

    def welcome(desk: "Desk", url: str) -> None:
        key = {} if desk.settings.api_key else {"api_key_in": desk.engine.storage.folder.path / "api_key"}
        logging.getLogger("tierone").info("serving", extra={"url": url, **key})

    serve_desk(read_settings(), host, port, welcome, logging.INFO)


@click.command()
def worker() -> None:
    """Run the background work alone, beside any number of servers on PostgreSQL."""
    from tierone.channels.registry import jobs
    from tierone.cli.reach import own_desk
    from tierone.cli.settings import read_settings
    from tierone.server.middleware.logs import log_as_json

    if not (settings := read_settings()).is_shared:
        raise click.ClickException(
            "A worker needs TIERONE_DATABASE_URL and TIERONE_CHROMA_URL. Without them, `tierone serve` does this work."
        )
    log_as_json()
    _exit_on_signals()
    with own_desk(settings) as desk, desk.working(jobs(desk)):
        logging.getLogger("tierone").info("working")
        threading.Event().wait()


def serve_desk(
    settings: "Settings", host: str, port: int, welcome: Callable[["Desk", str], None], log_level: int
) -> None:
    """`welcome` is given the desk and its address before the first request."""
    from tierone.channels.registry import jobs
    from tierone.cli.reach import own_desk
    from tierone.server.app import create_app
    from tierone.server.middleware.logs import log_as_json
    from tierone.server.run import address_of, announced, listen, server_for

    log_as_json(log_level)
    _exit_on_signals()
    with own_desk(settings) as desk, listen(host, port) as listener:
        app = create_app(desk)
        welcome(desk, address_of(listener))
        with desk.working(jobs(desk)), announced(app, listener):
            server_for(app).run([listener])


def _exit_on_signals() -> None:
    """By unwinding, so that jobs end and storage is closed. The server raises the signal again once it has drained."""
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: sys.exit(0))


COMMANDS = [serve, worker]
