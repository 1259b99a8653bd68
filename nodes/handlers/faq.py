"""General questions: knowledge alone."""

from tierone.domain.conversation.turn import Turn
from tierone.nodes.services import Services
from tierone.nodes.state import State


def handle(turn: Turn, services: Services) -> State:
    return {}
