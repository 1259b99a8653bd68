"""Faults: the next thing to try, and never one that this issue has had already."""

from tierone.domain.conversation.turn import Turn
from tierone.nodes.drafting import draft_from_knowledge
from tierone.nodes.services import Services, Update


def handle(turn: Turn, services: Services) -> Update:
    tried = [attempt.source_id for attempt in turn.issue.attempts if attempt.source_id] if turn.issue else []
    return draft_from_knowledge(turn, services, without=tried)
