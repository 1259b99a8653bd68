"""Loading knowledge and past tickets, and learning from them."""

from base64 import b64decode
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from tierone.cli import options

if TYPE_CHECKING:
    from tierone.domain.learning.loading import DateOrder


@click.command()
@click.argument("paths", nargs=-1, required=True, type=options.KNOWLEDGE, metavar="PATH_OR_URL...")
@click.option("--base-url", help="Where these pages are published, for links in answers.")
def ingest(paths: tuple[Path | str, ...], base_url: str | None) -> None:
    """Load knowledge from files, folders and help sites, or bring it up to date with them."""
    from tierone.cli.reach import call
    from tierone.desk.desk import Desk

    done = call(Desk.ingest, *paths, base_url=base_url)
    for line in [*(f"Warning: {one}" for one in done.warnings), *(f"Error: {one}" for one in done.errors)]:
        click.echo(line, err=True)
    click.echo(f"{done.added} added, {done.updated} updated, {done.unchanged} unchanged, {done.removed} removed.")
    if done.errors:
        raise click.ClickException(
            f"{len(done.errors)} of the files could not be read."
            if all(isinstance(one, Path) for one in paths)
            else "Not everything could be read."
        )


@click.command("import")
@click.argument("path", type=options.FILE)
@options.columns
@options.date_order
def import_(path: Path, columns: dict[str, str], date_order: "DateOrder | None") -> None:
    """Load past tickets, to learn from. Sends nothing."""
    from tierone.channels.past_tickets import read_past
    from tierone.cli.reach import call
    from tierone.desk.admin.past_tickets import Past

    done = call(Past.load, read_past(path, columns, date_order, partial(click.echo, err=True)))
    click.echo(f"{done.added} tickets added, {done.known} known already.")
    click.echo(f"{done.verdicts} count as evidence for the error budget.")
    if done.reviews:
        click.echo(f"{done.reviews} past questions wait for a verdict on their drafts, under Teaching in the console.")


@click.command()
def learn() -> None:
    """Finish all pending learning now."""
    from tierone.cli.reach import call
    from tierone.desk.desk import Desk

    call(Desk.learn)
    click.echo("All learning is in effect.")


@click.group()
def customers() -> None:
    """Load account facts, and export or erase a customer."""


@customers.command("import")
@click.argument("path", type=options.FILE)
@options.columns
@options.date_order
def import_customers(path: Path, columns: dict[str, str], date_order: "DateOrder | None") -> None:
    """Load profiles and orders from CSV, Excel or JSON Lines."""
    from tierone.cli.reach import call
    from tierone.desk.staff.customers import Customers

    click.echo(f"{call(Customers.load, path, columns, date_order)} customers loaded.")


@customers.command()
@click.argument("email")
@click.option("--zip", "archive", type=click.File("wb"), help="Write it to this zip, with their mails' attachments.")
def export(email: str, archive: BinaryIO | None) -> None:
    """Print everything held on a customer, as JSON."""
    from tierone.channels.mail.archive import archive_of
    from tierone.cli.reach import call
    from tierone.cli.settings import address
    from tierone.desk.staff.customers import Customers

    record = call(Customers.export, address(email))
    if archive:
        archive.write(archive_of(record, lambda mail_id: b64decode(call(Customers.original_mail, mail_id))))
    else:
        click.echo(record.model_dump_json(indent=2))


@customers.command()
@click.argument("email")
@click.confirmation_option(prompt="This cannot be undone. Go on?")
def erase(email: str) -> None:
    """Erase a customer everywhere."""
    from tierone.cli.reach import call
    from tierone.cli.settings import address
    from tierone.desk.admin.erasure import Erasure

    call(Erasure.erase, address(email))
    click.echo("Erased.")


COMMANDS = [ingest, import_, learn, customers]
