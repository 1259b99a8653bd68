"""Which stage takes a message next."""

from tierone.domain.conversation.drafts import Passage
from tierone.domain.conversation.offers import MOST_OFFERED, likely
from tierone.domain.conversation.turn import Turn
from tierone.domain.policy.escalation import needs_staff, reasons_for
from tierone.domain.settings.rule_settings import Rules


def route(turn: Turn, rules: Rules) -> str:
    """The stage after `place` is an ending, `pick` or the name of a handler."""
    question = turn.question
    intent, issue = question.intent, question.issue
    if issue and question.request and (issue.status == "with_staff" or question.request.order_id):
        return "propose_action"
    if issue is None or issue.status == "with_staff":
        return "acknowledge"
    if question.resumed:
        return "offer"
    if question.choice is not None:
        return "pick"
    if turn.message.for_staff:
        return "escalate"
    if intent.is_courtesy:
        return "acknowledge"
    if intent.is_upset:
        return "complaint"
    if intent.urgency == "high" and intent.confidence < rules.urgent_category_confidence:
        return "propose_action" if question.request else "escalate"
    if issue.asked_order and not question.request:
        return "escalate"
    if not issue.has_subject:
        return "escalate" if reasons_for(turn, rules) else "clarify"
    handler = rules.all_categories[intent.category].handler
    # "Where is my order?" is no billing question, but only the billing handler reads orders.
    return "billing" if handler == "faq" and intent.says("own_record") else handler


def ending_for(turn: Turn, rules: Rules) -> str:
    """The stage after the confidence check is `respond`, `offer`, `propose_action` or `escalate`."""
    if turn.question.request:
        return "propose_action"
    if not reasons_for(turn, rules):
        return "respond"
    return "offer" if turn.message.channel == "chat" and on_offer(turn, rules) else "escalate"


def on_offer(turn: Turn, rules: Rules) -> list[Passage]:
    """Gives the likely sections, if doubt about which one answers is all that holds the answer back."""
    question, issue = turn.question, turn.question.issue
    if not (rules.offers and issue) or question.choice is not None or issue.offered_for == issue.open_question:
        return []
    if question.facts.double_charge:
        return []
    doubts = {"low_confidence", "unsupported_claim", *["cannot_handle"] * (not needs_staff(question, turn))}
    if not doubts.issuperset(reasons_for(turn, rules)):
        return []
    sent = {one.section_id or "" for one in turn.sent}
    if not question.read_by_model or turn.meter.failure:
        return likely(question.passages, sent, rules.offer_floor)
    # The reader knows better than the search. A section is quoted as it stands, and so only to those who read English.
    chosen = question.draft.passages if question.draft and turn.language == "en" else []
    return [one for one in chosen if one.section_id not in sent and not one.mismatch][:MOST_OFFERED]


def after_proposal(turn: Turn, rules: Rules) -> str:
    """A question about the order, and a call that runs alone, end the question. All else goes to staff."""
    question = turn.question
    if question.ending or not (question.call or question.no_call):
        return next_question(turn, rules)
    return "acknowledge" if question.issue and question.issue.status == "with_staff" else "escalate"


def next_question(turn: Turn, rules: Rules) -> str:
    return "record" if turn.question.ending else "place"
