"""The `tierone` command. Each subcommand imports what it needs when it runs, so that `--help` is quick."""

import gc
import os
from typing import Any

import click

from tierone.cli import asking, demo, doctor, evaluating, figures, keys, loading, serving, staff, upkeep
from tierone.domain.errors import TieroneError


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TieroneError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="tierone")
def main() -> None:
    """A customer-support agent that knows when to escalate."""
    # A turn's matrices are small, and threads inside them only contend with other turns.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The imports make many objects that stay, and by default the collector would go through them again and again.
    gc.set_threshold(50_000)


for module in (demo, serving, asking, loading, evaluating, figures, staff, keys, upkeep, doctor):
    for command in module.COMMANDS:
        main.add_command(command)
