"""List the sections that may answer, for the customer to pick from. Only one offer is open at a time."""

from tierone.domain.conversation.offers import Offer, OfferedSection
from tierone.domain.conversation.turn import Turn
from tierone.domain.policy.routing import on_offer
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question


def offer(turn: Turn, services: Services) -> State:
    question, issue = turn.question, turn.question.issue
    assert issue, "only a question on an issue is routed here"
    if question.resumed and issue.offer:
        held = [(services.sections.section(one.section_id), one.chance) for one in issue.offer.sections]
        passages = [passage.model_copy(update={"chance": chance}) for passage, chance in held if passage]
    else:
        passages = on_offer(turn, services.settings)
    queued = any(one.ending == "clarification" for one in turn.questions)
    made = Offer(
        question=question.focus,
        sections=[OfferedSection(section_id=one.section_id, label=one.label, chance=one.chance) for one in passages],
        language=turn.language,
        shown_at=None if queued else turn.message.sent_at,
    )
    return with_question(
        turn,
        ending="clarification",
        answer=turn.say("clarify"),
        suggestions=[one.suggestion for one in passages],
        queued=queued,
        issue=issue.model_copy(update={"offer": made if passages else None, "offered_for": issue.open_question}),
    )
