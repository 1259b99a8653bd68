"""A greeting, thanks, or a message on an issue that staff own, which the agent does not answer."""

from tierone.domain.conversation.notices import notice
from tierone.domain.conversation.turn import Turn
from tierone.domain.policy.escalation import hand_off_for
from tierone.nodes.services import Services, Update


def acknowledge(turn: Turn, services: Services) -> Update:
    issue, thanks = turn.issue, turn.intent.says("thanks")
    if issue and issue.status == "with_staff":
        return {"outcome": "acknowledgement", "hand_off": hand_off_for(turn, services.settings)}
    if issue and thanks and (issue.status == "open" or issue.resolved_by == "quiet"):
        issue = issue.resolved("customer", turn.message.sent_at)
    answer = "" if turn.draft_only else notice("thanks" if thanks else "greeting", turn.language)
    return {"outcome": "acknowledgement", "answer": answer, "issue": issue}
