"""Checking a written draft: first by code, and then by a separate evaluation."""

from collections.abc import Callable
from math import sqrt

from tierone.domain.conversation.drafts import Draft, Evaluation, Passage
from tierone.domain.conversation.turn import Turn
from tierone.domain.text import clip
from tierone.models.remote.caller import ModelCaller
from tierone.models.remote.outputs import Assessment
from tierone.models.remote.requests import inquiry_data, or_local, prompt
from tierone.models.remote.token_budget import quoted
from tierone.models.roles import DraftWriter
from tierone.models.support.check import Support, SupportCheck
from tierone.models.text.words import sentences

_WEIGHT_OF_SUPPORT = 0.2


class RemoteChecker:
    def __init__(
        self, caller: ModelCaller, local: DraftWriter, support: SupportCheck, knowledge_language: Callable[[], str]
    ) -> None:
        self._knowledge_language = knowledge_language
        self._call, self._local, self._support = caller.call, local, support

    def check(self, turn: Turn) -> Draft | None:
        """A written draft that cannot be evaluated gives way to a quoted one."""
        if (draft := turn.question.draft) is None or draft.writer == "local" or draft.unsupported:
            return draft
        return or_local(turn.meter, lambda: self._check(turn, draft), lambda: self._local.draft(turn))

    def _check(self, turn: Turn, draft: Draft) -> Draft:
        """Code goes first. A draft that it stops is not evaluated, so no praise can overrule it."""
        sources = [quoted(passage) for passage in draft.passages]
        links = [passage.url for passage in draft.passages if passage.url]
        known, facts = "\n\n".join([*sources, *links]), "\n".join(turn.question.facts.lines)
        support = self._support(draft.text, known, turn.language, facts, self._knowledge_language())
        if support.faults:
            passages = [_barred_by(support.faults, one) for one in draft.passages]
            return draft.model_copy(update={"unsupported": support.faults, "passages": passages})
        data = inquiry_data(turn) | {"sources": sources, "reply": draft.text}
        found = self._call(Assessment, prompt("evaluate"), data, turn.meter)
        evaluation = Evaluation(**found.model_dump())
        more = [turn.say("more", url=link) for link in links[:1] if link not in draft.text]
        update = {"text": "\n\n".join([draft.text, *more]), "evaluation": evaluation, "unsupported": _faults(found)}
        return draft.model_copy(update=update | {"score": _score(draft.score, evaluation, support)})


def _barred_by(faults: list[str], passage: Passage) -> Passage:
    """A section that gave the model the stopped sentence is not quoted or offered in the draft's place."""
    holds = any(fault.startswith(f'"{clip(one, 100)}" ') for one in sentences(passage.text) for fault in faults)
    return passage.model_copy(update={"mismatch": "It holds a sentence that was stopped."}) if holds else passage


def _faults(found: Assessment) -> list[str]:
    return [
        *(f'"{clip(sentence, 100)}" is not in the sources' for sentence in found.unsupported if sentence.strip()),
        *["it claims an action that was not taken"] * found.claims_action,
        *["it announces a hand-off"] * found.announces_hand_off,
    ]


def _score(by_reader: float, evaluation: Evaluation, support: Support) -> float:
    """The reader, the evaluation and the check can each lower it. How the search rated the section plays no part."""
    substance = min(evaluation.relevance, evaluation.accuracy, sqrt(evaluation.completeness))
    # A draft of which code could compare no sentence counts as half supported.
    supported = 1 - _WEIGHT_OF_SUPPORT * (1 - (support.score or 0.5))
    return sqrt(by_reader) * substance * min(1, 2 * evaluation.tone) * supported
