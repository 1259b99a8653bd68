"""Turning scores into confidence, by staff's verdicts."""

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel

from tierone.domain.chances import Numbers, logistic

# The pull on the slope and on the shift towards leaving scores as they are, worth a few dozen verdicts.
_PULL, _AS_THEY_ARE = np.array([40.0, 4.0]), np.array([1.0, 0.0])


class Calibration(BaseModel):
    """A straight line in log odds. It never changes which of two drafts is the surer."""

    slope: float = 1.0
    shift: float = 0.0

    def apply(self, score: float) -> float:
        return float(self.of_all(score))

    def of_all(self, scores: ArrayLike) -> Numbers:
        return np.asarray(logistic(self.slope * _log_odds(scores) + self.shift) * np.greater(scores, 0))


def calibrate(scores: Numbers, correct: Numbers, weights: Numbers) -> Calibration:
    """Logistic regression on the log odds, by damped Newton steps."""
    inputs, line = np.array([_log_odds(scores), np.ones(len(scores))]), _AS_THEY_ARE
    for _ in range(30):
        chances = logistic(line @ inputs)
        slope = _PULL * (line - _AS_THEY_ARE) + inputs @ (weights * (chances - correct))
        curve = np.diag(_PULL) + (inputs * weights * np.maximum(chances * (1 - chances), 0.01)) @ inputs.T
        step = np.linalg.solve(curve, slope)
        if (longest := np.abs(step).max()) < 1e-3:
            break
        line = line - step * min(1, 0.5 / longest)
    return Calibration(slope=max(line[0], 0.1), shift=line[1])


def _log_odds(chances: ArrayLike) -> Numbers:
    clipped = np.clip(np.asarray(chances, np.float64), 1e-4, 1 - 1e-4)
    return np.asarray(np.log(clipped / (1 - clipped)))
