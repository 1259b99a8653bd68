"""The charts of a report."""

from dataclasses import replace

from tierone.desk.charts import RED, Plot, as_svg
from tierone.evals.scores import Scores


def learning_curve(scores: Scores) -> str:
    """Shows automation above and, if any answer could be judged, the wrong share below."""
    budget, late = scores.budget.max_wrong_rate, scores.last_third
    first, last = scores.results[0].created_at, scores.results[-1].created_at
    upper = Plot(
        [(one.first - 1 + one.last) / 2 for one in scores.curve],
        [one.automated for one in scores.curve],
        title=_titled("Answered automatically", late.automated if late else None),
        x_title=f"Tickets, from {first:%Y-%m-%d} to {last:%Y-%m-%d}" if first and last else "Questions asked",
        x_most=scores.overall.questions,
    )
    wrong, title = [one.wrong for one in scores.curve], _titled("Wrong, of those answers", late.wrong if late else None)
    lower = replace(upper, shares=wrong, title=title, colour=RED, least_top=2 * budget, budget=budget)
    plots = [replace(upper, x_title=""), lower] if any(share is not None for share in wrong) else [upper]
    return as_svg(plots, "The learning curve. " + ". ".join(plot.title for plot in plots), (8, 2.4 * len(plots)))


def trade_off(scores: Scores) -> str:
    budget, overall = scores.budget.max_wrong_rate, scores.overall
    plot = Plot(
        [at.automated for at in scores.trade_off],
        [at.wrong for at in scores.trade_off],
        RED,
        "Wrong answers",
        "Answered automatically",
        "{x:.0%}",
        x_most=1,
        least_top=2 * budget,
        sizes=[18 * (round(at.line * 100) % 10 == 0) for at in scores.trade_off],
        budget=budget,
        marked=(overall.automated or 0, overall.wrong, "this run") if overall.wrong is not None else None,
    )
    return as_svg([plot], "Wrong answers against automation, as the confidence line is lowered", (4.6, 3.4))


def calibration(scores: Scores) -> str:
    bands = scores.calibration
    plot = Plot(
        [band.confidence for band in bands],
        [band.right for band in bands],
        title="Drafts that were right",
        x_title="Confidence",
        x_format="{x:g}",
        x_most=1,
        sizes=[12 + 150 * band.drafts / max(one.drafts for one in bands) for band in bands],
        diagonal=True,
    )
    return as_svg([plot], "The share of drafts that were right, against their confidence", (4.6, 3.4))


def _titled(name: str, late: float | None) -> str:
    return name if late is None else f"{name}: {round(late * 100, 1):g}% in the last third"
