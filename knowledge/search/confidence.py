"""From evidence to confidence: the chance that a section's words answer a question.

One linear model orders the sections. A second reads a section's share of that order beside its own evidence, and so
can say that even the best does not answer. `benchmarks/fit_sections.py` fits both. Example questions then take over as
far as they are like the question.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tierone.domain.chances import Numbers, logistic, softmax
from tierone.domain.conversation.drafts import Passage

Evidence = Mapping[str, float]
Model = dict[str, dict[str, float]]

WEIGHTS: dict[str, Model] = json.loads((files("tierone.knowledge.search") / "section_weights.json").read_text("utf-8"))
"""For sections that the reranker has read, and for those that it has not: weights by the feature's name."""
# What these add to a section's place in the order. Nothing on a first day shows them, so they are not fitted.
_ORDER_BONUS = {"taught": 12.0, "agreed_picks": 12.0, "same_heading": 12.0, "named_row": 4.0, "wrong": -12.0}
_SURE = 0.97
_MISMATCH, _MISSING, _MORE_WORDS = 0.02, 0.1, 0.1


def order_of(evidence: Mapping[str, NDArray[Any]], weights: Mapping[str, float] = WEIGHTS["plain"]["order"]) -> Numbers:
    scores = sum(weight * evidence.get(name, 0.0) for name, weight in {**weights, **_ORDER_BONUS}.items())
    return np.asarray(scores, np.float64)


def columns(rows: Sequence[Evidence]) -> dict[str, Numbers]:
    return {name: np.array([row.get(name, 0.0) for row in rows]) for name in {name for row in rows for name in row}}


def with_shares(evidence: Mapping[str, Numbers], order: Numbers) -> dict[str, Numbers]:
    shares = softmax(order)
    return {
        **evidence,
        "share": shares,
        "log_share": np.log(shares + 1e-6),
        "lead": -np.log(1.002 - shares),
        "constant": np.ones(len(order)),
    }


def chances(passages: Sequence[Passage], weights: Mapping[str, Model] = WEIGHTS) -> Numbers:
    evidence = defaultdict(lambda: np.zeros(len(passages)), columns([one.evidence for one in passages]))
    model = weights["reranked" if "reranker" in evidence else "plain"]
    fits = np.array([not one.mismatch for one in passages])
    order, words = order_of(evidence, model["order"]), evidence["words_by_focus"]
    # The same thing for another model has more of the question than all that fit it, so the right section is missing.
    is_missing = words.max(where=~fits, initial=0) > words.max(where=fits, initial=0) + _MORE_WORDS
    order += np.log(np.where(fits, 1, _MISMATCH))
    features = with_shares(evidence, order)
    by_text = logistic(sum(weight * features.get(name, 0.0) for name, weight in model["chance"].items()))
    by_text = np.maximum(by_text * (_MISSING if is_missing else 1), _SURE * evidence["same_heading"])
    by_text = np.maximum(by_text / (1 + evidence["twins"]), _SURE * evidence["agreed_picks"])
    sources = np.array([one.source.id for one in passages])
    odds = np.exp(order - order.max()) + 1e-12
    within_source = odds / ((sources[:, None] == sources) @ odds)
    by_examples = np.array([one.source.relevance for one in passages]) * within_source
    trust = evidence["examples"] * (1 - evidence["same_heading"])
    blended = (1 - trust) * by_text * (1 - evidence["gap"]) + trust * by_examples
    # Staff may teach that a section answers whatever it names.
    allowed = np.where(fits, 1, np.maximum(evidence["same_example"], _MISMATCH))
    result: Numbers = blended * allowed * (1 - evidence["wrong"])
    return result
