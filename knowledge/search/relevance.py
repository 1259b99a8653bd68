"""From evidence to relevance: the chance that a source answers a query.

Sources compete in one softmax with "nothing answers this". So two sources that fit equally share the chance, and a
query that fits nothing gives every source a low one.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Weights = NDArray[np.float64]

# Each feature's weight where sources have few examples, and where they have many.
# `benchmarks/fit_relevance.py` fits them; docs/knowledge.md names the data.
FEATURES = {
    "best_chunk": (7.5, 0.0),
    "opening": (1.1, 0.0),
    "words": (4.6, 0.0),
    "example_words": (0.0, 1.0),
    "vote": (0.0, 1.9),
    "log_vote": (2.7, 2.6),
    "nearest_example": (0.0, 4.9),
    "log_examples": (-1.6, -1.0),
    "nothing": (6.2, 4.8),
}
DEFAULT: Weights = np.array(list(FEATURES.values())).T.ravel()
_GAP_SHARPNESS = 1.5
_SIGNED = ("log_examples", "nothing")


@dataclass(frozen=True)
class Case:
    """A query's evidence, with a row for each candidate, and which of them are right."""

    evidence: Weights
    right: NDArray[np.bool_]
    weight: float = 1.0


def by_name(weights: Weights) -> dict[str, list[float]]:
    """Fitted weights are stored by their feature's name, so that a new feature does not discard them."""
    return dict(zip(FEATURES, weights.reshape(2, -1).T.tolist(), strict=True))


def from_names(stored: Mapping[str, Sequence[float]]) -> Weights:
    return np.array([stored.get(name, default) for name, default in FEATURES.items()]).T.ravel()


def blend(features: Weights, density: float) -> Weights:
    """Spread each feature over its two weights."""
    return np.hstack([features * (1 - density), features * density])


def relevance(
    evidence: Weights, ranking: Weights, default: Weights = DEFAULT, texts: NDArray[np.intp] | None = None
) -> Weights:
    """`evidence` ends with the row for "nothing". Sources with the same number in `texts` compete as one.

    A team's own `ranking` only shares the chance out among the sources. Whether anything answers at all stays with
    the default weights, since past tickets seldom record the questions that nothing answered.
    """
    texts = np.arange(len(evidence) - 1) if texts is None else texts
    answerable = 1 - _shares(evidence @ default, np.append(texts, -1))[-1]
    chances: Weights = answerable * (1 - known_gap(evidence)) * _shares(evidence[:-1] @ ranking, texts)
    return chances


def density_of(evidence: Weights) -> float:
    return float(evidence[-1].reshape(2, -1)[1, list(FEATURES).index("nothing")])


def known_gap(evidence: Weights) -> float:
    """Staff's word that nothing answers a question like this one outweighs any likeness to a source."""
    vote = evidence[-1].reshape(2, -1).sum(axis=0)[list(FEATURES).index("vote")]
    return float(np.clip(vote, 0, 1) ** _GAP_SHARPNESS)


def _shares(scores: Weights, texts: NDArray[np.intp]) -> Weights:
    """A softmax in which only the best copy of each text adds to the total."""
    odds, groups = np.exp(scores - scores.max()), np.unique(texts, return_inverse=True)[1]
    best = np.zeros(groups.max() + 1)
    np.maximum.at(best, groups, odds)
    shares: Weights = odds / best.sum()
    return shares


def fit(cases: Sequence[Case], prior: Weights, pull: float) -> Weights:
    """The weights that make the right candidates likeliest, pulled towards `prior`. More likeness never hurts."""
    from scipy.optimize import minimize

    bounds = [(None if name in _SIGNED else 0, None) for name in FEATURES] * 2
    return np.asarray(minimize(loss_of(cases, prior, pull), prior, jac=True, method="L-BFGS-B", bounds=bounds).x)


def loss_of(cases: Sequence[Case], prior: Weights, pull: float) -> Callable[[Weights], tuple[float, Weights]]:
    """Gives a function from weights to the softmax's loss on these cases, and its gradient."""
    evidence = np.vstack([case.evidence for case in cases])
    right = np.concatenate([case.right for case in cases])
    sizes = [len(case.right) for case in cases]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(cases)), sizes)
    importance = np.array([case.weight for case in cases])

    def loss(weights: Weights) -> tuple[float, Weights]:
        scores = evidence @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owner]) + 1e-12
        total, on_right = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slope = (importance[owner] * odds * (1 / total[owner] - right / on_right[owner])) @ evidence
        away = weights - prior
        return importance @ np.log(total / on_right) + pull * away @ away, slope + 2 * pull * away

    return loss
