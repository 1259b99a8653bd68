"""The local classifier on labelled messages: `python -m benchmarks.classifier [FILE.tsv]`."""

import csv
import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, median
from typing import Any, get_args

from tierone import Settings
from tierone.domain.conversation.intent import Intent, Signal
from tierone.models.local.classifier import Classifier
from tierone.models.local.head import read_examples
from tierone.models.text.embedder import load_embedder

TEST_SET = Path(__file__).parent / "data" / "messages-test.tsv"
_SHORT, _LONGEST = 120, 20_000
_UNHAPPY = ("negative", "frustrated")


def measure(path: Path = TEST_SET) -> dict[str, Any]:
    settings = Settings()
    classifier = Classifier(load_embedder(settings.embedder, settings.embedder_file), settings.all_categories)
    with path.open(encoding="utf-8", newline="") as file:
        given = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    # Two writers both think of "good morning", and a message that is also an example would prove nothing.
    examples = {_bare(row["text"]) for row in read_examples("messages")}
    rows = [row for row in given if _bare(row["text"]) not in examples]
    intents, costs = zip(*(_timed(classifier, row["text"]) for row in rows), strict=True)
    pairs = list(zip(rows, intents, strict=True))
    return {
        "messages": len(rows),
        "left_out_as_examples": len(given) - len(rows),
        "category": round(mean(row["category"] == intent.category for row, intent in pairs), 3),
        "unhappy": _rates([(row["sentiment"] in _UNHAPPY, intent.sentiment in _UNHAPPY) for row, intent in pairs]),
        "frustrated": _rates([(row["sentiment"] == "frustrated", i.sentiment == "frustrated") for row, i in pairs]),
        "high_urgency": _rates([(row["urgency"] == "high", intent.urgency == "high") for row, intent in pairs]),
        "signals": {
            signal: _rates([(signal in row["signals"].split(","), intent.says(signal)) for row, intent in pairs])
            for signal in get_args(Signal)
        },
        "short_median_ms": _middle([ms for row, ms in zip(rows, costs, strict=True) if len(row["text"]) <= _SHORT]),
        "longest_ms": round(_timed(classifier, " ".join(row["text"] for row in rows)[:_LONGEST])[1]),
    }


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _timed(classifier: Classifier, text: str) -> tuple[Intent, float]:
    start = time.perf_counter()
    return classifier.read(text).intent, 1000 * (time.perf_counter() - start)


def _middle(costs: Sequence[float]) -> float | None:
    return round(median(costs), 1) if costs else None


def _rates(pairs: Sequence[tuple[bool, bool]]) -> dict[str, float]:
    """From (true, found) pairs. `false` is a share of the messages without the label."""
    caught, false = ([found for true, found in pairs if true == side] for side in (True, False))
    rates = {name: mean(found) for name, found in (("caught", caught), ("false", false)) if found}
    if caught and false:
        rates["balanced_accuracy"] = (rates["caught"] + 1 - rates["false"]) / 2
    return {"with_label": len(caught)} | {name: round(rate, 3) for name, rate in rates.items()}


def main() -> None:
    print(json.dumps(measure(*map(Path, sys.argv[1:2])), indent=2))


if __name__ == "__main__":
    main()
