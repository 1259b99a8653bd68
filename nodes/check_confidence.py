"""Check the draft, and turn its score into a confidence by the team's own evidence."""

from tierone.domain.conversation.turn import Turn
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question


def check_confidence(turn: Turn, services: Services) -> State:
    draft = services.models.checker.check(turn)
    budget = services.policy.budget(draft.writer if draft else "local")
    if draft:
        draft = draft.model_copy(update={"confidence": round(budget.calibration.apply(draft.score), 5)})
    return with_question(turn, draft=draft, line=budget.line, review_chance=budget.review_rate)
