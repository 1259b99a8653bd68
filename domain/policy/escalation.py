"""When to hand over, and how pressing it is. A new reason is one function here."""

from collections.abc import Callable, Collection

from tierone.domain.conversation.inquiry import Priority
from tierone.domain.conversation.intent import Intent
from tierone.domain.conversation.turn import HandOff, Turn
from tierone.domain.records.customers import Context
from tierone.domain.settings.rule_settings import Rules

Rule = Callable[[Turn, Rules], str | None]
"""Says in a sentence why its reason applies, or gives nothing. The function's name is the reason's code."""

RULES: dict[str, Rule] = {}
DISCRETIONARY = ("vip", "open_tickets")
PRIORITIES: tuple[Priority, ...] = ("low", "medium", "high", "urgent")


def reason(rule: Rule) -> Rule:
    RULES[rule.__name__] = rule
    return rule


def reasons_for(turn: Turn, rules: Rules) -> dict[str, str]:
    """Every reason that applies and is not waived, as its code and a sentence."""
    waived = waived_for(turn, rules)
    return {code: why for code, rule in RULES.items() if code not in waived and (why := rule(turn, rules))}


def waived_for(turn: Turn, rules: Rules) -> list[str]:
    return [code for code in DISCRETIONARY if turn.queue_full and RULES[code](turn, rules)]


@reason
def security(turn: Turn, rules: Rules) -> str | None:
    return "They report fraud or a break-in." if turn.intent.says("security") else None


@reason
def legal(turn: Turn, rules: Rules) -> str | None:
    return "They threaten legal action." if turn.intent.says("legal") else None


@reason
def asked_for_human(turn: Turn, rules: Rules) -> str | None:
    return "They asked for a person." if turn.intent.says("asked_for_human") else None


@reason
def churn_risk(turn: Turn, rules: Rules) -> str | None:
    return "They threaten to leave." if turn.intent.says("churn_risk") else None


@reason
def frustrated(turn: Turn, rules: Rules) -> str | None:
    return "They are frustrated." if turn.intent.sentiment == "frustrated" else None


@reason
def complaint(turn: Turn, rules: Rules) -> str | None:
    return "It is a complaint." if _complains(turn.intent, rules) else None


def _complains(intent: Intent, rules: Rules) -> bool:
    category = rules.all_categories.get(intent.category)
    return "complaint" in (intent.category, category and category.handler)


@reason
def urgent(turn: Turn, rules: Rules) -> str | None:
    unsure = turn.confidence < rules.urgent_draft_confidence
    return "It is urgent, and no answer is certain enough." if turn.intent.urgency == "high" and unsure else None


@reason
def reopened(turn: Turn, rules: Rules) -> str | None:
    is_back = turn.issue and turn.issue.reopened and turn.issue.resolved_by == "staff"
    return "They are back on an issue that staff resolved." if is_back else None


@reason
def repeat_contact(turn: Turn, rules: Rules) -> str | None:
    if turn.issue and turn.issue.contact_count >= turn.threshold:
        return describe_repeat(turn.issue.contact_count, turn.threshold, turn.issue.category)
    return None


def describe_repeat(contact_count: int, threshold: int, category: str) -> str:
    return f"This is contact {contact_count} on the issue, and the threshold for {category} is {threshold}."


@reason
def failed_attempts(turn: Turn, rules: Rules) -> str | None:
    limit = rules.max_failed_attempts + (turn.threshold >= rules.max_threshold)
    return f"{turn.issue.failures} answers did not help." if turn.issue and turn.issue.failures >= limit else None


@reason
def open_tickets(turn: Turn, rules: Rules) -> str | None:
    count = turn.context.open_tickets
    return f"They already have {count} open tickets." if count >= rules.max_open_tickets else None


@reason
def vip(turn: Turn, rules: Rules) -> str | None:
    return "They are marked VIP." if turn.context.vip else None


@reason
def cannot_handle(turn: Turn, rules: Rules) -> str | None:
    if turn.context.lookup_failed:
        return "The look-up of their account failed."
    if turn.facts.needs_staff:
        return turn.facts.needs_staff
    if turn.intent.says("needs_action"):
        return "They ask for something that only staff can do."
    if turn.language != "en" and not (turn.draft and turn.draft.writer == "groq"):
        return "No answer could be written in their language." if turn.searched else None
    if turn.message.has_unread and turn.issue and not turn.issue.has_subject:
        return "What they need may be in an attachment or in forwarded text."
    if turn.issue and turn.issue.clarified and not turn.issue.has_subject:
        return "It is still unclear what they need after one question."
    has_answer = turn.draft and (turn.draft.passages or turn.facts.lines or turn.draft.unsupported)
    return "Nothing in the knowledge answers it." if turn.searched and not has_answer else None


@reason
def unsupported_claim(turn: Turn, rules: Rules) -> str | None:
    if turn.draft and turn.draft.unsupported:
        return f"The draft says what its sources do not: {'; '.join(turn.draft.unsupported[:3])}"
    return None


@reason
def low_confidence(turn: Turn, rules: Rules) -> str | None:
    if turn.line is None or (turn.confidence and turn.confidence >= turn.line):
        return None
    if not turn.draft:
        return "There is no draft to be confident in."
    if turn.line > 1:
        return "No confidence line fits the error budget at present."
    return f"The draft's confidence of {turn.confidence:.2f} is under the line of {turn.line:.2f}."


@reason
def model_error(turn: Turn, rules: Rules) -> str | None:
    if turn.meter.failure and (low_confidence(turn, rules) or turn.language != "en"):
        return f"The model failed ({turn.meter.failure}), and the local path had no confident answer."
    return None


@reason
def draft_only(turn: Turn, rules: Rules) -> str | None:
    return "Draft-only mode is on." if turn.draft_only else None


def priority_of(intent: Intent, context: Context, reasons: Collection[str], rules: Rules) -> Priority:
    points = rules.priority_points
    total = (
        points.high_urgency * (intent.urgency == "high")
        + points.frustrated * (intent.sentiment == "frustrated")
        + points.complaint * _complains(intent, rules)
        + points.loyal * (context.tenure_days > rules.loyal_days)
        + points.many_tickets * (context.open_tickets > rules.many_tickets)
        + points.low_confidence * ("low_confidence" in reasons or "urgent" in reasons)
    )
    if intent.says("security", "legal"):
        total = max(total, points.high_from)
    return PRIORITIES[sum(total >= start for start in (points.medium_from, points.high_from, points.urgent_from))]


def hand_off_for(turn: Turn, rules: Rules) -> HandOff:
    reasons = reasons_for(turn, rules)
    return HandOff(
        reasons=reasons,
        priority=priority_of(turn.intent, turn.context, reasons, rules),
        team=rules.all_categories[turn.intent.category].team,
        inquiry=turn.message.words,
    )
