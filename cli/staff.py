"""Accounts for the console."""

import sys

import click


@click.group()
def staff() -> None:
    """Add, list and remove the people who can sign in to the console."""


@staff.command()
@click.argument("name")
@click.option("--admin", is_flag=True, help="Make them an admin. By default they are an agent.")
def add(name: str, admin: bool) -> None:
    """Add someone. Asks for their password, or reads it from standard input."""
    from tierone.cli.reach import call
    from tierone.cli.settings import valid
    from tierone.desk.admin.staff_accounts import Staff
    from tierone.domain.records.staff import NewMember

    member = call(
        Staff.add, valid(lambda: NewMember(name=name, password=_password(), role="admin" if admin else "agent"))
    )
    click.echo(f"Added {member.name} as an {member.role}. They can sign in at /console.")


@staff.command("list")
def list_staff() -> None:
    """Print the names and roles."""
    from tierone.cli.output import print_table
    from tierone.cli.reach import call
    from tierone.desk.admin.staff_accounts import Staff

    print_table(["name", "role", "added"], [(one.name, one.role, one.created_at.date()) for one in call(Staff.all)])


@staff.command()
@click.argument("name")
def password(name: str) -> None:
    """Set someone's password, and sign them out everywhere."""
    from tierone.cli.reach import call
    from tierone.cli.settings import valid
    from tierone.desk.admin.staff_accounts import Staff
    from tierone.domain.records.staff import MemberChange

    call(Staff.change, name, valid(lambda: MemberChange(password=_password())))
    click.echo("Changed.")


@staff.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove someone. Their open tickets go back to the queue."""
    from tierone.cli.reach import call
    from tierone.desk.admin.staff_accounts import Staff

    call(Staff.remove, name)
    click.echo("Removed.")


def _password() -> str:
    """Never an argument, which other users of the machine could read."""
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True))
    return sys.stdin.readline().rstrip("\r\n")


COMMANDS = [staff]
