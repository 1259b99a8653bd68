"""Have the reranker read the best candidates, and put the sections of all wordings in one order."""

from itertools import zip_longest

from tierone.domain.conversation.drafts import Passage
from tierone.domain.conversation.turn import Turn
from tierone.knowledge.search.section_search import RANKED
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question


def rerank(turn: Turn, services: Services) -> State:
    """What only another wording finds is for the remote reader to judge, and has no chance of being quoted unread."""
    question, search = turn.question, services.sections
    found, others = question.candidates or [], turn.other_wordings
    own = len(found) - len(others)
    ranked = [one for passages in found[:own] for one in search.rerank(question.focus, passages)]
    best: dict[str | None, Passage] = {}
    for passage in sorted(ranked, key=lambda one: -one.chance):
        best.setdefault(passage.section_id, passage)
    rankings = [list(best.values()), *map(search.rerank, others, found[own:])]
    merged = {
        one.section_id: best.get(one.section_id) or one.model_copy(update={"chance": 0.0, "evidence": {}})
        for rank in zip_longest(*rankings)
        for one in rank
        if one
    }
    return with_question(turn, candidates=[], passages=list(merged.values())[:RANKED])
