"""Small talk, a sales pitch, or a message on an issue that is with staff, which the agent does not answer."""

from datetime import timedelta

from tierone.domain.conversation.issues import Issue
from tierone.domain.conversation.turn import Turn
from tierone.domain.policy.escalation import case_of, hand_off_for
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question


def acknowledge(turn: Turn, services: Services) -> State:
    question, rules = turn.question, services.settings
    issue, intent = question.issue, question.intent
    if issue and issue.status == "with_staff":
        hand_off = hand_off_for(case_of(turn, rules), intent, turn.context, rules)
        if tells := _is_due_status(turn, issue, timedelta(minutes=rules.status_notice_minutes)):
            issue = issue.model_copy(update={"told_at": turn.message.sent_at})
        return with_question(turn, ending="acknowledgement", hand_off=hand_off, tells_status=tells, issue=issue)
    if intent.says("sales_pitch"):
        return with_question(turn, ending="ignored")
    if issue and intent.says("thanks") and (issue.status == "open" or issue.resolved_by == "quiet"):
        issue = issue.resolved("customer", turn.message.sent_at)
    notice = _notice_for(turn)
    return with_question(turn, ending="acknowledgement", answer=turn.say(notice) if notice else "", issue=issue)


def _is_due_status(turn: Turn, issue: Issue, pause: timedelta) -> bool:
    """A chat that waits for staff is told so now and then, and whenever it asks."""
    intent, message = turn.question.intent, turn.message
    if message.channel != "chat" or turn.waiting.staff_have_chat or message.for_staff:
        return False
    if intent.says("asks_status", "greeting", "asked_for_human") or len(turn.questions) > 1:
        return True
    return not intent.is_courtesy and not (issue.told_at and message.sent_at - issue.told_at < pause)


def _notice_for(turn: Turn) -> str | None:
    intent = turn.question.intent
    for signal, notice in (("asks_if_bot", "bot"), ("praise", "praise"), ("thanks", "thanks")):
        if signal in intent.signals:
            return notice
    if not intent.says("greeting"):
        return None
    if turn.has_answered and intent.says("asks_status"):
        return "here"
    return "greeting_again" if turn.has_replied or turn.message.channel == "email" else "greeting"
