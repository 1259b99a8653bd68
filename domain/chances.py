"""Between scores and chances. SciPy has these too, in a module that is slow to import."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Numbers = NDArray[np.floating[Any]]


def logistic(log_odds: ArrayLike) -> Numbers:
    return np.asarray(np.exp(-np.logaddexp(0, np.negative(log_odds))))


def softmax(scores: Numbers) -> Numbers:
    """Along the last axis."""
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
