"""What staff do in a help desk, put on our own tickets so that it teaches as it would from the console."""

from tierone.desk.runtime.engine import Engine
from tierone.desk.staff.issues import Issues
from tierone.desk.staff.queue import Queue, hand_back, judge_ticket
from tierone.domain.conversation.drafts import Draft
from tierone.domain.conversation.entities import LINK
from tierone.domain.conversation.inquiry import Reply
from tierone.domain.conversation.trace import Trace
from tierone.domain.fields import MAX_TEXT_LENGTH
from tierone.domain.learning.eval_cases import holds_any
from tierone.domain.learning.sources import Naming, source_of_section
from tierone.domain.records.help_desks import ThreadEvent, ThreadMessage, help_desk_of
from tierone.domain.records.tickets import Resolution
from tierone.knowledge.learning.quotations import quoted_sections
from tierone.stores.actions import actions
from tierone.stores.conversations import issues, messages
from tierone.stores.delivery import outbox
from tierone.stores.escalation import tickets
from tierone.stores.help_desks import threads
from tierone.stores.help_desks.thread_tables import ThreadRow
from tierone.stores.knowledge import sources
from tierone.stores.learning import reviews
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import TicketRow

Named = dict[str, Naming]
"""What staff's replies link or quote, by the id of the issue."""


class HelpDeskStaff:
    def __init__(self, engine: Engine, queue: Queue, issues: Issues) -> None:
        self._engine, self._db, self._queue, self._issues = engine, engine.db, queue, issues

    def named_in(self, event: ThreadEvent) -> Named:
        """It searches, so it is called before the write. A reply to several issues does not say which it answers."""
        new = [event.message.text] if event.message and event.message.by == "staff" and event.message.public else []
        with self._db.read() as session:
            own = threads.open_tickets(session, event.thread_id) if event.status == "closed" else []
            own = own or [one for one in [_latest_ticket(session, event.thread_id)] if one and one.resolved_at and new]
            cases = [(one, "\n".join([*tickets.replies(session, one), *new])) for one in own if not one.joined]
            linked = [sources.linked_by(session, LINK.findall(reply)) for _, reply in cases]
        self._engine.catch_up()
        return {
            one.issue_id: self._naming(one, reply, links) for (one, reply), links in zip(cases, linked, strict=True)
        }

    def wrote(
        self, session: Transaction, thread: ThreadRow, message: ThreadMessage, named: Named, *, afterwards: bool
    ) -> None:
        """A reply can arrive `afterwards`: later than the event that closed its thread."""
        by = (message.name or help_desk_of(thread.id).title())[:200]
        if afterwards:
            ticket = _latest_ticket(session, thread.id)
        else:
            if thread.status == "agent" and not thread.taken:
                outbox.send(session, thread.id, "thread.hand_off", "")
            thread.silent, thread.taken, thread.wants_note = True, True, False
            ticket = self._ticket_for(session, thread, by)
        if not (ticket and message.public and (text := message.text.strip()[:MAX_TEXT_LENGTH])):
            return
        owner, issue_id = ticket.customer_id, ticket.issue_id
        messages.add(session, owner, "staff", text, ticket.channel, issue_id=issue_id, author=by, thread_id=thread.id)
        ticket.response, ticket.answered_at, ticket.assignee = text, ticket.answered_at or session.now, by
        if ticket.status == "resolved":
            judge_ticket(session, ticket, _resolution(session, ticket, named))
            issues.relearn(session, [issue_id])

    def closed(self, session: Transaction, thread: ThreadRow, named: Named) -> None:
        """A message that is still to be answered is left so, or its hand-off would open the thread again."""
        for turn in threads.unfinished(session, thread.id):
            turn.type, turn.reply, turn.trace = (
                "ignored",
                Reply(type="ignored").model_dump(mode="json"),
                Trace().model_dump(mode="json"),
            )
            actions.withdraw(session, turn.customer_id, thread.id)
        for ticket in threads.open_tickets(session, thread.id):
            resolution = _resolution(session, ticket, named)
            self._queue.close(session, ticket, resolution, help_desk_of(thread.id).title())
            for part in [ticket, *ticket.joined] if resolution.successful else []:
                self._draw_for_review(session, part)

    def handed_back(self, session: Transaction, thread: ThreadRow) -> None:
        for ticket in threads.open_tickets(session, thread.id):
            hand_back(session, ticket)

    def _ticket_for(self, session: Transaction, thread: ThreadRow, by: str) -> TicketRow | None:
        """Staff who write where there is no ticket take the conversation over."""
        if own := threads.open_tickets(session, thread.id):
            return own[-1]
        if not (latest := threads.latest_message(session, thread.id)):
            return None
        settled = threads.latest_message(session, thread.id, on_an_issue=True)
        taken = self._issues.take_over_in(session, latest.customer_id, by, settled.issue_id if settled else None)
        ticket = tickets.get(session, taken.id)
        tickets.keep_in(ticket, thread.id)
        return ticket

    def _naming(self, ticket: TicketRow, reply: str, linked: list[str]) -> Naming:
        draft = Draft.model_validate(ticket.draft) if ticket.draft else None
        if draft and draft.section_id and holds_any(reply, [draft.text]):
            sections = [draft.section_id]
        else:
            sections = quoted_sections(reply, ticket.inquiry, linked, self._engine.library) if reply else []
        named = list(dict.fromkeys(map(source_of_section, sections))) or linked
        return Naming(source_ids=named or None, section_ids=sections or None)

    def _draw_for_review(self, session: Transaction, ticket: TicketRow) -> None:
        """A reply in staff's own words says nothing of the draft. Without these, only the clear cases would count."""
        draft = Draft.model_validate(ticket.draft) if ticket.draft and ticket.draft_correct is None else None
        if not (draft and ticket.scorer and (draft.confidence or 0) >= self._engine.settings.confidence_line):
            return
        budget = self._engine.policy.budget(draft.writer)
        chance = budget.review_chance(draft.confidence or 0) if budget.state == "in_force" else 1
        if self._engine.services.random.random() < chance:
            issue = issues.issue_of(issues.get(session, ticket.issue_id))
            reviews.add(session, issue, issue.open_question, draft, ticket.scorer, chance)


def _latest_ticket(session: Transaction, thread_id: str) -> TicketRow | None:
    latest = threads.latest_message(session, thread_id, on_an_issue=True)
    return tickets.handling(session, latest.issue_id) if latest and latest.issue_id else None


def _resolution(session: Transaction, ticket: TicketRow, named: Named) -> Resolution:
    """A thread that was closed without a word teaches nothing."""
    own = named.get(ticket.issue_id, Naming())
    is_known = set(own.source_ids or []) <= {row.id for row in sources.rows(session, own.source_ids or [])}
    return Resolution(successful=bool(tickets.replies(session, ticket)), **dict(own) if is_known else {})
