"""Contacts that were handled elsewhere, and whether they have become too many."""

from contextlib import suppress

from tierone.desk.runtime.engine import Engine
from tierone.domain.conversation.inquiry import Interaction, Placed, time_of
from tierone.domain.conversation.intent import Intent
from tierone.domain.conversation.issues import Issue, is_return, with_message
from tierone.domain.conversation.turn import Incoming, Meter
from tierone.domain.errors import Overtaken
from tierone.domain.policy.decisions import RepeatCheck
from tierone.domain.policy.escalation import describe_repeat, priority_of
from tierone.domain.policy.hand_off_note import Case
from tierone.domain.records.customers import customer_id, new_id
from tierone.nodes.place import find_issue
from tierone.stores.conversations import customers, issues, messages, timeline
from tierone.stores.escalation import decisions, tickets
from tierone.stores.escalation.hand_offs import hand_over, outside_turn


class Contacts:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._db, self._rules = engine, engine.db, engine.settings

    def record(self, interaction: Interaction) -> Placed:
        """Counts the contact on its issue. It gets no answer and no decision."""
        engine, category = self._engine, interaction.category
        intent = engine.classifier.read(interaction.text).intent
        if category:
            engine.require_category(category)
            intent = intent.model_copy(update={"category": category, "confidence": 1.0})
        with engine.storage.locks.hold(customer_id(interaction.email)):
            while True:
                with suppress(Overtaken):
                    return self._record(interaction, intent)

    def _record(self, interaction: Interaction, intent: Intent) -> Placed:
        """The models run before the write, which raises `Overtaken` if staff have changed the issue meanwhile."""
        rules, category = self._rules, interaction.category
        owner, text, channel = customer_id(interaction.email), interaction.text, interaction.channel
        with self._db.read() as session:
            at = timeline.time_for(session, owner, time_of(interaction.sent_at, session.now))
        message = Incoming(
            id=new_id(), customer_id=owner, conversation_id=owner, verified=True, text=text, channel=channel, sent_at=at
        )
        with self._db.read() as session:
            candidates = [one for one in issues.candidates(session, message, rules) if category in (None, one.category)]
        known = find_issue(message, candidates, intent, text, self._engine.services, named_category=bool(category))
        with self._db.write() as session:
            customer = customers.ensure(session, interaction.email, at)
            if known and intent.is_courtesy:
                issue = known.resolved("customer", at) if known.status == "open" else known
                if issue.status == "resolved":
                    decisions.resolved(session, issue.id, at, confirmed=True)
            else:
                opened = known or Issue(category=intent.category, opened_at=at, last_at=at)
                issue = with_message(opened, text, intent, channel, at, rules)
                if is_return(known, issue):
                    decisions.came_back(session, issue.id, at, angry=intent.is_angry)
            issues.save(session, owner, issue)
            messages.add(session, owner, "customer", text, channel, sent_at=at, issue_id=issue.id)
            if issue.status == "with_staff" and (ticket := tickets.handling(session, issue.id)):
                priority = priority_of(intent, customers.context(session, customer, at), [], rules)
                tickets.customer_wrote(ticket, priority, intent.alarms)
        return Placed(issue_id=issue.id, contact_count=issue.contact_count)

    def check_repeats(self, email: str, category: str | None) -> RepeatCheck:
        """Apply `repeat_contact` alone to the latest unresolved issue, and open a ticket if it says so."""
        if category:
            self._engine.require_category(category)
        self._engine.catch_up()
        with self._engine.storage.locks.hold(customer_id(email)):
            try:
                return self._check(email, category)
            except Overtaken:
                return self._check(email, category)

    def _check(self, email: str, category: str | None) -> RepeatCheck:
        engine = self._engine
        with self._db.read() as session:
            owner = customers.by_email(session, email).id
            row = issues.latest_unresolved(session, owner, category)
            issue = issues.issue_of(row) if row and row.contact_count else None
            made = decisions.of_contact(session, issue) if issue else None
            latest = messages.of_issue(session, issue.id, "customer")[-1:] if issue else []
        if not issue:
            threshold = engine.policy.threshold(category or "other").threshold
            return RepeatCheck(
                escalate=False, threshold_used=threshold, note="There is no unresolved issue of this kind."
            )
        threshold = made.threshold_used if made else engine.policy.threshold(issue.category).threshold
        escalate, note = (
            issue.contact_count >= threshold,
            describe_repeat(issue.contact_count, threshold, issue.category),
        )
        reasons = {"repeat_contact": note}
        if hands_over := escalate and issue.status != "with_staff":
            memory = engine.services.memory
            case = Case(
                issue=issue,
                latest="".join(one.text for one in latest),
                verified=True,
                reasons=reasons,
                memories=memory.recall(owner, issue.question) if memory else [],
            )
            note = engine.services.models.notes.note(case, Meter.start(self._rules.turn_deadline_seconds))
        with self._db.write() as session:
            customer = customers.lock(session, owner)
            if hands_over:
                hand_off = outside_turn(session, customer, case, self._rules)
                hand_off.note, hand_off.inquiry = note, ""
                hand_over(session, owner, issue, hand_off, threshold, session.now)
            with_staff = hands_over or issue.status == "with_staff"
            decision = decisions.decide(session, issue, "escalated" if with_staff else "held", threshold, session.now)
            ticket = tickets.handling(session, issue.id) if with_staff else None
            return RepeatCheck(
                escalate=escalate,
                threshold_used=threshold,
                note=ticket.note if ticket and escalate else note,
                contact_count=issue.contact_count,
                decision_id=decision.id,
                ticket_id=ticket and ticket.id,
            )
