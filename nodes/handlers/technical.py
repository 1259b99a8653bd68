"""Faults: the next thing to try, and never one that this issue has had already."""

from tierone.domain.conversation.turn import Turn
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question


def handle(turn: Turn, services: Services) -> State:
    attempts = turn.question.issue.attempts if turn.question.issue else []
    return with_question(turn, skip=[attempt.source_id for attempt in attempts if attempt.source_id])
