"""Ask what the customer needs. An issue gets one such question."""

from tierone.domain.conversation.turn import Turn
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question


def clarify(turn: Turn, services: Services) -> State:
    assert turn.question.issue, "only a message on an issue is routed here"
    issue = turn.question.issue.model_copy(update={"clarified": True, "awaits_answer": True})
    return with_question(turn, ending="clarification", answer=turn.say("clarify"), issue=issue)
