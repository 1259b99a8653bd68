"""Charts of shares as SVG, for the console and for reports. They need no script and no network."""

import io
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

BLUE, RED, GREY = "#0b62c4", "#c2410c", "#57606a"
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "tierone",
    "font.size": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.edgecolor": "#8c959f",
    **dict.fromkeys(["axes.labelcolor", "xtick.color", "ytick.color", "legend.labelcolor"], GREY),
}
# Matplotlib's settings are global.
_drawing = threading.Lock()


@dataclass(frozen=True)
class Plot:
    """One line of shares. A share that is missing breaks it."""

    x: Sequence[Any]
    shares: Sequence[float | None]
    colour: str = BLUE
    title: str = ""
    x_title: str = ""
    x_format: str = "{x:,.0f}"
    x_most: float | None = None
    least_top: float = 1
    interval: Sequence[tuple[float, float] | None] = ()
    sizes: Sequence[float] | None = None
    """The area of each dot."""
    budget: float | None = None
    diagonal: bool = False
    marked: tuple[float, float, str] | None = None


def as_svg(plots: Sequence[Plot], description: str, inches: tuple[float, float]) -> str:
    """Draws the plots one above the other."""
    # Matplotlib is slow to import.
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with _drawing, rc_context(_STYLE), io.StringIO() as file:
        figure = Figure(inches, layout="constrained")
        for axes, plot in zip(figure.subplots(len(plots), squeeze=False)[:, 0], plots, strict=True):
            _draw(axes, plot)
        figure.savefig(file, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
        return f'<svg role="img" aria-label="{escape(description)}"{file.getvalue().partition("<svg")[2]}'


def _draw(axes: Any, plot: Plot) -> None:
    from matplotlib.dates import DateFormatter
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    shares = np.array(plot.shares, float)
    axes.plot(plot.x, shares, color=plot.colour, linewidth=2, clip_on=False)
    axes.scatter(plot.x, shares, plot.sizes or 18, plot.colour, clip_on=False)
    if plot.interval:
        low, high = np.array([one or (None, None) for one in plot.interval], float).T
        axes.fill_between(plot.x, low, high, color=plot.colour, alpha=0.12, linewidth=0)
        axes.vlines(plot.x, low, high, color=plot.colour, alpha=0.3)
    if plot.budget:
        axes.axhline(plot.budget, color=GREY, linestyle="--", linewidth=1, label=f"error budget {plot.budget * 100:g}%")
    if plot.diagonal:
        axes.plot([0, 1], [0, 1], color=GREY, linestyle="--", linewidth=1)
    if plot.marked:
        axes.scatter(*plot.marked[:2], 60, "#1f2328", label=plot.marked[2], clip_on=False, zorder=3)
    if plot.budget or plot.marked:
        axes.legend(frameon=False)
    axes.set_title(plot.title, loc="left", color=plot.colour, fontweight="bold")
    axes.set(xlabel=plot.x_title, ylim=(0, min(max(plot.least_top, axes.get_ylim()[1]), 1)))
    axes.grid(axis="y", color="#e4e8ec")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    if plot.x_most:
        axes.set_xlim(0, plot.x_most)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=plot.x_most > 1))
        axes.xaxis.set_major_formatter(plot.x_format)
    else:
        axes.set_xticks(plot.x[::-3])
        axes.xaxis.set_major_formatter(DateFormatter("%d %b"))  # type: ignore[no-untyped-call]
