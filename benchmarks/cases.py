"""A folder of cases: `knowledge.jsonl`, and `questions.jsonl` with the `text` and `source_ids` of each question."""

import json
from itertools import groupby
from pathlib import Path


def rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]


def answered_at(scored: list[tuple[float, bool]], precision: float) -> int:
    """The most right answers that one cut-off on the score lets through at this precision."""
    most = right = sent = 0
    for _, tied in groupby(sorted(scored, reverse=True), key=lambda pair: pair[0]):
        outcomes = [is_right for _, is_right in tied]
        right, sent = right + sum(outcomes), sent + len(outcomes)
        most = right if right >= precision * sent else most
    return most
