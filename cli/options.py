"""Options that several commands take."""

import re
from pathlib import Path
from typing import Any

import click

FILE = click.Path(dir_okay=False, resolve_path=True, path_type=Path)


class _Knowledge(click.Path):
    """A file or a folder, or else a site's address, which stays text."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return value if re.match(r"(?i)https?://", str(value)) else super().convert(value, param, ctx)


KNOWLEDGE = _Knowledge(resolve_path=True, path_type=Path)


def _pairs(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in pair for pair in given):
        raise click.BadParameter("write it as FIELD=COLUMN, such as email='Requester email'")
    return {field.strip().lower(): name.strip() for field, _, name in (pair.partition("=") for pair in given)}


columns = click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=COLUMN",
    callback=_pairs,
    help="The file's own name for a field.",
)
date_order = click.option(
    "--date-order", type=click.Choice(["dmy", "mdy"], case_sensitive=False), help="How to read a date like 01/02/2026."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
