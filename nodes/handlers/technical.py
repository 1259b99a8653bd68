"""Faults: the next thing to try, and never one that an earlier sitting on this issue has had."""

from tierone.domain.conversation.turn import Turn
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question


def handle(turn: Turn, services: Services) -> State:
    attempts = turn.question.issue.attempts if turn.question.issue else []
    return with_question(turn, skip=services.sections.ruled_out([one for one in attempts if one not in turn.sent]))
