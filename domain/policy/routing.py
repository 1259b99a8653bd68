"""Which stage takes a message next."""

from tierone.domain.conversation.turn import Turn
from tierone.domain.policy.escalation import reasons_for
from tierone.domain.settings.rule_settings import Rules


def route(turn: Turn, rules: Rules) -> str:
    """The stage after `place` is `acknowledge`, `clarify`, `escalate` or the name of a handler."""
    intent, issue = turn.question.intent, turn.question.issue
    if issue is None or issue.status == "with_staff":
        return "acknowledge"
    if turn.message.for_staff:
        return "escalate"
    if intent.is_courtesy:
        return "acknowledge"
    if intent.is_upset:
        return "complaint"
    if intent.urgency == "high" and intent.confidence < rules.urgent_category_confidence:
        return "escalate"
    if not issue.has_subject:
        return "escalate" if reasons_for(turn, rules) else "clarify"
    handler = rules.all_categories[intent.category].handler
    # "Where is my order?" is no billing question, but only the billing handler reads orders.
    return "billing" if handler == "faq" and intent.says("own_record") else handler


def respond_or_escalate(turn: Turn, rules: Rules) -> str:
    return "escalate" if reasons_for(turn, rules) else "respond"
