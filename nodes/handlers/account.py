"""The customer's account: knowledge, and their own plan and standing."""

from tierone.domain.conversation.turn import Turn
from tierone.nodes.facts import read_standing
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question


def handle(turn: Turn, services: Services) -> State:
    return with_question(turn, facts=read_standing(turn, services))
