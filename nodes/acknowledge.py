"""A greeting, thanks, or a message on an issue that staff own, which the agent does not answer."""

from tierone.domain.conversation.notices import notice
from tierone.domain.conversation.turn import Turn
from tierone.domain.policy.escalation import case_of, hand_off_for
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question


def acknowledge(turn: Turn, services: Services) -> State:
    question, rules = turn.question, services.settings
    issue, thanks = question.issue, question.intent.says("thanks")
    if issue and issue.status == "with_staff":
        hand_off = hand_off_for(case_of(turn, rules), question.intent, turn.context, rules)
        return with_question(turn, ending="acknowledgement", hand_off=hand_off)
    if issue and thanks and (issue.status == "open" or issue.resolved_by == "quiet"):
        issue = issue.resolved("customer", turn.message.sent_at)
    answer = "" if question.draft_only else notice("thanks" if thanks else "greeting", turn.language)
    return with_question(turn, ending="acknowledgement", answer=answer, issue=issue)
