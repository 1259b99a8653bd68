"""Have the reranker read the best candidates, and put the sections of all wordings in one order."""

from tierone.domain.conversation.drafts import Passage
from tierone.domain.conversation.turn import Turn
from tierone.knowledge.search.section_search import RANKED
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question


def rerank(turn: Turn, services: Services) -> State:
    question = turn.question
    ranked = [one for found in question.candidates or [] for one in services.sections.rerank(question.focus, found)]
    best: dict[str | None, Passage] = {}
    for passage in sorted(ranked, key=lambda one: -one.chance):
        best.setdefault(passage.section_id, passage)
    return with_question(turn, candidates=[], passages=list(best.values())[:RANKED])
