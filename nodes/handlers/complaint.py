"""Complaints and frustrated customers. The rules never let this draft be sent: it is a start for staff."""

from tierone.domain.conversation.turn import Turn
from tierone.nodes.drafting import draft_from_knowledge
from tierone.nodes.facts import read_purchases
from tierone.nodes.services import Services, Update


def handle(turn: Turn, services: Services) -> Update:
    return draft_from_knowledge(turn, services, facts=read_purchases(turn, services))
