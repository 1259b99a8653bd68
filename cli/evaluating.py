"""Trying the agent on a scratch copy."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from tierone.cli import options
from tierone.domain.errors import TieroneError

if TYPE_CHECKING:
    from tierone.desk.runtime.scratch import Scratch
    from tierone.domain.learning.loading import DateOrder
    from tierone.evals.scores import Scores
    from tierone.evals.writing import Report


class CannotRun(click.ClickException):
    """Exit code 1 is kept for a run that failed its checks."""

    exit_code = 2


def _outputs(*kinds: str) -> Callable[[Callable[..., Any]], Any]:
    def writable(_: click.Context, __: click.Parameter, files: tuple[Path, ...]) -> tuple[Path, ...]:
        """Now, and not after a long run."""
        for file in files:
            if file.suffix.lower() not in kinds:
                raise click.BadParameter(f"{file.name} must end in {' or '.join(kinds)}")
            if not file.parent.is_dir() or not os.access(file if file.exists() else file.parent, os.W_OK):
                raise click.BadParameter(f"{file} cannot be written: its folder is missing, or it is read-only")
        return files

    about = f"Write a report, in the form that its name ends in: {', '.join(kinds)}. Repeat it for several."
    return click.option("-o", "--output", "outputs", multiple=True, type=options.FILE, callback=writable, help=about)


def _share(name: str, about: str) -> Callable[[Callable[..., Any]], Any]:
    return click.option(name, type=click.FloatRange(0, 1), metavar="SHARE", help=about)


_knowledge = click.option(
    "--knowledge",
    multiple=True,
    type=options.KNOWLEDGE,
    help="Start from this knowledge alone, instead of a copy of the data folder.",
)
_min_automated = _share("--min-automated", "Fail if a smaller share of the questions is answered automatically.")


@click.command("eval")
@click.argument("path", type=options.FILE)
@_knowledge
@_share("--max-wrong", "Fail if a larger share of the answers is wrong. Default: the error budget.")
@_min_automated
@options.columns
@_outputs(".html", ".json")
@options.as_json
def eval_(
    path: Path,
    knowledge: tuple[Path, ...],
    max_wrong: float | None,
    min_automated: float | None,
    columns: dict[str, str],
    outputs: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Score the agent on labelled questions or scripted conversations, on a scratch copy.

    With a remote model set, the local models run too, and the two are shown side by side.

    Exits with 0 if it passes, 1 if it fails, and 2 if it cannot be run.
    """
    from tierone.desk.runtime.scratch import SUITES, read_answer_cases, read_questions, read_suite
    from tierone.evals.answers import judge_answers
    from tierone.evals.scores import Limits, score
    from tierone.evals.suite import play_suite

    with _running():
        limits = Limits(max_wrong=max_wrong, min_automated=min_automated)
        if path.suffix.lower() in SUITES:
            if columns or (max_wrong, min_automated) != (None, None):
                raise click.UsageError("--max-wrong, --min-automated and --column are for labelled questions only.")
            conversations = read_suite(path)
            report = _compared(knowledge, lambda scratch: play_suite(scratch, path.name, conversations))
        elif cases := read_answer_cases(path, columns):
            report = _compared(knowledge, lambda scratch: judge_answers(scratch, path.name, cases, limits))
        else:
            questions = read_questions(path, columns)
            report = _compared(knowledge, lambda scratch: score(scratch, "eval", path.name, questions, limits))
        _finish(report, outputs, as_json)


@click.command()
@click.argument("path", type=options.FILE)
@_knowledge
@_share("--max-wrong", "Fail if a larger share of the answers is wrong.")
@_min_automated
@options.columns
@options.date_order
@_outputs(".html", ".json", ".svg")
@options.as_json
def replay(
    path: Path,
    knowledge: tuple[Path, ...],
    max_wrong: float | None,
    min_automated: float | None,
    columns: dict[str, str],
    date_order: "DateOrder | None",
    outputs: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Run past tickets through the agent in date order, learning as it goes, on a scratch copy.

    Labelled questions are run in the file's order. An .svg report is the learning curve alone.
    """
    from tierone.channels.past_tickets import read_past
    from tierone.desk.runtime.scratch import holds_questions, is_export, read_questions
    from tierone.evals.scores import Limits, score

    with _running():
        tickets = (
            []
            if (columns or not is_export(path)) and holds_questions(path, columns)
            else read_past(path, columns, date_order, partial(click.echo, err=True))
        )
        cases, limits = (
            tickets or read_questions(path, columns),
            Limits(max_wrong=max_wrong, min_automated=min_automated),
        )
        with _scratch(knowledge, tickets[0].created_at if tickets else None) as scratch:
            cases = scratch.desk.past.labelled(tickets) if tickets else cases
            report = score(scratch, "replay", path.name, cases, limits)
        _finish(report, outputs, as_json)


@contextmanager
def _running() -> Iterator[None]:
    try:
        yield
    except TieroneError as error:
        raise CannotRun(str(error)) from None


def _compared(knowledge: Sequence[Path], run: Callable[["Scratch"], "Report"]) -> "Report":
    """Whether it passes is decided by the models that the desk is set to use."""
    from tierone.evals.comparison import Side
    from tierone.evals.writing import headline

    with _scratch(knowledge) as scratch:
        report = run(scratch)
        if not scratch.desk.settings.has_remote_model:
            return report
        remote = Side.of(scratch, headline(report))
    with _scratch(knowledge, local=True) as scratch:
        report.comparison = [Side.of(scratch, headline(run(scratch))), remote]
    return report


@contextmanager
def _scratch(knowledge: Sequence[Path], start: datetime | None = None, *, local: bool = False) -> Iterator["Scratch"]:
    from tierone.cli.output import showing_progress
    from tierone.cli.reach import call
    from tierone.cli.settings import read_settings
    from tierone.desk.admin.upkeep import Upkeep
    from tierone.desk.runtime.scratch import scratch_desk

    settings = read_settings().without_remote_model() if local else read_settings()
    # Opening a data folder that is not there would make one.
    copies = not knowledge and (settings.database_url or settings.home.expanduser().exists())
    origin = (lambda folder: call(Upkeep.copy_to, folder)) if copies else knowledge
    with showing_progress(), scratch_desk(settings, origin, start) as scratch:
        yield scratch


def _finish(report: "Report", outputs: Sequence[Path], as_json: bool) -> None:
    from tierone.evals.writing import write

    if as_json:
        click.echo(report.model_dump_json(indent=2))
    else:
        _print(report)
    for file in outputs:
        write(report, file)
        click.echo(f"Wrote {file}", err=True)
    if not report.passed:
        raise click.exceptions.Exit(1)


def _print(report: "Report") -> None:
    from tierone.cli.output import print_table
    from tierone.evals.answers import AnswerReport, Grade
    from tierone.evals.suite import SuiteResult

    if isinstance(report, SuiteResult):
        print_table(["", ""], [("passed" if one.passed else "FAILED", one.name) for one in report.conversations])
        ending = [report.summary]
    elif isinstance(report, AnswerReport):
        grades = get_args(Grade)
        print_table(["", *grades], [(kind, *(own.get(one, 0) for one in grades)) for kind, own in report.kinds.items()])
        ending = [", ".join(f"{name} {'-' if value is None else round(value, 3)}" for name, value in report.overall)]
    else:
        _print_scores(report)
        ending = [f"Passed. {report.limits}"] if report.passed and str(report.limits) else []
    if report.comparison:
        click.echo()
        rows = [(name, *cells) for name, cells in report.compared_rows.items()]
        print_table(["", *(side.model for side in report.comparison)], rows)
    lines = [*(f"Note: {note}" for note in report.notes), *(f"Failed: {one}" for one in report.failures), *ending]
    click.echo("\n".join(["", *lines]), nl=bool(lines))


def _print_scores(scores: "Scores") -> None:
    from tierone.cli.output import print_table
    from tierone.evals.writing import table_rows

    print_table(["", *scores.parts], [(name, *cells) for name, cells in table_rows(scores).items()])
    if hand_offs := scores.overall.hand_offs:
        click.echo()
        print_table(
            ["not answered for", *scores.parts, "as the only reason"],
            [
                (one.reason, *(rates.held_back_by(one.reason) for rates in scores.parts.values()), one.alone)
                for one in hand_offs
            ],
        )
    click.echo(f"\nError budget: {scores.budget.summary}")


COMMANDS: list[click.Command] = [eval_, replay]
