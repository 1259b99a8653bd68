"""The report on labelled questions or past tickets."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from tierone.desk.admin.past_tickets import category_named
from tierone.desk.runtime.scratch import Scratch
from tierone.domain.learning.loading import PastTicket
from tierone.domain.learning.teaching import Gap
from tierone.domain.policy.budget import Budget
from tierone.evals import figures, questions
from tierone.evals.comparison import BaseReport
from tierone.evals.results import Result

Kind = Literal["eval", "replay"]

_GAPS = 10


class Limits(BaseModel):
    max_wrong: float | None = None
    min_automated: float | None = None

    def __str__(self) -> str:
        limits = {"at most {:g}% wrong": self.max_wrong, "at least {:g}% automated": self.min_automated}
        set_ = [words.format(share * 100) for words, share in limits.items() if share is not None]
        return f"It was held to {' and '.join(set_)}." if set_ else ""


class Scores(BaseReport):
    kind: Kind
    limits: Limits
    overall: figures.Rates
    first_third: figures.Rates | None = None
    last_third: figures.Rates | None = None
    budget: Budget
    """As it stood at the end."""
    curve: list[figures.Stretch] = Field([])
    trade_off: list[figures.AtLine]
    calibration: list[figures.Band]
    categories: dict[str, figures.Rates]
    gaps: list[Gap]
    titles: dict[str, str] = Field(exclude=True)
    """Of the sources, by id."""
    results: list[Result]

    @property
    def parts(self) -> dict[str, figures.Rates]:
        parts = {"first third": self.first_third, "last third": self.last_third, "overall": self.overall}
        return {name: rates for name, rates in parts.items() if rates}

    @property
    def mistakes(self) -> list[Result]:
        """The wrong answers that were sent, the most confident first."""
        wrong = [result for result in self.results if result.sent and result.right is False]
        return sorted(wrong, key=lambda result: -(result.confidence or 0))

    @property
    def unjudged(self) -> list[Result]:
        return [result for result in self.results if result.sent and result.right is None]


def score(scratch: Scratch, kind: Kind, file: str, cases: Sequence[questions.Case], limits: Limits) -> Scores:
    """An evaluation is held to the error budget, unless `limits` says otherwise."""
    questions.check(scratch, cases)
    notes = list(_before(scratch, kind, cases))
    results = questions.run(scratch, cases, staffed=kind == "replay")
    overall, budget = figures.rates(results), scratch.desk.controls.budget()
    if kind == "eval" and limits.max_wrong is None:
        limits = limits.model_copy(update={"max_wrong": budget.max_wrong_rate})
    failures = list(_failures(overall, limits))
    scores = Scores(
        kind=kind,
        file=file,
        model=scratch.model,
        passed=not failures,
        failures=failures,
        notes=[*_unjudged(results, kind), *notes, *scratch.cautions()],
        limits=limits,
        overall=overall,
        budget=budget,
        trade_off=figures.trade_off(results),
        calibration=figures.calibration(results),
        categories=figures.by_category(results),
        gaps=scratch.gaps([result.text for result in results if result.is_gap])[:_GAPS],
        titles={source.id: source.title or source.id for source in scratch.desk.knowledge.titles()},
        results=results,
    )
    if kind == "replay":
        scores.curve = figures.learning_curve(results)
        if third := len(results) // 3:
            scores.first_third, scores.last_third = figures.rates(results[:third]), figures.rates(results[-third:])
    return scores


def _failures(overall: figures.Rates, limits: Limits) -> Iterator[str]:
    if (most := limits.max_wrong) is not None:
        if overall.sent and not overall.judged:
            yield "No automatic answer could be judged, so the limit on wrong ones is not shown to hold."
        elif overall.mistakes > most * overall.judged + 1e-9:
            yield (
                f"{overall.mistakes:,} of {overall.judged:,} judged answers were wrong ({overall.wrong:.1%}), "
                f"and the limit is {most * 100:g}%."
            )
    if (least := limits.min_automated) is not None and overall.sent < least * overall.questions - 1e-9:
        yield f"{overall.automated:.1%} were answered automatically, and the least allowed is {least * 100:g}%."


def _before(scratch: Scratch, kind: Kind, cases: Sequence[questions.Case]) -> Iterator[str]:
    if kind == "replay" and not isinstance(cases[0], PastTicket):
        yield "The file has no addresses, so its questions were asked in its order, each by a new customer."
    if scratch.forgotten:
        yield (
            f"Issues in the data folder that date from the first ticket or later ({scratch.forgotten:,}) were left out "
            "of the copy, so that it had not seen the answers."
        )
    if known := scratch.known_examples(case.text for case in cases):
        yield f"The agent already had {known:,} of these questions as examples, which flatters the figures."
    labels = {case.category for case in cases if case.category}
    if foreign := sorted(label for label in labels if not category_named(label, scratch.desk.settings)):
        yield f"Labels that are no category here were passed over: {', '.join(foreign[:10])}."


def _unjudged(results: Sequence[Result], kind: Kind) -> Iterator[str]:
    sent = [result for result in results if result.sent]
    if unnamed := sum(result.expected_sources is None for result in results):
        blind = sum(result.expected_sources is None for result in sent)
        yield (
            f"{unnamed:,} of {len(results):,} rows name no sources, so {blind:,} of the {len(sent):,} automatic "
            "answers cannot be judged and count as neither right nor wrong. "
            + ("Such rows give the error budget no evidence. " if kind == "replay" else "")
            + "Fill in source_ids, with 'none' where nothing answers the question."
        )
    if sourceless := sum(result.source is None and result.expected_sources is not None for result in sent):
        yield f"Answers made from account facts alone ({sourceless:,}) cite no source and cannot be judged."
