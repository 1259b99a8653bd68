"""Checking an installation."""

import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from tierone.domain.records.checks import Check


@click.command()
def doctor() -> None:
    """Check the settings, storage, embedder, model and mailbox, and say how to mend each."""
    failed = False
    for check in _checks():
        mark = click.style("ok  ", fg="green") if check.ok else click.style("FAIL", fg="red")
        click.echo(f"{mark}  {check.name:<10} {check.detail}")
        failed |= not check.ok
    sys.exit(failed)


def _checks() -> Iterator["Check"]:
    from tierone.channels.registry import checks
    from tierone.cli.reach import call
    from tierone.cli.settings import read_settings
    from tierone.desk.admin.doctor import check_embedder, check_services, check_spelling
    from tierone.desk.admin.upkeep import Upkeep
    from tierone.domain.records.checks import checked

    yield (readable := checked("settings", lambda: f"The data folder is {read_settings().home.absolute()}."))
    yield from check_spelling(os.environ)
    if readable.ok:
        settings = read_settings()
        yield (embedder := check_embedder(settings))
        if embedder.ok:
            remedy = "Check TIERONE_HOME, TIERONE_DATABASE_URL and TIERONE_CHROMA_URL."
            yield checked("storage", lambda: call(Upkeep.describe), remedy)
        yield from check_services(settings)
        yield from checks(settings)


COMMANDS = [doctor]
