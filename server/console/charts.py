"""Laying out a share over time. Places are percentages, so that a chart fits any width with no script."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from tierone.domain.records.views import Estimate

_TOPS = (0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0)
_LABELS = 5


@dataclass(frozen=True)
class Point:
    x: float
    at: datetime
    estimate: Estimate | None


@dataclass(frozen=True)
class Chart:
    top: float
    points: list[Point]

    def y(self, share: float) -> float:
        return round(100 * (1 - share / self.top), 2)

    @property
    def ticks(self) -> list[float]:
        return [self.top * step / 4 for step in range(5)]

    @property
    def labelled(self) -> list[Point]:
        return self.points[:: -max(-(-len(self.points) // _LABELS), 1)]

    @property
    def line(self) -> str:
        return self._through("share")

    @property
    def band(self) -> str:
        return " ".join([self._through("high"), *reversed(self._through("low").split())])

    def _through(self, figure: str) -> str:
        return " ".join(f"{one.x},{self.y(getattr(one.estimate, figure))}" for one in self.points if one.estimate)


def chart(series: Sequence[tuple[datetime, Estimate | None]], least_top: float) -> Chart:
    highest = min(max([least_top, *(estimate.high for _, estimate in series if estimate)]), 1)
    points = [Point(round(100 * (place + 0.5) / len(series), 2), *one) for place, one in enumerate(series)]
    return Chart(next(top for top in _TOPS if top >= highest), points)
