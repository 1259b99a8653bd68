"""Commit all that the turn did, in one transaction, unless staff got there first."""

from tierone.domain.conversation.inquiry import Reply
from tierone.domain.conversation.issues import Issue
from tierone.domain.conversation.notices import acknowledgement
from tierone.domain.conversation.trace import Trace
from tierone.domain.conversation.turn import HandOff, Turn
from tierone.domain.policy.escalation import waived_for
from tierone.nodes.services import Services
from tierone.nodes.state import State
from tierone.stores.conversations import issues, messages, turns
from tierone.stores.escalation import decisions, tickets
from tierone.stores.escalation.hand_offs import hand_over
from tierone.stores.learning import reviews
from tierone.stores.sql.database import Transaction


def record(turn: Turn, services: Services) -> State:
    message, question, draft = turn.message, turn.question, turn.question.draft
    assert question.ending, "the stage before this one ends the question"
    reply = Reply(
        type=question.ending,
        message=question.answer,
        confidence=draft.confidence if draft else None,
        sources=draft.sources if draft else [],
        intent=None if message.for_staff else question.intent,
        conversation_id=message.conversation_id,
        threshold_used=question.threshold,
    )
    trace = Trace(
        path=[*turn.path, "record"],
        line=question.line,
        rules=question.hand_off.reasons if question.hand_off and reply.type == "escalation" else message.for_staff,
        waived=waived_for(turn, services.settings),
        writer=draft.writer if draft else None,
        model_calls=turn.meter.calls,
        model_failure=turn.meter.failure,
    )
    with services.db.write() as session:
        row = turns.claim(session, message)
        if issue := question.issue:
            reply.issue_id, reply.contact_count = issue.id, issue.contact_count
            if question.returned:
                decisions.came_back(session, issue.id, message.sent_at, angry=question.intent.is_angry)
            if question.hand_off:
                _hand_over(session, turn, issue, question.hand_off, reply, trace, services)
            else:
                _hold(session, turn, issue, reply, trace, services)
        said = turns.finish(session, row, reply, trace, turn.meter, services.settings)
    return {"reply": reply, "messages": [*turn.messages, *said][-messages.WINDOW :]}


def _hold(session: Transaction, turn: Turn, issue: Issue, reply: Reply, trace: Trace, services: Services) -> None:
    question, at = turn.question, turn.message.sent_at
    issues.save(session, turn.message.customer_id, issue)
    if not question.intent.is_courtesy:
        reply.decision_id = decisions.decide(session, issue, "held", question.threshold, at, trace.waived).id
    elif issue.status == "resolved":
        decisions.resolved(session, issue.id, at, confirmed=True)
    if (draft := question.draft) and services.random.random() < question.review_chance:
        scorer = services.policy.scorers[draft.writer]
        reply.review_id = reviews.add(session, issue, question.query, draft, scorer, question.review_chance).id


def _hand_over(
    session: Transaction, turn: Turn, issue: Issue, hand_off: HandOff, reply: Reply, trace: Trace, services: Services
) -> None:
    message, question = turn.message, turn.question
    ticket, decision = hand_over(
        session, message.customer_id, issue, hand_off, question.threshold, message.sent_at, trace.waived
    )
    if issue.status == "with_staff":
        tickets.customer_wrote(ticket, hand_off.priority, [*message.for_staff, *question.intent.alarms])
    else:
        tickets.attach(ticket, reply.intent, question.draft, services.policy.scorers)
        wait = tickets.wait_for(session, ticket, message.sent_at, services.settings)
        # The writer of a capped mail may be a robot, which would answer an acknowledgement too.
        if "reply_cap" not in hand_off.reasons:
            reply.message = acknowledgement(hand_off.priority, wait, turn.language)
        reply.reasons, reply.estimated_wait_seconds = list(hand_off.reasons), wait.seconds
    reply.ticket_id, reply.priority = ticket.id, ticket.priority
    reply.decision_id = decision.id if decision and not question.intent.is_courtesy else None
