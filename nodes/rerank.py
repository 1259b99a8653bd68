"""Keep the best candidates, and choose the passage of each that answers the question."""

from tierone.domain.conversation.turn import Turn
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question


def rerank(turn: Turn, services: Services) -> State:
    question = turn.question
    passages = services.library.passages(question.query, question.candidates or [], services.settings)
    return with_question(turn, passages=passages)
