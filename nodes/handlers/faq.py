"""General questions: knowledge alone."""

from tierone.domain.conversation.turn import Turn
from tierone.nodes.drafting import draft_from_knowledge
from tierone.nodes.services import Services, Update


def handle(turn: Turn, services: Services) -> Update:
    return draft_from_knowledge(turn, services)
