"""What the desk has done and learned."""

import json

import click

from tierone.cli import options


@click.command()
@options.as_json
def thresholds(as_json: bool) -> None:
    """Print at which contact each category is handed over, and why."""
    from tierone.cli.output import print_table
    from tierone.cli.reach import call
    from tierone.desk.admin.controls import AdminControls

    found = call(AdminControls.thresholds)
    if as_json:
        return click.echo(json.dumps([one.model_dump() for one in found], indent=2))
    return print_table(
        ["category", "threshold", "reason"], [(one.category, one.threshold, one.reason) for one in found]
    )


@click.command()
@click.option("--days", type=click.IntRange(1, 10_000), help="Only the last days. Default: all time.")
@options.as_json
def report(days: int | None, as_json: bool) -> None:
    """Print the service's figures."""
    from tierone.cli.output import print_table
    from tierone.cli.reach import call
    from tierone.desk.desk import Desk

    figures = call(Desk.report, days)
    if as_json:
        return click.echo(figures.model_dump_json(indent=2))
    rows = {
        "Replies": _counts(figures.turns),
        "Answered at once": f"{figures.endings.answered_at_once} ({_percent(figures.automation_rate) or 'none yet'})",
        "After a pick": figures.endings.answered_after_pick,
        "Handed over": figures.endings.handed_over,
        "Escalations": _counts(figures.escalations),
        "Open tickets": figures.open_tickets,
        "Issues": f"{figures.issues}: {_counts(figures.resolutions.model_dump())}",
        "Came back": _percent(figures.return_rate),
        "Satisfaction": _counts(figures.satisfaction),
        "Agent's reply": figures.turn_seconds and f"{figures.turn_seconds:.2f} s on average",
        "Staff's first reply": figures.first_reply_seconds
        and f"{figures.first_reply_seconds / 60:.0f} min at the median",
        "Right category": _percent(figures.classification_accuracy),
        "Model cost": f"${figures.cost:.4f} for {figures.tokens:,} tokens",
        "Undelivered": _counts(figures.undelivered),
        "Error budget": figures.budget.summary,
    }
    return print_table(["", ""], rows.items())


def _counts(counts: dict[str, int]) -> str | None:
    return ", ".join(f"{count} {name}" for name, count in counts.items()) or None


def _percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.1%}"


COMMANDS = [thresholds, report]
