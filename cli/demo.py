"""A tour with a made-up company."""

import logging
import tempfile
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tierone.cli import serving

if TYPE_CHECKING:
    from tierone.desk.demo.history import Story
    from tierone.desk.desk import Desk
    from tierone.domain.records.actions import ProposedAction


@click.command()
@serving.host
@serving.port
def demo(host: str, port: int) -> None:
    """Play a few conversations with a sample company, then serve its chat and console.

    It runs in a temporary folder, and touches neither your data nor your mailbox.
    """
    from tierone.cli.output import out, showing_progress
    from tierone.cli.reach import own_desk
    from tierone.cli.settings import read_settings
    from tierone.desk.demo.history import make_history, read_script
    from tierone.desk.demo.sample_company import ACTIONS, load_sample, sample_settings
    from tierone.server.run import listen

    # A wrong setting or a taken port is named before the wait, not after it.
    read_settings()
    listen(host, port).close()
    out.print("Setting up Quillfeather, a made-up maker of writing tablets.")
    with tempfile.TemporaryDirectory(prefix="tierone-demo-") as home:
        settings = sample_settings(Path(home))
        with own_desk(settings) as desk:
            with showing_progress():
                load_sample(desk)
            _play(desk, read_script().live[0])
        out.print()
        with showing_progress():
            make_history(settings)
        # The MCP libraries are slow to import, and the first answer need not wait for them.
        from tierone.desk.demo.shop import serving_tools, shop

        with serving_tools(shop()) as tools_url:
            settings = settings.model_copy(update={"tools_url": tools_url, "actions": ACTIONS})
            serving.serve_desk(settings, host, port, _welcome, logging.WARNING)


def _welcome(desk: "Desk", url: str) -> None:
    from tierone.channels.mail import inbox
    from tierone.cli.output import out
    from tierone.desk.demo.history import read_script
    from tierone.desk.demo.sample_company import SAMPLE

    inbox.receive(desk, (SAMPLE / "absence.eml").read_bytes())
    for story in read_script().live[1:]:
        _play(desk, story)
    admin = next(member for member in desk.staff.all() if member.role == "admin")
    out.print("\nOpen the console, signed in. It links to the chat. Ctrl+C ends the demo and deletes its data.")
    out.print(f"\n  {url}/console/sign-in?link={desk.staff.make_link(admin)}\n", style="bold", soft_wrap=True)


def _play(desk: "Desk", story: "Story") -> None:
    from tierone.cli.output import out, why
    from tierone.desk.demo.history import introduce

    introduce(desk, story)
    out.print()
    out.rule(story.who, align="left", style="dim")
    for turn, text in enumerate(story.says):
        reply = desk.ask(story.inquiry(turn))
        turns = desk.views.explanations(reply.issue_id) if reply.issue_id else []
        reasons = [sentence for last in turns[-1:] for sentence in last.trace.rules.values()]
        if reply.type == "automated" and turns:
            reasons = [f"That is over the line of {turns[-1].trace.line:.2f}, and no rule for handing over fired."]
        _say(f"By {story.channel_of(turn)}", text, "bold")
        _say("Tierone", _shortened(reply.message), "")
        _say("Why", "\n".join([why(reply), *reasons]), "yellow" if reply.ticket_id else "green")
        if reply.action:
            _approve(desk, reply.action)


def _approve(desk: "Desk", proposed: "ProposedAction") -> None:
    """A refund is played through. Any other action is left for whoever tries the console."""
    from tierone.domain.records.actions import TOOLS

    _say("Proposed", f"{proposed.name}({', '.join(proposed.arguments.values())})", "yellow")
    if proposed.name == "refund_order":
        action = desk.approvals.approve(proposed.id, by := desk.staff.all()[0].name)
        desk.deliveries.deliver_to(TOOLS)
        _say("Staff", f"{by} approves it, and the shop's MCP server is called.", "")
        _say("Tierone", desk.views.case(action.issue_id).messages[-1].text, "")


def _shortened(message: str) -> str:
    """The start of a long answer, and its end, which has the link."""
    lines = [line for line in message.splitlines() if line]
    return "\n".join(lines if len(lines) < 8 else [*lines[:4], f"[{len(lines) - 6} more lines]", *lines[-2:]])


def _say(who: str, words: str, style: str) -> None:
    from tierone.cli.output import out

    width = max(min(out.width, 100) - 10, 20)
    lines = [line for part in words.splitlines() for line in textwrap.wrap(part, width, break_long_words=False)]
    for place, line in enumerate(lines):
        out.print(f"{'' if place else who:<10}{line}", style=style, soft_wrap=True)


COMMANDS = [demo]
