"""Check the draft, and turn its score into a confidence by the team's own evidence."""

from tierone.domain.conversation.drafts import Draft
from tierone.domain.conversation.turn import Turn
from tierone.models.local.writer import QuotingWriter
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question


def check_confidence(turn: Turn, services: Services) -> State:
    """A stopped draft gives way to the section that the reader chose, if that is sure enough to quote."""
    draft = services.models.checker.check(turn)
    stopped = draft.unsupported if draft else []
    if draft and stopped:
        draft = _quoted_instead(draft, turn, services) or draft
    budget = services.policy.budget(draft.writer if draft else "local")
    if draft and draft.unsupported:
        draft = draft.model_copy(update={"score": 0.0, "confidence": 0.0})
    elif draft:
        draft = draft.model_copy(update={"confidence": round(budget.calibration.apply(draft.score), 5)})
    chance = budget.review_chance(draft.confidence or 0) if draft else 0
    return with_question(turn, draft=draft, stopped=stopped, line=budget.line, review_chance=chance)


def _quoted_instead(stopped: Draft, turn: Turn, services: Services) -> Draft | None:
    if turn.language != "en" or not (stopped.passages or turn.question.facts.confidence):
        return None
    quoted = QuotingWriter(services.settings).draft_from(turn, stopped.passages[:1])
    budget = services.policy.budget("local")
    return quoted if quoted and budget.calibration.apply(quoted.score) >= budget.line else None
