"""Prepare the hand-off. `record` stores its ticket, and only then is the customer told."""

from tierone.domain.conversation.turn import Turn
from tierone.domain.policy.escalation import case_of, hand_off_for
from tierone.domain.policy.routing import on_offer
from tierone.nodes.facts import read_purchases
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question


def escalate(turn: Turn, services: Services) -> State:
    message, rules, case = turn.message, services.settings, case_of(turn, services.settings)
    # A message that is known to be for staff must get there whatever is down, so nothing else is asked about it.
    if not message.for_staff:
        facts = turn.question.facts if case.facts else read_purchases(turn, services)
        case.facts, case.double_charge = facts.for_staff, facts.double_charge
        if services.memory and message.verified:
            case.memories = services.memory.recall(message.customer_id, case.issue.question, turn.meter.remaining / 2)
    hand_off = hand_off_for(case, turn.question.intent, turn.context, rules)
    if not message.for_staff:
        hand_off.note = services.models.notes.note(case, turn.meter)
    # A mail cannot be asked which section it needs, so its acknowledgement links the likely ones.
    linked = [one.suggestion for one in on_offer(turn, rules)] if message.channel != "chat" else []
    issue = case.issue.model_copy(update={"offer": None, "asked_order": None})
    return with_question(turn, ending="escalation", hand_off=hand_off, suggestions=linked, issue=issue)
