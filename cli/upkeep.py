"""Looking after the data."""

from pathlib import Path

import click

from tierone.cli import options


@click.command()
@click.argument("file", type=options.FILE)
def backup(file: Path) -> None:
    """Write all data to one file. The server may be running."""
    from tierone.cli.reach import call
    from tierone.desk.admin.upkeep import Upkeep

    click.echo(f"{call(Upkeep.back_up, file)} rows written to {file}.")


@click.command()
@click.argument("file", type=options.FILE)
def restore(file: Path) -> None:
    """Fill an empty data folder, or an empty PostgreSQL database, from a backup."""
    from tierone.cli.reach import call
    from tierone.desk.admin.upkeep import Upkeep

    click.echo(f"{call(Upkeep.restore, file)} rows restored.")


@click.command()
def reindex() -> None:
    """Rebuild Chroma's index from SQL."""
    from tierone.cli.reach import call
    from tierone.desk.admin.upkeep import Upkeep

    click.echo(f"{call(Upkeep.rebuild_index)} sources indexed.")


@click.command()
def restore_decisions() -> None:
    """Restore the decision log from Hindsight."""
    from tierone.cli.reach import call
    from tierone.desk.admin.upkeep import Upkeep

    click.echo(f"{call(Upkeep.restore_decisions)} decisions restored.")


COMMANDS = [backup, restore, reindex, restore_decisions]
