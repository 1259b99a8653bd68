"""API keys."""

import click


@click.group()
def keys() -> None:
    """Make, list and revoke API keys."""


@keys.command()
@click.argument("name")
@click.option("--full", is_flag=True, help="Give it full rights. By default it may only send inquiries.")
def add(name: str, full: bool) -> None:
    """Make a key and print it. It cannot be shown again."""
    from tierone.cli.reach import call
    from tierone.desk.admin.keys import Keys

    click.echo(call(Keys.add, name, "full" if full else "inquiry").key)


@keys.command("list")
def list_keys() -> None:
    """Print the keys' names."""
    from tierone.cli.output import print_table
    from tierone.cli.reach import call
    from tierone.desk.admin.keys import Keys

    print_table(["name", "scope", "made"], [(key.name, key.scope, key.created_at.date()) for key in call(Keys.all)])


@keys.command()
@click.argument("name")
def revoke(name: str) -> None:
    """Stop a key from working."""
    from tierone.cli.reach import call
    from tierone.desk.admin.keys import Keys

    call(Keys.revoke, name)
    click.echo("Revoked.")


COMMANDS = [keys]
