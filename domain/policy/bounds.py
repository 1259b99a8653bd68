"""Confidence bounds on a weighted share."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import TypeVar

from tierone.domain.chances import Numbers

Value = TypeVar("Value", float, Numbers)


@dataclass
class WeightedShare:
    hits: float = 0.0
    total: float = 0.0
    squares: float = 0.0

    def add(self, hit: bool, weight: float, count: int = 1) -> None:
        self.hits += hit * weight * count
        self.total += weight * count
        self.squares += weight * weight * count

    @property
    def share(self) -> float:
        return self.hits / self.total if self.total else 0.0

    @property
    def effective_size(self) -> float:
        """How many equally weighted records would say as much (Kish)."""
        return self.total**2 / self.squares if self.squares else 0.0

    def bounds(self, level: float) -> tuple[float, float]:
        """Wilson's lower and upper bound, each one-sided at this level."""
        if not self.total:
            return 0.0, 1.0
        low, high = wilson_bounds(self.share, self.effective_size, level)
        return max(low, 0.0), min(high, 1.0)


def wilson_bounds(share: Value, size: Value, level: float) -> tuple[Value, Value]:
    z = NormalDist().inv_cdf(level)
    centre, scale = share + z * z / (2 * size), 1 + z * z / size
    spread = z * (abs(share * (1 - share)) / size + z * z / (4 * size * size)) ** 0.5
    return (centre - spread) / scale, (centre + spread) / scale
