"""Charts as SVG. Each has its own background and no style sheet, so it looks the same in a report and on GitHub."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil, floor, log10

from tierone.evals.figures import Stretch
from tierone.evals.scores import Scores

BLUE, RED = "#0b62c4", "#c2410c"

_LEFT, _RIGHT = 52, 28
# A band with fewer drafts is mostly chance.
_FEWEST_ON_LINE = 10

Point = tuple[float, float]


def percent(share: float) -> str:
    return f"{round(share * 100, 1):g}%"


@dataclass(frozen=True)
class Mark:
    at: Point
    hint: str
    radius: float = 3.5
    label: str = ""


@dataclass(frozen=True)
class Series:
    lines: Sequence[Sequence[Point]]
    marks: Sequence[Mark]


@dataclass(frozen=True)
class Panel:
    """One pair of axes, both from zero."""

    title: str
    colour: str
    series: Series
    x_title: str
    x_ticks: Sequence[tuple[float, str]]
    x_most: float = 1
    y_most: float = 1
    guide: tuple[Point, Point, str] | None = None
    """A dashed line to compare with, and its name."""
    top: int = 40
    height: int = 230

    @property
    def y_ticks(self) -> list[tuple[float, str]]:
        return _ticks(self.y_most, percent)


@dataclass(frozen=True)
class Chart:
    description: str
    width: int
    panels: list[Panel]

    @property
    def height(self) -> int:
        return self.panels[-1].top + self.panels[-1].height + 56

    def x(self, panel: Panel, value: float) -> float:
        return round(_LEFT + (self.width - _LEFT - _RIGHT) * value / panel.x_most, 1)

    def y(self, panel: Panel, value: float) -> float:
        return round(panel.top + panel.height * (1 - value / panel.y_most), 1)


def learning_curve(scores: Scores) -> Chart:
    """Automation above and, if any answer could be judged, the wrong share below."""
    total, budget, late = scores.overall.questions, scores.budget.max_wrong_rate, scores.last_third
    first, last = scores.results[0].created_at, scores.results[-1].created_at
    automated = _over_time(scores.curve, lambda stretch: stretch.automated)
    wrong = _over_time(scores.curve, lambda stretch: stretch.wrong)
    upper = Panel(
        _titled("Answered automatically", late.automated if late else None),
        BLUE,
        automated,
        x_title=f"Tickets, from {first:%Y-%m-%d} to {last:%Y-%m-%d}" if first and last else "Questions asked",
        x_ticks=[tick for tick in _ticks(total, "{:,.0f}".format) if tick[0] == round(tick[0])],
        x_most=total,
        height=190,
    )
    lower = replace(
        upper,
        title=_titled("Wrong, of those answers", late.wrong if late else None),
        colour=RED,
        series=wrong,
        y_most=_room_for([2 * budget, *(mark.at[1] for mark in wrong.marks)]),
        guide=_budget_line(budget, total),
        top=upper.top + upper.height + 52,
        height=120,
    )
    panels = [replace(upper, x_title="", x_ticks=[]), lower] if wrong.marks else [upper]
    return Chart("The learning curve. " + ". ".join(panel.title for panel in panels), 760, panels)


def _titled(name: str, late: float | None) -> str:
    return name if late is None else f"{name}: {percent(late)} in the last third"


def _over_time(curve: Sequence[Stretch], share_of: Callable[[Stretch], float | None]) -> Series:
    """A point stands at the middle of its stretch. The line breaks where a stretch has no figure."""
    marks = [
        None
        if (share := share_of(one)) is None
        else Mark(((one.first - 1 + one.last) / 2, share), f"{one.first:,} to {one.last:,}: {percent(share)}")
        for one in curve
    ]
    lines = [[mark.at for mark in run if mark] for has_figures, run in groupby(marks, key=bool) if has_figures]
    return Series(lines, [mark for mark in marks if mark])


def trade_off(scores: Scores) -> Chart:
    budget, overall = scores.budget.max_wrong_rate, scores.overall
    marks = [
        Mark((at.automated, at.wrong), f"line {at.line}: {percent(at.automated)} automated, {percent(at.wrong)} wrong")
        for at in scores.trade_off
        if round(at.line * 100) % 10 == 0
    ]
    if overall.automated and overall.wrong is not None:
        marks.append(Mark((overall.automated, overall.wrong), "What the agent did", 6, "this run"))
    line = [(at.automated, at.wrong) for at in scores.trade_off]
    panel = Panel(
        "Wrong answers",
        RED,
        Series([line], marks),
        x_title="Answered automatically",
        x_ticks=_ticks(1, percent),
        y_most=_room_for([2 * budget, overall.wrong or 0, *(wrong for _, wrong in line)]),
        guide=_budget_line(budget, 1),
    )
    return Chart("Wrong answers against automation, as the confidence line is lowered", 440, [panel])


def calibration(scores: Scores) -> Chart:
    most = max(band.drafts for band in scores.calibration)
    marks = [
        Mark(
            (band.confidence, band.right),
            f"{band.drafts:,} drafts at about {band.confidence:.2f}: {percent(band.right)} right",
            round(2.5 + 6 * (band.drafts / most) ** 0.5, 1),
        )
        for band in scores.calibration
    ]
    line = [(band.confidence, band.right) for band in scores.calibration if band.drafts >= _FEWEST_ON_LINE]
    panel = Panel(
        "Drafts that were right",
        BLUE,
        Series([line], marks),
        x_title="Confidence",
        x_ticks=_ticks(1, "{:g}".format),
        guide=((0, 0), (1, 1), ""),
    )
    return Chart("The share of drafts that were right, against their confidence", 440, [panel])


def _budget_line(budget: float, across: float) -> tuple[Point, Point, str]:
    return (0, budget), (across, budget), f"error budget {percent(budget)}"


def _step(most: float) -> float:
    """A round step that gives at most six ticks after zero."""
    power = 10.0 ** floor(log10(most / 6))
    return next(power * factor for factor in (1, 2, 5, 10) if most / (power * factor) <= 6 + 1e-9)


def _ticks(most: float, written: Callable[[float], str]) -> list[tuple[float, str]]:
    values = (round(number * _step(most), 9) for number in range(floor(most / _step(most) + 1e-9) + 1))
    return [(value, written(value)) for value in values]


def _room_for(shares: Sequence[float]) -> float:
    step = _step(max(shares))
    return min(ceil(max(shares) / step - 1e-9) * step, 1)
