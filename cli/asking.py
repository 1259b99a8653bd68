"""Putting a question to the desk."""

import click

from tierone.cli import options


@click.command()
@click.option("--email", required=True, help="The customer's address.")
@click.option(
    "--channel", type=click.Choice(["chat", "email", "phone"], case_sensitive=False), default="chat", show_default=True
)
@options.as_json
@click.argument("text")
def ask(email: str, channel: str, as_json: bool, text: str) -> None:
    """Send one verified inquiry."""
    from tierone.cli.output import errors, why
    from tierone.cli.reach import call
    from tierone.cli.settings import valid
    from tierone.desk.desk import Desk
    from tierone.domain.conversation.inquiry import Inquiry

    reply = call(Desk.ask, valid(lambda: Inquiry(email=email, text=text, channel=channel, verified=True)))
    click.echo(reply.model_dump_json(indent=2) if as_json else reply.message)
    if not as_json:
        errors.print(f"\n{why(reply)}", style="dim", soft_wrap=True)


COMMANDS = [ask]
