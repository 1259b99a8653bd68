"""python -m benchmarks FOLDER [NAME...]: the benchmarks of speed and size, on a folder of cases."""

import json
import os
from importlib import import_module
from pathlib import Path

import click

NAMES = ["turn", "start", "crowd", "scale", "endurance", "refit"]


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
def main(folder: Path, names: tuple[str, ...]) -> None:
    """FOLDER holds knowledge.jsonl and questions.jsonl. With no names, all are run."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for name in names or NAMES:
        click.echo(json.dumps({name: import_module(f"benchmarks.{name}").measure(folder)}))


main()
