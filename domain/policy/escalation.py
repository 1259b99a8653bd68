"""When to hand over, and how pressing it is. A new reason is one function here."""

from collections.abc import Callable, Collection

from tierone.domain.conversation.inquiry import Priority
from tierone.domain.conversation.intent import Intent
from tierone.domain.conversation.turn import HandOff, Question, Turn
from tierone.domain.policy.hand_off_note import Case, compose_note
from tierone.domain.records.customers import Context
from tierone.domain.settings.rule_settings import Rules

Rule = Callable[[Question, Turn, Rules], str | None]
"""Says in a sentence why its reason applies, or gives nothing. The function's name is the reason's code."""

RULES: dict[str, Rule] = {}
DISCRETIONARY = ("vip", "open_tickets")
PRIORITIES: tuple[Priority, ...] = ("low", "medium", "high", "urgent")


def reason(rule: Rule) -> Rule:
    RULES[rule.__name__] = rule
    return rule


def reasons_for(turn: Turn, rules: Rules) -> dict[str, str]:
    """Every reason that applies to the question in hand and is not waived, as its code and a sentence."""
    question, known, waived = turn.question, turn.message.for_staff, waived_for(turn, rules)
    codes = question.intent.alarms if known else [code for code in RULES if code not in waived]
    return known | {code: why for code in codes if (why := RULES[code](question, turn, rules))}


def waived_for(turn: Turn, rules: Rules) -> list[str]:
    return [code for code in DISCRETIONARY if turn.queue_full and RULES[code](turn.question, turn, rules)]


@reason
def security(question: Question, turn: Turn, rules: Rules) -> str | None:
    return "They report fraud or a break-in." if question.intent.says("security") else None


@reason
def legal(question: Question, turn: Turn, rules: Rules) -> str | None:
    return "They threaten legal action." if question.intent.says("legal") else None


@reason
def asked_for_human(question: Question, turn: Turn, rules: Rules) -> str | None:
    return "They asked for a person." if question.intent.says("asked_for_human") else None


@reason
def churn_risk(question: Question, turn: Turn, rules: Rules) -> str | None:
    return "They threaten to leave." if question.intent.says("churn_risk") else None


@reason
def frustrated(question: Question, turn: Turn, rules: Rules) -> str | None:
    return "They are frustrated." if question.intent.sentiment == "frustrated" else None


@reason
def complaint(question: Question, turn: Turn, rules: Rules) -> str | None:
    return "It is a complaint." if _complains(question.intent, rules) else None


def _complains(intent: Intent, rules: Rules) -> bool:
    category = rules.all_categories.get(intent.category)
    return "complaint" in (intent.category, category and category.handler)


@reason
def urgent(question: Question, turn: Turn, rules: Rules) -> str | None:
    unsure = question.confidence < rules.urgent_draft_confidence
    return "It is urgent, and no answer is certain enough." if question.intent.urgency == "high" and unsure else None


@reason
def reopened(question: Question, turn: Turn, rules: Rules) -> str | None:
    is_back = question.issue and question.issue.reopened and question.issue.resolved_by == "staff"
    return "They are back on an issue that staff resolved." if is_back else None


@reason
def repeat_contact(question: Question, turn: Turn, rules: Rules) -> str | None:
    if question.issue and question.issue.contact_count >= question.threshold:
        return describe_repeat(question.issue.contact_count, question.threshold, question.issue.category)
    return None


def describe_repeat(contact_count: int, threshold: int, category: str) -> str:
    return f"This is contact {contact_count} on the issue, and the threshold for {category} is {threshold}."


@reason
def failed_attempts(question: Question, turn: Turn, rules: Rules) -> str | None:
    limit = rules.max_failed_attempts + (question.threshold >= rules.max_threshold)
    return (
        f"{question.issue.failures} answers did not help."
        if question.issue and question.issue.failures >= limit
        else None
    )


@reason
def open_tickets(question: Question, turn: Turn, rules: Rules) -> str | None:
    count = turn.context.earlier_tickets
    return f"They already have {count} open tickets." if count >= rules.max_open_tickets else None


@reason
def vip(question: Question, turn: Turn, rules: Rules) -> str | None:
    return "They are marked VIP." if turn.context.vip else None


@reason
def cannot_handle(question: Question, turn: Turn, rules: Rules) -> str | None:
    if why := needs_staff(question, turn):
        return why
    if question.choice is not None and not question.draft:
        return (
            "The section that they picked is gone." if question.choice else "None of the sections on offer answers it."
        )
    has_answer = question.draft and (question.draft.passages or question.facts.lines or question.draft.unsupported)
    return "Nothing in the knowledge answers it." if question.searched and not has_answer else None


def needs_staff(question: Question, turn: Turn) -> str | None:
    """Says why no section could settle it."""
    if turn.context.lookup_failed:
        return "The look-up of their account failed."
    if question.call or question.no_call:
        return (
            question.no_call or f"They ask for {question.request and question.request.name}, which waits for approval."
        )
    if question.issue and question.issue.asked_order and not question.request:
        return f"They asked for {question.issue.asked_order.action}, and have not said for which order."
    if question.facts.needs_staff:
        return question.facts.needs_staff
    if question.intent.says("needs_action"):
        return "They ask for something that only staff can do."
    if turn.language != "en" and not (question.draft and question.draft.writer == "groq"):
        return "No answer could be written in their language." if question.searched else None
    if turn.message.has_unread and question.issue and not question.issue.has_subject:
        return "What they need may be in an attachment or in forwarded text."
    if question.issue and question.issue.clarified and not question.issue.has_subject:
        return "It is still unclear what they need after one question."
    return None


@reason
def unsupported_claim(question: Question, turn: Turn, rules: Rules) -> str | None:
    if question.draft and question.draft.unsupported:
        return f"The draft says what its sources do not: {'; '.join(question.draft.unsupported[:3])}"
    return None


@reason
def low_confidence(question: Question, turn: Turn, rules: Rules) -> str | None:
    if question.line is None or (question.confidence and question.confidence >= question.line):
        return None
    if question.follows == "detail" and turn.repeats_answer:
        return None
    if not question.draft:
        return "There is no draft to be confident in."
    if question.line > 1:
        return "No confidence line fits the error budget at present."
    return f"The draft's confidence of {question.confidence:.2f} is under the line of {question.line:.2f}."


@reason
def model_error(question: Question, turn: Turn, rules: Rules) -> str | None:
    if turn.meter.failure and (low_confidence(question, turn, rules) or turn.language != "en"):
        return f"The model failed ({turn.meter.failure}), and the local path had no confident answer."
    return None


@reason
def draft_only(question: Question, turn: Turn, rules: Rules) -> str | None:
    return "Draft-only mode is on." if question.draft_only else None


@reason
def taken_over(question: Question, turn: Turn, rules: Rules) -> str | None:
    return "Staff have this conversation." if turn.message.thread and turn.message.thread.silent else None


def priority_of(
    intent: Intent, context: Context, reasons: Collection[str], rules: Rules, *, money_at_stake: bool = False
) -> Priority:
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
    if money_at_stake:
        total = max(total, points.medium_from)
    return PRIORITIES[sum(total >= start for start in (points.medium_from, points.high_from, points.urgent_from))]


def hand_off_for(case: Case, intent: Intent, context: Context, rules: Rules) -> HandOff:
    """Works out the priority, the team and the plain note of any hand-off, whatever started it."""
    return HandOff(
        reasons=case.reasons,
        priority=priority_of(intent, context, case.reasons, rules, money_at_stake=case.double_charge),
        team=rules.all_categories.get(intent.category, rules.all_categories["other"]).team,
        note=compose_note(case),
        inquiry=case.latest if intent.has_subject or not case.issue.has_subject else case.issue.open_question,
        facts=case.facts,
    )


def case_of(turn: Turn, rules: Rules) -> Case:
    """What staff need to know of the question in hand."""
    question = turn.question
    assert question.issue, "only a question on an issue is handed over"
    return Case(
        issue=question.issue,
        latest=question.text if len(turn.questions) > 1 else turn.message.words,
        verified=turn.message.verified,
        reasons=reasons_for(turn, rules),
        facts=question.facts.for_staff,
        draft=question.draft,
        patterns=question.patterns,
        double_charge=question.facts.double_charge,
        has_proposal=bool(question.call),
    )
