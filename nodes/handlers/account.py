"""The customer's account: knowledge, and their own plan and standing."""

from tierone.domain.conversation.turn import Turn
from tierone.nodes.drafting import draft_from_knowledge
from tierone.nodes.facts import read_standing
from tierone.nodes.services import Services, Update


def handle(turn: Turn, services: Services) -> Update:
    return draft_from_knowledge(turn, services, facts=read_standing(turn, services))
