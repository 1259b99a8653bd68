"""Judging the agent as a customer does: by whether the words of the reply answer them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from statistics import median
from typing import Literal

from pydantic import BaseModel

from tierone.desk.runtime.scratch import Scratch
from tierone.domain.conversation.entities import words_in
from tierone.domain.conversation.inquiry import Inquiry, Reply
from tierone.domain.learning.eval_cases import AnswerCase, Need, holds_any
from tierone.domain.progress import report_progress
from tierone.evals.comparison import BaseReport
from tierone.evals.figures import share
from tierone.evals.picking import pick_from_offers
from tierone.evals.questions import check, new_address
from tierone.evals.scores import Limits

Grade = Literal["good", "chosen", "long", "partly", "wrong", "passed"]
# In words, for each question.
_LONGEST = 300


class GradedTurn(BaseModel):
    place: str
    kind: str
    language: str
    text: str
    needs: list[Need]
    result: Grade
    replies: list[Reply]
    """The first, and then one for each pick."""


class AnswerFigures(BaseModel):
    good: float | None
    """Answered at once with the right words, of the English turns that have an answer."""
    helped: float | None
    """That, or after a pick."""
    wrong: float | None
    """Of the answers given at once."""
    asked: float | None
    """Of all turns, those that got an offer or a question."""
    words: float | None
    """The median length of a good answer."""


class AnswerReport(BaseReport):
    kind: Literal["answers"] = "answers"
    limits: Limits
    overall: AnswerFigures
    kinds: dict[str, dict[Grade, int]]
    turns: list[GradedTurn]


def judge_answers(scratch: Scratch, file: str, cases: Sequence[AnswerCase], limits: Limits) -> AnswerReport:
    """It is held to the error budget, unless `limits` says otherwise."""
    check(scratch, [])
    turns: list[GradedTurn] = []
    for number, case in enumerate(cases, 1):
        turns += _play(scratch, case)
        report_progress("Asking", number, len(cases))
    if limits.max_wrong is None:
        limits = limits.model_copy(update={"max_wrong": scratch.desk.controls.budget().max_wrong_rate})
    overall, failures = figures(turns), []
    if overall.wrong is not None and limits.max_wrong is not None and overall.wrong > limits.max_wrong:
        failures.append(f"{overall.wrong:.1%} of the answers were wrong, and the limit is {limits.max_wrong * 100:g}%.")
    if (automated := len(_at_once(turns)) / len(turns)) < (limits.min_automated or 0):
        failures.append(f"{automated:.1%} were answered at once, and the least allowed is {limits.min_automated:.1%}.")
    kinds = {turn.kind: Counter(one.result for one in turns if one.kind == turn.kind) for turn in turns}
    return AnswerReport(
        file=file,
        model=scratch.model,
        passed=not failures,
        failures=failures,
        notes=list(scratch.cautions()),
        limits=limits,
        overall=overall,
        kinds=kinds,
        turns=turns,
    )


def _play(scratch: Scratch, case: AnswerCase) -> Iterator[GradedTurn]:
    """The customer is forgotten afterwards, so that their picks teach nothing."""
    email = new_address()
    for number, turn in enumerate(case.turns):
        scratch.clock.now += timedelta(seconds=1)
        inquiry = Inquiry(email=email, text=turn.text, channel=case.channel, verified=True)
        first, phrases = scratch.desk.ask(inquiry), [phrase for need in turn.needs for phrase in need.any]
        replies = [first, *pick_from_offers(scratch.desk, inquiry, first, phrases, max(len(turn.needs), 1))]
        yield GradedTurn(
            place=case.place,
            kind="plain" if case.kind == "follow-up" and not number else case.kind,
            language=case.language,
            text=turn.text,
            needs=turn.needs,
            result=grade(replies, turn.needs),
            replies=replies,
        )
    scratch.forget(email)


def grade(replies: Sequence[Reply], needs: Sequence[Need]) -> Grade:
    last, has_picked = replies[-1], len(replies) > 1
    met = [any(holds_any(reply.message, need.any) for reply in replies) for need in needs]
    if last.type != "automated" or last.ticket_id:
        return "partly" if any(met) else "passed"
    if not needs or not all(met):
        return "passed" if has_picked else "wrong"
    if len(words_in(last.message)) > _LONGEST * len(needs):
        return "long"
    return "chosen" if has_picked else "good"


def figures(turns: Sequence[GradedTurn]) -> AnswerFigures:
    answerable = [turn.result for turn in turns if turn.needs and turn.language == "en"]
    lengths = [len(words_in(turn.replies[0].message)) for turn in turns if turn.result == "good"]
    return AnswerFigures(
        good=share([result == "good" for result in answerable]),
        helped=share([result in ("good", "chosen") for result in answerable]),
        wrong=share([turn.result == "wrong" for turn in _at_once(turns)]),
        asked=share([turn.replies[0].type == "clarification" for turn in turns]),
        words=median(lengths) if lengths else None,
    )


def _at_once(turns: Sequence[GradedTurn]) -> list[GradedTurn]:
    return [turn for turn in turns if len(turn.replies) == 1 and turn.result in ("good", "long", "wrong")]
