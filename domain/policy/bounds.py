"""Confidence bounds on a weighted share."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist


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
        size, share = self.effective_size, self.share
        if not size:
            return 0.0, 1.0
        z = NormalDist().inv_cdf(level)
        centre = share + z * z / (2 * size)
        spread = z * sqrt(max(share * (1 - share), 0) / size + z * z / (4 * size * size))
        scale = 1 + z * z / size
        return max((centre - spread) / scale, 0.0), min((centre + spread) / scale, 1.0)
