"""Commit all that the turn did, in one transaction, unless staff got there first."""

from tierone.domain.conversation.drafts import within_limits
from tierone.domain.conversation.inquiry import Reply
from tierone.domain.conversation.intent import Intent
from tierone.domain.conversation.issues import Issue
from tierone.domain.conversation.replies import reply_text, reply_type, suggestions_of, with_timing
from tierone.domain.conversation.trace import Trace
from tierone.domain.conversation.turn import Question, Turn
from tierone.domain.conversation.waiting import waiting_for
from tierone.domain.errors import Overtaken
from tierone.domain.policy.escalation import waived_for
from tierone.domain.records.actions import ProposedAction
from tierone.domain.settings.rule_settings import Rules
from tierone.nodes.services import Services
from tierone.nodes.state import State
from tierone.stores.actions import actions, autonomy
from tierone.stores.conversations import customers, issues, messages, turns
from tierone.stores.delivery import outbox
from tierone.stores.escalation import decisions, notes, tickets
from tierone.stores.escalation.hand_offs import hand_over
from tierone.stores.help_desks import threads
from tierone.stores.learning import reviews
from tierone.stores.mail import pitches
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import TicketRow


def record(turn: Turn, services: Services) -> State:
    message, questions = turn.message, turn.questions
    main = next((one for one in questions if one.ending == "escalation"), questions[0])
    reply, trace = _reply(turn, main, services.settings), _trace(turn, main, services)
    with services.db.write() as session:
        row = turns.claim(session, message)
        if message.channel == "chat" and _staff_came_in(session, turn, services):
            raise Overtaken
        if reply.type == "ignored" and not message.thread:
            pitches.hold(session, message)
        ticket = None
        if services.requests and any(one.withdraws for one in questions):
            actions.withdraw(session, message.customer_id, message.thread.id if message.thread else None)
        for question in questions:
            ticket = (
                _save(session, turn, question, ticket, reply if question is main else None, trace, services) or ticket
            )
            if review_id := _draw_for_review(session, question, services):
                reply.review_id = reply.review_id or review_id
        for question in questions:
            reply.action = _propose(session, turn, question, ticket) or reply.action
        # A ticket that a colleague has claimed in our own console stays there.
        if ticket and (ticket.thread_id or not ticket.assignee):
            tickets.keep_in(ticket, message.thread.id if message.thread else None)
        acknowledgement = _on_ticket(session, turn, ticket, reply, services) if ticket else ""
        reply.message = "" if turn.is_silent else reply_text(turn, acknowledgement)
        picked = any(one.choice for one in questions)
        said = turns.finish(session, row, reply, trace, turn.meter, services.settings, picked=picked)
        if message.thread:
            _tell_help_desk(session, turn, message.thread.id, ticket, reply, services)
    saved = {one.issue.id: one.issue for one in questions if one.issue}
    now = [*saved.values(), *(issue for issue in turn.issues if issue.id not in saved)]
    waiting = waiting_for(now, message.channel, message.sent_at, services.settings)
    return {"reply": reply, "messages": [*turn.messages, *said][-messages.WINDOW :], "waiting": waiting}


def _propose(session: Transaction, turn: Turn, question: Question, ticket: TicketRow | None) -> ProposedAction | None:
    """The turn is run again if what its call rests on has changed meanwhile."""
    call, owner = question.call, turn.message.customer_id
    if not (call and question.issue and question.request):
        return None
    is_repeat = (call.order.id if call.order else "") in actions.acted_on(session, owner, call.name)
    if is_repeat or not call.still_holds(customers.profile_of(customers.lock(session, owner))):
        raise Overtaken
    if call.may_run_alone and not autonomy.allows(session, autonomy.locked(session), owner, call):
        raise Overtaken
    row = actions.add(session, owner, question.issue.id, ticket.id if ticket else None, call, question.request.words)
    if call.may_run_alone:
        row.alone = True
        actions.approve(session, row, "Tierone")
    elif ticket and ticket.thread_id and question.ending != "escalation":
        note = notes.add_row(session, ticket.issue_id, f"The action {call.name} waits for approval.", "Tierone")
        outbox.send(session, ticket.thread_id, "thread.note", str(note.seq))
    return ProposedAction(id=row.id, name=call.name, arguments=call.arguments, status=row.status)


def _tell_help_desk(
    session: Transaction, turn: Turn, thread_id: str, ticket: TicketRow | None, reply: Reply, services: Services
) -> None:
    """A customer who gets no answer there must be seen by a person."""
    if reply.review_id and services.settings.public_url:
        outbox.send(session, thread_id, "thread.review", reply.review_id)
    if ticket and ticket.thread_id:
        threads.call_staff(session, thread_id, ticket.id)
    elif turn.is_silent or reply.type == "ignored":
        threads.call_staff(session, thread_id)


def _reply(turn: Turn, main: Question, rules: Rules) -> Reply:
    drafted = sorted((one for one in turn.questions if one.draft), key=lambda one: -one.confidence)
    cited = [*drafted[:1], *(one for one in drafted[1:] if one.ending == "automated")]
    sources = [
        source
        for one in cited
        if one.draft
        for source in within_limits(one.draft.sources, rules, picked=bool(one.choice))
    ]
    return Reply(
        type=reply_type(turn.questions),
        confidence=drafted[0].confidence if drafted else None,
        sources=list({(one.id, one.section and one.section.id): one for one in sources}.values()),
        suggestions=suggestions_of(turn.questions),
        intent=None if turn.message.for_staff else main.intent,
        conversation_id=turn.message.conversation_id,
        issue_id=main.issue.id if main.issue else None,
        contact_count=main.issue.contact_count if main.issue else 0,
        threshold_used=main.threshold,
    )


def _trace(turn: Turn, main: Question, services: Services) -> Trace:
    answered = [one for one in turn.questions if one.ending == "automated"]
    return Trace(
        path=[*turn.path, "record"],
        language=turn.language,
        line=main.line,
        rules=main.hand_off.reasons if main.hand_off and main.ending == "escalation" else turn.message.for_staff,
        waived=waived_for(turn, services.settings),
        answered=[one.issue.id for one in answered if one.issue],
        marks=[mark for one in answered for mark in one.marks],
        writer=main.draft.writer if main.draft else None,
        stopped=[fault for one in turn.questions for fault in one.stopped],
        model_calls=turn.meter.calls,
        model_failure=turn.meter.failure,
    )


def _staff_came_in(session: Transaction, turn: Turn, services: Services) -> bool:
    """Staff may have written on another issue of this chat while the turn ran."""
    if turn.waiting.staff_have_chat or not turn.issues:
        return False
    known = {issue.id: issue.staff_at for issue in turn.issues}
    now = issues.candidates(session, turn.message, services.settings)
    return any(issue.staff_at and issue.staff_at != known.get(issue.id, issue.staff_at) for issue in now)


def _save(
    session: Transaction,
    turn: Turn,
    question: Question,
    ticket: TicketRow | None,
    reply: Reply | None,
    trace: Trace,
    services: Services,
) -> TicketRow | None:
    """Saves the question's issue and decision. `ticket` is the one that an earlier question of the turn went to."""
    message, issue, at = turn.message, question.issue, turn.message.sent_at
    if not issue:
        return None
    if question.returned:
        decisions.came_back(session, issue.id, at, angry=question.intent.is_angry)
    own, decision = None, None
    if hand_off := question.hand_off:
        since = turn.waiting.sitting_since if message.channel == "chat" else None
        joins = (
            ticket if ticket and ticket.created_at == at else tickets.of_sitting(session, message.customer_id, since)
        )
        own, decision = hand_over(
            session, message.customer_id, issue, hand_off, question.threshold, at, trace.waived, joins
        )
        if issue.status != "with_staff":
            tickets.attach(
                own, _intent_for_staff(turn, question), question.draft, question.passages, services.policy.scorers
            )
        own = tickets.lead_of(session, own)
        # "ok" or "thanks" asks nothing of staff, unless they have asked something.
        if issue.status == "with_staff" and (issue.awaits_answer or not question.intent.says("aside")):
            tickets.customer_wrote(own, hand_off.priority, [*message.for_staff, *question.intent.alarms])
    else:
        issues.save(session, message.customer_id, issue).lessons_due += _has_picks(issue)
        if not question.intent.is_courtesy:
            decision = decisions.decide(session, issue, "held", question.threshold, at, trace.waived)
        elif issue.status == "resolved":
            decisions.resolved(session, issue.id, at, confirmed=True)
    if issue.version and not question.returned and question.intent.says("churn_risk"):
        # Within a contact the escalation replaces the hold, so the outcome is written after it.
        decisions.came_back(session, issue.id, at, angry=True)
    if reply and decision and not question.intent.is_courtesy:
        reply.decision_id = decision.id
    return own


def _intent_for_staff(turn: Turn, question: Question) -> Intent | None:
    """After "None of these", the ticket is about the question that had the offer, and that is no follow-up."""
    if turn.message.for_staff:
        return None
    return question.intent.without("follow_up") if question.choice == 0 else question.intent


def _has_picks(issue: Issue) -> bool:
    return any(attempt.picked for attempt in issue.attempts)


def _draw_for_review(session: Transaction, question: Question, services: Services) -> str | None:
    draft, issue = question.draft, question.issue
    if not (draft and issue and question.ending == "automated" and services.random.random() < question.review_chance):
        return None
    sent, scorer = draft.model_copy(update={"text": question.answer}), services.policy.scorers[draft.writer]
    row = reviews.add(session, issue, question.wording, sent, scorer, question.review_chance)
    row.nearest = [
        one.section_id for one in question.passages if one.section_id and one.section_id != draft.section_id
    ][:3]
    return row.id


def _on_ticket(session: Transaction, turn: Turn, ticket: TicketRow, reply: Reply, services: Services) -> str:
    """Puts the ticket in the reply, and gives what the customer is told of it."""
    handed = [one.hand_off for one in turn.questions if one.hand_off and one.ending == "escalation"]
    waits = [one for one in turn.questions if one.tells_status]
    reply.ticket_id, reply.priority = ticket.id, ticket.priority
    reply.reasons = list(dict.fromkeys(code for hand_off in handed for code in hand_off.reasons))
    if not (handed or waits):
        return ""
    wait = tickets.wait_for(session, ticket, turn.message.sent_at, services.settings)
    reply.estimated_wait_seconds = wait.seconds
    if not handed:
        asks = waits[0].intent.says("asks_status", "greeting", "asked_for_human")
        notice = "still_waiting" if asks else "added"
    else:
        notice = ticket.priority if ticket.created_at == turn.message.sent_at else "added"
    # The writer of a capped mail may be a robot, which would answer an acknowledgement too.
    return "" if "reply_cap" in reply.reasons else with_timing(turn.say(notice), wait, turn.voice, turn.language)
