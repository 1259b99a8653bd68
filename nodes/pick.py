"""Take the section that the customer picked from the offer. It needs no confidence, since they chose it."""

from tierone.domain.conversation.drafts import Draft
from tierone.domain.conversation.turn import Turn
from tierone.models.local.writer import quoted_for
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question


def pick(turn: Turn, services: Services) -> State:
    question = turn.question
    assert question.issue and question.issue.offer, "only the answer to an open offer is routed here"
    offered = question.issue.offer.sections
    if not question.choice:
        return with_question(
            turn, passages=[*filter(None, (services.sections.section(one.section_id) for one in offered))]
        )
    chosen = offered[question.choice - 1]
    if not (passage := services.sections.section(chosen.section_id)):
        return {}
    passage.chance = passage.source.relevance = chosen.chance
    draft = Draft(
        text=quoted_for(turn, passage),
        writer="local",
        passages=[passage],
        score=chosen.chance,
        confidence=chosen.chance,
    )
    return with_question(turn, draft=draft)
