"""Search all the knowledge, whatever the category, for sources that may answer the question."""

from tierone.domain.conversation.turn import Turn
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question


def retrieve(turn: Turn, services: Services) -> State:
    question, rules = turn.question, services.settings
    attempts = question.issue.attempts if question.issue else []
    without = [*question.skip, *(one.source_id for one in attempts if one.failed and one.source_id)]
    # The embedder reads English. Another language would find an article by chance.
    if turn.language == "und":
        return with_question(turn, candidates=[])
    count = rules.max_faqs + rules.max_docs + rules.max_resolutions
    return with_question(turn, candidates=services.library.search(question.query, count, without))
