"""Whether messages join the right issue, through a real desk: `python -m benchmarks.placement [FILE.yaml]`."""

import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import mean
from typing import Any

import yaml

from tierone import Desk, Inquiry, Settings
from tierone.desk.demo.sample_company import load_sample

TEST_SET = Path(__file__).parent / "data" / "conversations-test.yaml"


@dataclass
class _Clock:
    now: datetime = datetime(2026, 1, 5, 9, tzinfo=UTC)

    def __call__(self) -> datetime:
        return self.now


@dataclass
class Verdict:
    first: bool
    should_join: bool
    right: bool


def measure(path: Path = TEST_SET) -> dict[str, Any]:
    conversations, clock = yaml.safe_load(path.read_text("utf-8")), _Clock()
    verdicts: list[Verdict] = []
    with (
        tempfile.TemporaryDirectory() as home,
        Desk(Settings().for_scratch(Path(home)).without_remote_model(), clock=clock) as desk,
    ):
        load_sample(desk)
        for number, conversation in enumerate(conversations):
            placed = list(_play(desk, clock, f"customer{number}@example.com", conversation["turns"]))
            verdicts += judge(placed)
    later = [verdict for verdict in verdicts if not verdict.first]
    return {
        "conversations": len(conversations),
        "all": _share(verdicts),
        "after_the_first": _share(later),
        "should_join": _share([verdict for verdict in later if verdict.should_join]),
        "should_open": _share([verdict for verdict in later if not verdict.should_join]),
    }


def judge(placed: Sequence[tuple[str, str | None]]) -> Iterator[Verdict]:
    """From each message's scripted letter and the issue that it got. An issue belongs to the letter that opened it."""
    owners: dict[str, str] = {}
    seen: set[str] = set()
    for letter, issue in placed:
        should_join = letter in seen
        right = issue is not None and (owners.get(issue) == letter if should_join else issue not in owners)
        yield Verdict(first=not seen, should_join=should_join, right=right)
        seen.add(letter)
        if issue:
            owners.setdefault(issue, letter)


def _play(desk: Desk, clock: _Clock, email: str, turns: list[dict[str, Any]]) -> Iterator[tuple[str, str | None]]:
    for turn in turns:
        clock.now += timedelta(minutes=turn["after"], seconds=2)
        reply = desk.ask(Inquiry(email=email, text=turn["text"], channel=turn["channel"], verified=True))
        # A bare greeting rightly belongs to no issue, and is not counted.
        if reply.issue_id or not (reply.intent and reply.intent.says("greeting")):
            yield turn["issue"], reply.issue_id


def _share(verdicts: Sequence[Verdict]) -> dict[str, float | None]:
    return {"messages": len(verdicts), "right": round(mean(one.right for one in verdicts), 3) if verdicts else None}


def main() -> None:
    print(json.dumps(measure(*map(Path, sys.argv[1:2])), indent=2))


if __name__ == "__main__":
    main()
