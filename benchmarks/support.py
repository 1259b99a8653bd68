"""The support check on answers that people rated as faithful or not.

    python -m benchmarks.support RESPONSES.jsonl

A line is `{"sources": [text, ...], "response": text, "faithful": bool}`.
"""

import argparse
import json
import re
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from sklearn.metrics import roc_auc_score

from tests.groq.sample import drafts
from tierone import Settings
from tierone.domain.conversation.entities import LINK, MONTHS
from tierone.models.support.check import SupportCheck
from tierone.models.text.embedder import load_embedder
from tierone.models.text.entailment import load_entailment
from tierone.models.text.words import terms

# Not the number of a step, which claims nothing, and not part of a word or a link.
_NUMBER = re.compile(r"(?<![\w/.,:-])(?<![Ss]tep )(?!\d{1,2}[.)]\s)\d+(?:[.,]\d+)*(?![\w/])")
_MONTH = re.compile(rf"\b(?:{'|'.join(MONTHS).title()})\b(?= \d)")


def measure(path: Path) -> dict:
    settings = Settings()
    embedder, entailment = (
        load_embedder(settings.embedder, settings.embedder_file),
        load_entailment(settings.entailment),
    )
    check = SupportCheck(embedder, settings.min_support, entailment)
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    for row in rows:
        row["evidence"], started = "\n\n".join(row["sources"]), time.perf_counter()
        row["support"] = check(row["response"], row["evidence"])
        row["ms"] = 1000 * (time.perf_counter() - started)
    times = [row["ms"] for row in rows]
    return {
        "answers": len(rows),
        "auroc": _auroc(rows, lambda row: row["support"].score),
        "auroc_where_there_are_sources": _auroc(
            [row for row in rows if row["sources"]], lambda row: row["support"].score
        ),
        "auroc_of_the_share_of_missing_words": _auroc(rows, lambda row: -_missing_words(row)),
        "faithful_stopped": _share([bool(row["support"].faults) for row in rows if row["faithful"]]),
        "unfaithful_stopped": _share([bool(row["support"].faults) for row in rows if not row["faithful"]]),
        "median_ms": round(statistics.median(times), 1),
        "p95_ms": round(statistics.quantiles(times, n=20)[-1], 1),
        "median_ms_on_100_words": _median_ms([row for row in rows if 80 <= len(row["response"].split()) <= 120]),
        "sample_company": {
            f"{name}, {verdict} stopped": _share([bool(check(*pair).faults) for pair in drafts(verdict, name)])
            for name in ("drafts.tsv", "drafts-unseen.tsv")
            for verdict in ("faithful", "unfaithful")
        },
        "changed_and_stopped": _with_changes(check, [row for row in rows if not row["support"].faults]),
    }


def changes(draft: str, evidence: str, random: Random) -> Iterator[tuple[str, str]]:
    """The draft with one thing changed, once for each number, month and link in it."""
    theirs = sorted(set(_NUMBER.findall(evidence)))
    for found in _NUMBER.finditer(draft):
        digits = re.match(r"\d+", found[0])[0]
        yield "number", _swap(found, f"{int(digits) + random.randint(1, 9)}{found[0].removeprefix(digits)}")
        if others := [other for other in theirs if other.replace(",", "") != found[0].replace(",", "")]:
            yield "number, to another that the sources have", _swap(found, random.choice(others))
    for found in _MONTH.finditer(draft):
        yield "date", _swap(found, random.choice([month for month in MONTHS if month != found[0].lower()]).title())
    for found in LINK.finditer(draft):
        yield "link", _swap(found, f"{found[0].rstrip('/')}/more")


def _with_changes(check: SupportCheck, supported: list[dict]) -> dict:
    stopped, random = {}, Random(0)
    for row in supported:
        for kind, changed in changes(row["response"], row["evidence"], random):
            stopped.setdefault(kind, []).append(bool(check(changed, row["evidence"]).faults))
    return {kind: _share(results) for kind, results in sorted(stopped.items())}


def _median_ms(rows: list[dict]) -> float | None:
    return round(statistics.median(row["ms"] for row in rows), 1) if rows else None


def _auroc(rows: list[dict], score: Callable[[dict], float]) -> float:
    return round(roc_auc_score([row["faithful"] for row in rows], [score(row) for row in rows]), 3)


def _swap(found: re.Match, replacement: str) -> str:
    return found.string[: found.start()] + replacement + found.string[found.end() :]


def _missing_words(row: dict) -> float:
    known, words = set(terms(row["evidence"])), terms(row["response"])
    return sum(word not in known for word in words) / max(len(words), 1)


def _share(results: list[bool]) -> str:
    return f"{sum(results)} of {len(results)} ({sum(results) / len(results):.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    print(json.dumps(measure(parser.parse_args().path), indent=2))


if __name__ == "__main__":
    main()
