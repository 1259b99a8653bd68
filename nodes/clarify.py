"""Ask what the customer needs. An issue gets one such question."""

from tierone.domain.conversation.notices import notice
from tierone.domain.conversation.turn import Turn
from tierone.nodes.services import Services, Update


def clarify(turn: Turn, services: Services) -> Update:
    assert turn.issue, "only a message on an issue is routed here"
    issue = turn.issue.model_copy(update={"clarified": True, "awaits_answer": True})
    return {"outcome": "clarification", "answer": notice("clarify", turn.language), "issue": issue}
