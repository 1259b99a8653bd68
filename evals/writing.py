"""A report as a table, as JSON, as a page that needs no other file, and its learning curve as a picture."""

from collections.abc import Callable
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from tierone.domain.errors import Unavailable
from tierone.evals import charts
from tierone.evals.answers import AnswerReport
from tierone.evals.figures import Rates
from tierone.evals.scores import Scores
from tierone.evals.suite import SuiteResult

Report = Scores | SuiteResult | AnswerReport


def share(value: float | None) -> str:
    return "-" if value is None else f"{value:.1%}"


def _interval(rates: Rates) -> str:
    return "{:.1%}–{:.1%}".format(*rates.wrong_interval) if rates.wrong_interval else "-"


_ROWS: dict[str, Callable[[Rates], str]] = {
    "Questions": lambda rates: f"{rates.questions:,}",
    "Automated": lambda rates: share(rates.automated),
    "Answers judged": lambda rates: f"{rates.judged:,} of {rates.sent:,}",
    "Wrong": lambda rates: share(rates.wrong) if rates.judged or not rates.sent else "unknown",
    "90% interval": _interval,
    "Drawn for review": lambda rates: share(rates.reviewed),
    "Rightly answered": lambda rates: share(rates.answered),
    "Right category": lambda rates: share(rates.right_category),
}


def table_rows(scores: Scores) -> dict[str, list[str]]:
    """Each figure that the run has, with a cell for each of its parts."""
    rows = {name: [cell(rates) for rates in scores.parts.values()] for name, cell in _ROWS.items()}
    return {name: cells for name, cells in rows.items() if set(cells) != {"-"}}


def headline(report: Report) -> dict[str, str]:
    """The figures by which two runs on the same cases are compared."""
    if isinstance(report, SuiteResult):
        played = report.conversations
        return {"Conversations passed": f"{sum(one.passed for one in played)} of {len(played)}"}
    if isinstance(report, AnswerReport):
        return {name.capitalize(): share(value) for name, value in report.overall if name != "words"}
    return {name: cells[-1] for name, cells in table_rows(report).items()}


_TEMPLATES = Environment(
    loader=PackageLoader("tierone.evals", "."), autoescape=True, trim_blocks=True, undefined=StrictUndefined
)
_TEMPLATES.filters |= {"share": share, "within_file": lambda place: place.rpartition(", ")[2]}


def as_html(report: Report) -> str:
    if not isinstance(report, Scores):
        return _TEMPLATES.get_template(f"{report.kind}.html").render(report=report)
    return _TEMPLATES.get_template("scores.html").render(report=report, rows=table_rows(report), charts=charts)


def write(report: Report, file: Path) -> None:
    """In the form that the file's extension names."""
    kind = file.suffix.lower()
    if kind == ".svg" and isinstance(report, Scores):
        text = charts.learning_curve(report)
    else:
        text = as_html(report) if kind == ".html" else report.model_dump_json(indent=2)
    try:
        file.write_text(text + "\n", encoding="utf-8")
    except OSError as error:
        raise Unavailable(f"{file} cannot be written ({error.strerror}).") from error
