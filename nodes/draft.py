"""Have the writer draft an answer from the passages and the facts."""

from tierone.domain.conversation.turn import Turn
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question
from tierone.stores.learning import patterns


def draft(turn: Turn, services: Services) -> State:
    question = turn.question
    with services.db.read() as session:
        question.patterns = patterns.most_successful(session, question.intent.category, services.settings)
    return with_question(turn, draft=services.models.writer.draft(turn))
