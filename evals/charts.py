"""Charts as SVG. Each has its own background and no style sheet, so it looks the same in a report and on GitHub."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

from tierone.evals.scores import Scores

BLUE, RED = "#0b62c4", "#c2410c"

_LEFT, _RIGHT, _ABOVE = 52, 28, 40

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
class Panel:
    """One pair of axes, both from zero."""

    title: str
    colour: str
    top: int
    height: int
    x_ticks: Sequence[tuple[float, str]]
    x_most: float
    y_most: float
    line: Sequence[Point]
    marks: Sequence[Mark]
    guide: tuple[Point, Point, str] | None = None
    """A dashed line to compare with, and its name."""
    x_title: str = ""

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
    """Automation above, and what it cost in wrong answers below. A point stands at the middle of its stretch."""
    total, budget = scores.overall.questions, scores.budget.max_wrong_rate
    ticks = [tick for tick in _ticks(total, lambda count: f"{count:,.0f}") if tick[0] == round(tick[0])]
    automated, wrong = [], []
    for stretch in scores.curve:
        middle, span = (stretch.first - 1 + stretch.last) / 2, f"{stretch.first:,} to {stretch.last:,}"
        for marks, share in ((automated, stretch.automated), (wrong, stretch.wrong)):
            if share is not None:
                marks.append(Mark((middle, share), f"{span}: {percent(share)}"))
    first, last = scores.results[0].created_at, scores.results[-1].created_at
    across = f"Tickets, from {first:%Y-%m-%d} to {last:%Y-%m-%d}" if first and last else "Questions asked"
    late = scores.last_third

    def panel(title: str, share: float | None, colour: str, top: int, height: int, marks: list[Mark]) -> Panel:
        is_lower = marks is wrong
        return Panel(
            title + ("" if share is None else f": {percent(share)} in the last third"),
            colour,
            top,
            height,
            x_ticks=ticks if is_lower or not wrong else [],
            x_most=total,
            y_most=_room_for([2 * budget, *(mark.at[1] for mark in marks)]) if is_lower else 1,
            line=[mark.at for mark in marks],
            marks=marks,
            guide=_budget_line(budget, total) if is_lower else None,
            x_title=across if is_lower or not wrong else "",
        )

    panels = [panel("Answered automatically", late and late.automated, BLUE, _ABOVE, 190, automated)]
    if wrong:
        panels.append(panel("Wrong, of those answers", late and late.wrong, RED, _ABOVE + 240, 110, wrong))
    return Chart("The learning curve. " + ". ".join(one.title for one in panels), 760, panels)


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
    most = _room_for([2 * budget, overall.wrong or 0, *(wrong for _, wrong in line)])
    panel = Panel(
        "Wrong answers",
        RED,
        _ABOVE,
        230,
        _ticks(1, percent),
        1,
        most,
        line,
        marks,
        _budget_line(budget, 1),
        "Answered automatically",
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
    line, ideal = [mark.at for mark in marks], ((0.0, 0.0), (1.0, 1.0), "")
    ticks = _ticks(1, lambda confidence: f"{confidence:g}")
    panel = Panel("Drafts that were right", BLUE, _ABOVE, 230, ticks, 1, 1, line, marks, ideal, "Confidence")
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
