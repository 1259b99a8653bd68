"""Fit `knowledge/search/section_weights.json`, and show how each help centre fares by weights that never saw it.

python -m benchmarks.fit_sections [--write] KNOWLEDGE=CASES.jsonl[,CASES.jsonl...] ...

The cases are those of `tierone eval` with phrases. Each answerable question is also asked with its sources withheld.
"""

import json
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import click
import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from benchmarks.cases import answered_at, rows
from tierone import Desk, Settings
from tierone.domain.conversation.drafts import Passage
from tierone.domain.conversation.questions import completed
from tierone.domain.learning.eval_cases import holds_any
from tierone.knowledge.search import relevance
from tierone.knowledge.search.confidence import WEIGHTS, chances, columns, order_of, with_shares
from tierone.knowledge.search.section_search import SectionQuery

FEATURES = re.findall(
    r"\w+",
    "source source_by_focus chunk chunk_by_focus heading title words words_by_focus words_in_article missing_words "
    "steps steps_asked_for introduction introduction_for_steps early length siblings whole whole_by_title row "
    "direction",
)
# Of real users' messages to a live shop bot (HINT3), 54% had no answer. The fit is weighted to about that share.
UNANSWERABLE = 0.5
PULL, LOOSENESS, LINE = 3.0, 0.1, 0.7


@dataclass
class Case:
    passages: dict[str, list[Passage]]
    right: set[str]
    answerable: bool
    withheld: bool


def cases_of(desk: Desk, conversations: list[dict]) -> Iterator[Case]:
    search, splitter = desk.engine.sections, desk.engine.services.models.splitter
    for conversation in (one for one in conversations if one.get("language", "en") == "en"):
        earlier = ""
        for turn in conversation["turns"]:
            named = [key for need in turn["needs"] for key in need["source_ids"]]
            for asked in splitter.questions_in(turn["text"]):
                text, focus = f"{earlier} {asked.text}".strip(), completed(asked.focus, earlier)
                for without in [[], named] if named else [[]]:
                    plain = search.retrieve(SectionQuery(text, focus, without))
                    right = {
                        one.section_id for one in plain if any(holds_any(one.text, n["any"]) for n in turn["needs"])
                    }
                    passages = {"plain": plain, "reranked": search.rerank(focus, plain, always=True)}
                    yield Case(passages, right, bool(named and not without), bool(without))
            earlier = turn["text"]


def fit(cases: list[Case], kind: str) -> dict:
    names = [*FEATURES, *["reranker"] * (kind == "reranked")]
    evidence = [columns([dict.fromkeys(names, 0.0) | one.evidence for one in case.passages[kind]]) for case in cases]
    right = [np.array([one.section_id in case.right for one in case.passages[kind]]) for case in cases]
    order = dict(zip(names, _fit_order([_table(one, names) for one in evidence], right).round(3).tolist(), strict=True))
    names += ["share", "log_share"]
    table = np.vstack([_table(with_shares(one, order_of(one, order)), names) for one in evidence])
    asked, answerable = sum(not case.withheld for case in cases), sum(case.answerable for case in cases)
    weight = max(answerable / (1 - UNANSWERABLE) - asked, 0) / answerable
    importance = np.repeat([weight if case.withheld else 1 for case in cases], [len(one) for one in right])
    mean, spread = table.mean(axis=0), table.std(axis=0) + 1e-9
    line = LogisticRegression(C=LOOSENESS, max_iter=1000).fit(
        (table - mean) / spread, np.concatenate(right), importance
    )
    slopes = line.coef_[0] / spread
    chance = np.append(slopes, line.intercept_[0] - slopes @ mean).round(3).tolist()
    return {"order": order, "chance": dict(zip([*names, "constant"], chance, strict=True))}


def _table(evidence: dict, names: list[str]) -> np.ndarray:
    return np.column_stack([evidence[name] for name in names])


def _fit_order(tables: list[np.ndarray], right: list[np.ndarray]) -> np.ndarray:
    """The weights under which a softmax puts the most on the right sections."""
    kept = [(table, flags) for table, flags in zip(tables, right, strict=True) if flags.any()]
    spread = np.vstack([table for table, _ in kept]).std(axis=0) + 1e-9
    cases = [relevance.Case(table / spread, flags) for table, flags in kept]
    return minimize(relevance.loss_of(cases, np.zeros(len(spread)), PULL), np.zeros(len(spread)), jac=True).x / spread


def figures(cases: list[Case], weights: dict, kind: str) -> dict:
    asked = [case for case in cases if not case.withheld]
    answerable, scored, in_three = sum(case.answerable for case in asked), [], 0
    for case in asked:
        found = chances(case.passages[kind], weights)
        best = [case.passages[kind][place].section_id in case.right for place in np.argsort(-found)[:3]]
        scored.append((found.max(), best[0]))
        in_three += any(best)
    sent = [is_right for chance, is_right in scored if chance >= LINE]
    return {
        "first": round(sum(is_right for _, is_right in scored) / answerable, 3),
        "in three": round(in_three / answerable, 3),
        "good at 15% wrong": round(answered_at(scored, 0.85) / answerable, 3),
        "good at the line": round(sum(sent) / answerable, 3),
        "wrong at the line": round(1 - sum(sent) / max(len(sent), 1), 3),
    }


def gathered(centre: str) -> list[Case]:
    knowledge, _, paths = centre.partition("=")
    with tempfile.TemporaryDirectory() as home, Desk(Settings(home=home)) as desk:
        desk.ingest(knowledge)
        conversations = [row for path in paths.split(",") for row in rows(Path(path))]
        return [case for case in cases_of(desk, conversations) if case.passages["plain"]]


@click.command()
@click.argument("centres", nargs=-1, required=True)
@click.option("--write", is_flag=True, help="Replace the packaged weights with those fitted on all the centres.")
def main(centres: tuple[str, ...], write: bool) -> None:
    found = {centre: gathered(centre) for centre in centres}
    for centre, own in found.items():
        others = [case for cases in found.values() if cases is not own for case in cases]
        blind = {kind: fit(others, kind) for kind in WEIGHTS} if others else WEIGHTS
        for kind in WEIGHTS:
            click.echo(f"{Path(centre.partition('=')[0]).name} {kind} {json.dumps(figures(own, blind, kind))}")
    if write:
        weights = {kind: fit([case for cases in found.values() for case in cases], kind) for kind in WEIGHTS}
        Path(str(files("tierone.knowledge.search")), "section_weights.json").write_text(
            json.dumps(weights, indent=2) + "\n"
        )


if __name__ == "__main__":
    main()
