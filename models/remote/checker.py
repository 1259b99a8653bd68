"""Checking a written draft: first by code, and then by a separate evaluation."""

from math import sqrt

from tierone.domain.conversation.drafts import Draft, Evaluation
from tierone.domain.conversation.turn import Turn
from tierone.domain.policy.hand_off_note import clip
from tierone.models.remote.groq_calls import GroqCaller
from tierone.models.remote.outputs import Assessment
from tierone.models.remote.requests import inquiry_data, or_local, prompt
from tierone.models.remote.token_budget import quoted
from tierone.models.roles import DraftWriter
from tierone.models.support.check import SupportCheck


class RemoteChecker:
    def __init__(self, caller: GroqCaller, local: DraftWriter, support: SupportCheck) -> None:
        self._call, self._local, self._support = caller.call, local, support

    def check(self, turn: Turn) -> Draft | None:
        """A written draft that cannot be evaluated gives way to a quoted one."""
        if (draft := turn.question.draft) is None or draft.writer == "local":
            return draft
        return or_local(turn.meter, lambda: self._check(turn, draft), lambda: self._local.draft(turn))

    def _check(self, turn: Turn, draft: Draft) -> Draft:
        """Code goes first. A draft that it stops is not evaluated, so no praise can overrule it."""
        sources = [quoted(passage) for passage in draft.passages]
        links = [passage.url for passage in draft.passages if passage.url]
        known, facts = "\n\n".join([*sources, *links]), "\n".join(turn.question.facts.lines)
        if faults := self._support(draft.text, known, turn.language, facts).faults:
            return draft.model_copy(update={"unsupported": faults})
        data = inquiry_data(turn) | {"sources": sources, "reply": draft.text}
        found = self._call(Assessment, prompt("evaluate"), data, turn.meter)
        evaluation = Evaluation(**found.model_dump())
        more = [turn.say("more", url=link) for link in links[:1] if link not in draft.text]
        update = {"text": "\n\n".join([draft.text, *more]), "evaluation": evaluation, "unsupported": _faults(found)}
        return draft.model_copy(update=update | {"score": _score(turn, draft, evaluation)})


def _faults(found: Assessment) -> list[str]:
    return [
        *(f'"{clip(sentence, 100)}" is not in the sources' for sentence in found.unsupported if sentence.strip()),
        *["it claims an action that was not taken"] * found.claims_action,
        *["it announces a hand-off"] * found.announces_hand_off,
    ]


def _score(turn: Turn, draft: Draft, evaluation: Evaluation) -> float:
    """The evaluation can lift a draft whose sources were a close call, but not one whose sources were a poor fit."""
    found = max(min(sum(source.relevance for source in draft.sources), 1), turn.question.facts.confidence)
    substance = min(evaluation.relevance, evaluation.accuracy, sqrt(evaluation.completeness))
    return sqrt(found) * substance * min(1, 2 * evaluation.tone)
