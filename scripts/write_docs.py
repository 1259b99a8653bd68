"""Rewrite the parts of the docs that are drawn from the code: `uv run python scripts/write_docs.py`."""

import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
from pydantic_core import to_jsonable_python

from tierone import Desk, Settings
from tierone.cli.main import main
from tierone.server.app import create_app

DOCS = Path(__file__).parents[1] / "docs"


def graph(desk: Desk) -> str:
    edges = desk.engine.graph.get_graph().edges
    lines = [f"    {edge.source} {'-.->' if edge.conditional else '-->'} {edge.target}" for edge in edges]
    return (
        "\n".join(["```mermaid", "flowchart LR", *lines, "```"]).replace("__start__", "START").replace("__end__", "END")
    )


def settings(desk: Desk) -> str:
    rows = ["| setting | default | meaning |", "|---|---|---|"]
    for name, field in sorted(Settings.model_fields.items()):
        default = json.dumps(to_jsonable_python(field.default, fallback=str))
        shown = "" if default in ("null", '""', "{}", "[]") else "below" if len(default) > 40 else f"`{default}`"
        rows.append(f"| `{name}` | {shown} | {field.description} |")
    return "\n".join(rows)


def command_contexts(command: click.Command = main, parent: click.Context | None = None) -> Iterator[click.Context]:
    context = click.Context(command, parent, info_name=command.name if parent else "tierone", terminal_width=100)
    if isinstance(command, click.Group):
        for _, child in sorted(command.commands.items()):
            yield from command_contexts(child, context)
    else:
        yield context


def commands(desk: Desk) -> str:
    helps = (re.sub(r"(\nOptions:)?\n  --help .*", "", context.get_help()).strip() for context in command_contexts())
    return "\n\n".join(f"```text\n{text}\n```" for text in helps)


def routes(desk: Desk) -> str:
    rows = ["| route | |", "|---|---|"]
    for path, methods in create_app(desk).openapi()["paths"].items():
        for method, operation in methods.items():
            said = operation.get("description", "").partition("\n\n")[0].replace("\n", " ")
            rows.append(f"| `{method.upper()} {path}` | {said or operation['summary'].capitalize() + '.'} |")
    return "\n".join(rows)


def rewritten(desk: Desk) -> dict[Path, str]:
    parts = {"architecture.md": graph, "settings.md": settings, "commands.md": commands, "api.md": routes}
    pages = {}
    for name, part in parts.items():
        before, _, after = re.split(r"(?s)(?<=<!-- from the code -->\n)(.*)(?=<!-- end -->)", (DOCS / name).read_text())
        pages[DOCS / name] = f"{before}{part(desk)}\n{after}"
    return pages


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, Desk(Settings().for_scratch(Path(home))) as desk:
        for page, text in rewritten(desk).items():
            page.write_text(text)
