"""Prepare the hand-off. `record` stores its ticket, and only then is the customer told."""

from tierone.domain.conversation.turn import Turn
from tierone.domain.policy.escalation import hand_off_for
from tierone.domain.policy.hand_off_note import Case
from tierone.nodes.facts import read_purchases
from tierone.nodes.services import Services, Update


def escalate(turn: Turn, services: Services) -> Update:
    message, issue = turn.message, turn.issue
    assert issue, "only a message on an issue is routed here"
    hand_off = hand_off_for(turn, services.settings)
    hand_off.facts = turn.facts.for_staff or read_purchases(turn, services).for_staff
    memory = services.memory if message.verified else None
    case = Case(
        issue=issue,
        latest=message.words,
        verified=message.verified,
        reasons=hand_off.reasons,
        facts=hand_off.facts,
        draft=turn.draft,
        patterns=turn.patterns,
        memories=memory.recall(message.customer_id, issue.question, turn.meter.remaining / 2) if memory else [],
    )
    hand_off.note = services.model.note(case, turn.meter)
    return {"outcome": "escalation", "hand_off": hand_off, "issue": issue.model_copy(update={"status": "with_staff"})}
