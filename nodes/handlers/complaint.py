"""Complaints and frustrated customers. The rules never let this draft be sent: it is a start for staff."""

from tierone.domain.conversation.turn import Turn
from tierone.nodes.facts import read_purchases
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question


def handle(turn: Turn, services: Services) -> State:
    return with_question(turn, facts=read_purchases(turn, services))
