"""The parsers under caps on memory and time. It needs Linux.

    python -m benchmarks.fuzz shapes [PATTERN]
    python -m benchmarks.fuzz random [--seconds 300] [--seed 0]

Each prints a line for each finding, and fails if a parser crashed or passed a cap.
"""

import json
import random
import re
import sys
import time
from functools import partial

import click

from tests.files import fuzzing
from tests.files.costly import CASES, FULL_SIZE, capped

MEGABYTES, SECONDS = 150, 20
_BATCH, _REPEATED_SIZE = 100, 100_000


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("pattern", default="")
def shapes(pattern: str) -> None:
    """Reads each input that is known to be costly."""
    failed = False
    for name in filter(re.compile(pattern).search, CASES):
        outcome = capped(partial(CASES[name], FULL_SIZE), SECONDS)
        failed |= _is_bad(outcome)
        click.echo(json.dumps({"case": name} | outcome))
    sys.exit(failed)


@main.command("random")
@click.option("--seconds", default=300)
@click.option("--seed", default=0)
def at_random(seconds: int, seed: int) -> None:
    """Jumbles a format's pieces to find crashes, and repeats a few of them to find what grows too fast."""
    ends_at, rounds, findings = time.monotonic() + seconds, 0, 0
    while time.monotonic() < ends_at:
        chance = random.Random(f"{seed} {rounds}")
        kind = chance.choice(list(fuzzing.READERS))
        lead, unit, end = (_jumble(chance, kind, 3) for _ in range(3))
        repeated = partial(fuzzing.read, kind, lead + unit * (_REPEATED_SIZE // len(unit)) + end)
        for what, work in (("jumbled", partial(_jumbled, chance, kind)), ([lead, unit, end], repeated)):
            if _is_bad(outcome := capped(work, SECONDS)):
                findings += 1
                click.echo(json.dumps({"round": rounds, "kind": kind, "input": what} | outcome))
        rounds += 1
    click.echo(json.dumps({"inputs": rounds * (_BATCH + _BATCH // 5 + 1), "findings": findings}))
    sys.exit(bool(findings))


def _jumble(chance: random.Random, kind: str, most: int) -> str:
    return "".join(chance.choices(fuzzing.READERS[kind][0], k=chance.randint(1, most)))


def _jumbled(chance: random.Random, kind: str) -> None:
    for _ in range(_BATCH):
        fuzzing.read(kind, _jumble(chance, kind, 30))
    for _ in range(_BATCH // 5):
        fuzzing.read_changed_export(chance.choice(list(fuzzing.EXPORTS)), chance.choice)


def _is_bad(outcome: dict) -> bool:
    return "crash" in outcome or outcome["megabytes"] > MEGABYTES


if __name__ == "__main__":
    main()
