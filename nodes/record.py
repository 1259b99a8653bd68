"""Commit all that the turn did, in one transaction, unless staff got there first."""

from tierone.domain.conversation.inquiry import Reply
from tierone.domain.conversation.issues import Issue
from tierone.domain.conversation.notices import acknowledgement
from tierone.domain.conversation.trace import Trace
from tierone.domain.conversation.turn import HandOff, Turn
from tierone.domain.policy.decisions import Choice
from tierone.domain.policy.escalation import waived_for
from tierone.nodes.services import Services, Update
from tierone.stores.conversations import issues, messages, turns
from tierone.stores.escalation import decisions, tickets
from tierone.stores.learning import reviews
from tierone.stores.sql.database import Transaction


def record(turn: Turn, services: Services) -> Update:
    message, draft = turn.message, turn.draft
    assert turn.outcome, "the stage before this one decides the outcome"
    reply = Reply(
        type=turn.outcome,
        message=turn.answer,
        confidence=draft.confidence if draft else None,
        sources=draft.sources if draft else [],
        intent=turn.intent,
        conversation_id=message.conversation_id,
        threshold_used=turn.threshold,
    )
    trace = Trace(
        path=[*turn.path, "record"],
        line=turn.line,
        rules=turn.hand_off.reasons if turn.hand_off and turn.outcome == "escalation" else {},
        waived=waived_for(turn, services.settings),
        writer=draft.writer if draft else None,
        model_calls=turn.meter.calls,
        model_failure=turn.meter.failure,
    )
    with services.db.write() as session:
        row = turns.claim(session, message)
        if issue := turn.issue:
            issues.save(session, message.customer_id, issue)
            reply.issue_id, reply.contact_count = issue.id, issue.contact_count
            reply.decision_id = _log_decision(session, turn, issue, trace.waived)
            if turn.hand_off:
                _hand_over(session, turn, issue, turn.hand_off, reply, services)
            elif draft and services.random.random() < turn.review_chance:
                reply.review_id = reviews.add(session, issue, turn.query, draft, turn.review_chance).id
        turns.finish(session, row, reply, trace, turn.meter, services.settings)
        return {"reply": reply, "messages": messages.caught_up(session, message.customer_id, turn.messages)}


def _log_decision(session: Transaction, turn: Turn, issue: Issue, waived: list[str]) -> str | None:
    at = turn.message.sent_at
    if turn.intent.is_courtesy:
        if issue.status == "resolved":
            decisions.resolved(session, issue.id, at, confirmed=True)
        return None
    if turn.returned:
        decisions.came_back(session, issue.id, at, angry=turn.intent.is_angry)
    choice: Choice = "escalated" if issue.status == "with_staff" else "held"
    return decisions.decide(session, issue, choice, turn.threshold, at, waived).id


def _hand_over(
    session: Transaction, turn: Turn, issue: Issue, hand_off: HandOff, reply: Reply, services: Services
) -> None:
    message = turn.message
    ticket = tickets.latest(session, issue.id) if turn.outcome == "acknowledgement" else None
    if ticket:
        tickets.customer_wrote(ticket, hand_off.priority, turn.intent.alarms)
    else:
        ticket = tickets.add(
            session, tickets.new(message.customer_id, issue, hand_off, message.sent_at, turn.intent, turn.draft)
        )
        wait = tickets.wait_for(session, ticket, message.sent_at, services.settings)
        reply.message = acknowledgement(hand_off.priority, wait, turn.language)
        reply.reasons, reply.estimated_wait_seconds = list(hand_off.reasons), wait.seconds
    reply.ticket_id, reply.priority = ticket.id, ticket.priority
